"""How a sentence travels from a reader to a model."""

from collections.abc import Callable

from allennlp.data import Instance
from allennlp.data.fields import MetadataField
from overrides import overrides

from semparse_models.structures import Ontology, Sentence

#: Reads a corpus's ontology. It is hashable and small, since workers pickle it with each sentence.
OntologySource = Callable[[], Ontology]


class SentenceField(MetadataField):
    """The record itself: the model builds its own tensors."""

    __slots__ = ["ontology"]

    def __init__(self, sentence: Sentence, ontology: OntologySource | None = None) -> None:
        super().__init__(sentence)
        self.ontology = ontology

    @overrides
    def human_readable_repr(self) -> str:
        return str(self.metadata.text)


def instance_of(sentence: Sentence, ontology: OntologySource | None = None) -> Instance:
    return Instance({"sentences": SentenceField(sentence, ontology)})


def sentence_of(instance: Instance) -> Sentence:
    sentence: Sentence = instance["sentences"].metadata
    return sentence
