"""A model's language, labels and words."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from allennlp.data import Instance, Vocabulary
from overrides import overrides

from semparse_models.archives.damage import read_json, reading
from semparse_models.data.migration import with_labels_by_task
from semparse_models.data.sentence_field import sentence_of
from semparse_models.data.vocabulary_files import LABELS, ONTOLOGY, WORD_FEATURES
from semparse_models.structures import Ontology, Sentence
from semparse_models.text.spacy_rules import tokenizer_for
from semparse_models.text.word_features import WordFeatures
from semparse_models.text.words import ENGLISH


@Vocabulary.register("joint", constructor="from_corpora")
@dataclass(eq=False, repr=False)
class JointVocabulary(Vocabulary):
    """It is not changed once it is built.

    `from_corpora` makes one with the training sentences and no labels. The model's parts learn from
    those, and the model's own `vocab`, which is the one that is saved, has what they learned.
    """

    language: str = ENGLISH
    ontology: Ontology = field(default_factory=Ontology)
    #: What each task learned from its corpus, as a JSON value under its name.
    labels: Mapping[str, Any] = field(default_factory=dict)
    word_features: WordFeatures | None = None

    # The other fields are not saved. They serve the model's parts while those are built.
    #: The folder that the vocabulary was read from, where each part finds its own files.
    folder: Path | None = None
    training_sentences: Sequence[Sentence] = ()
    determinism_threshold: float = 0.001

    def __post_init__(self) -> None:
        super().__init__()

    def with_labels(self, name: str, labels: Any) -> "JointVocabulary":
        return replace(self, labels={**self.labels, name: labels})

    @classmethod
    def from_corpora(
        cls,
        instances: Iterable[Instance],
        word_features: bool = False,
        word_vectors: str | None = None,
        determinism_threshold: float = 0.001,
        language: str = ENGLISH,
    ) -> "JointVocabulary":
        """`word_features` keeps the words, lemmas and tagger that the `lstm` encoder needs.

        A graph's label is deterministic if at most the share `determinism_threshold` of the heads
        that have it have two outgoing arcs with it. `language` picks the tokenizer and lemmatiser.
        """
        tokenizer_for(language)  # It refuses an unknown language.
        instances = list(instances)
        sentences = [sentence_of(instance) for instance in instances]
        ontology = Ontology()
        for source in dict.fromkeys(instance["sentences"].ontology for instance in instances):
            if source is not None:
                ontology.update(source().to_json())
        vectors = Path(word_vectors).expanduser() if word_vectors else None
        features = WordFeatures.learn(sentences, vectors, language) if word_features else None
        return cls(
            language,
            ontology,
            word_features=features,
            training_sentences=sentences,
            determinism_threshold=determinism_threshold,
        )

    @overrides
    def save_to_files(self, directory: str) -> None:
        contents = {
            ONTOLOGY: self.ontology.to_json(),
            LABELS: {"language": self.language, "tasks": self.labels},
        }
        if self.word_features:
            contents[WORD_FEATURES] = self.word_features.description
        os.makedirs(directory, exist_ok=True)
        for name, content in contents.items():
            Path(directory, name).write_text(json.dumps(content))

    @classmethod
    @overrides(check_signature=False)
    def from_files(
        cls,
        directory: str | os.PathLike[str],
        padding_token: str | None = None,
        oov_token: str | None = None,
    ) -> "JointVocabulary":
        folder = Path(directory)
        with reading("vocabulary"):
            ontology = Ontology().update(read_json(folder / ONTOLOGY))
            labels = with_labels_by_task(read_json(folder / LABELS), ontology)
            words = folder / WORD_FEATURES
            features = WordFeatures(read_json(words)) if words.exists() else None
        return cls(labels.get("language", ENGLISH), ontology, labels["tasks"], features, folder)
