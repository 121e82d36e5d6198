"""A predictor with the calls and the answers of AllenNLP's old semantic role labeller."""

from collections.abc import Sequence
from typing import Any

from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor
from overrides import overrides

from predictors.inputs import Failure
from predictors.joint_parser import JointPredictor
from semparse_models.data.sentence_field import sentence_of
from semparse_models.errors import InputError
from semparse_models.formats.jsonl import Json
from semparse_models.structures import Argument, Document, Frame, Sentence


def _is_verb(sentence: Sentence, token: int) -> bool:
    """PropBank's predicates include nouns and adjectives, which the old labeller left out."""
    tag = sentence.tags and sentence.tags[token]
    return not tag or tag.startswith("VB")


def _labelled_spans(proposition: Frame) -> list[Argument]:
    """A particle apart from its verb is a `C-V`."""
    first, *later = proposition.target_runs()
    target = [Argument("V", *first), *(Argument("C-V", *run) for run in later)]
    return sorted([*target, *proposition.arguments], key=lambda span: span.start)


def _verb_json(sentence: Sentence, proposition: Frame) -> Json:
    tags, marked_words = ["O"] * len(sentence), list(sentence.words)
    for role, start, end in _labelled_spans(proposition):
        tags[start:end] = [f"B-{role}"] + [f"I-{role}"] * (end - start - 1)
        marked_words[start] = f"[{role}: {marked_words[start]}"
        marked_words[end - 1] += "]"
    verb = sentence.words[proposition.target[0]]
    return {"verb": verb, "description": " ".join(marked_words), "tags": tags}


def _old_json(document: Document) -> Json:
    """The input is one sentence, or none if it is blank."""
    return {
        "verbs": [
            _verb_json(sentence, proposition)
            for sentence in document.sentences
            for proposition in sentence.propositions or ()
            if _is_verb(sentence, proposition.target[0])
        ],
        "words": [word for sentence in document.sentences for word in sentence.words],
    }


@Predictor.register("semantic_role_labeling")
class SemanticRoleLabelingPredictor(Predictor):
    """docs/migrating.md sets the old calls beside these."""

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        if "propbank" not in getattr(model, "tasks", ()):
            raise InputError("semantic_role_labeling needs a model with the task propbank")
        self._parser = JointPredictor(model, dataset_reader, frozen)

    def _answers(self, inputs: Sequence[Any]) -> list[Document | Failure]:
        wanted = self._parser.select(["propbank"])
        return [
            Failure(InputError("give one sentence, as `sentence` or as `tokens`"), answer.id)
            if isinstance(answer, Document) and len(answer.sentences) > 1
            else answer
            for answer in self._parser.stream(inputs, len(inputs) or 1, wanted)
        ]

    def predict(self, sentence: str) -> Json:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> Json:
        return self.predict_json({"tokens": list(tokenized_sentence)})

    @overrides(check_signature=False)
    def predict_json(self, inputs: Json) -> Json:
        """Raises `InputError`, which is a `ValueError`, if the input is bad."""
        (answer,) = self._answers([inputs])
        if isinstance(answer, Failure):
            raise answer.error
        return _old_json(answer)

    @overrides(check_signature=False)
    def predict_batch_json(self, inputs: Sequence[Any]) -> list[Json]:
        """A bad input gets `{"error": ...}` in its place."""
        return [
            answer.to_json() if isinstance(answer, Failure) else _old_json(answer)
            for answer in self._answers(inputs)
        ]

    @overrides(check_signature=False)
    def predict_instance(self, instance: Instance) -> Json:
        return self.predict_batch_instance([instance])[0]

    @overrides(check_signature=False)
    def predict_batch_instance(self, instances: Sequence[Instance]) -> list[Json]:
        return self.predict_batch_json(list(map(Document.of, map(sentence_of, instances))))

    @overrides(check_signature=False)
    def load_line(self, line: str) -> Any:
        return self._parser.load_line(line)
