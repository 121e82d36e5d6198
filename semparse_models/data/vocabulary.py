"""All that a model needs besides its config and its weights, kept as JSON or arrays."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from allennlp.data import Instance, Vocabulary
from overrides import overrides
from safetensors import SafetensorError

from semparse_models.archives.damage import damaged, read_json, reading
from semparse_models.data.migration import with_labels_by_task
from semparse_models.data.sentence_field import sentence_of
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.storage import load_grammars, save_grammars
from semparse_models.structures import Ontology, Sentence
from semparse_models.text.tokenizer import tokenizer_for
from semparse_models.text.word_features import WordFeatures
from semparse_models.text.words import ENGLISH

_GRAMMARS = "grammars.safetensors"


class Included(NamedTuple):
    """What it takes to build a model that another holds: a pruner, or a member of an ensemble."""

    config: dict[str, Any]
    vocab: "JointVocabulary"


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
    #: A pretrained encoder's configuration and tokenizer.
    transformer: dict[str, Any] | None = None
    included: Mapping[str, Included] = field(default_factory=dict)
    grammars: Sequence[Grammar] = ()
    #: The archive that the grammars were taken from, if they were.
    grammar_source: str | None = None
    #: Of a fine-tuned model: its base's config, and which of its vectors were trained.
    fine_tuning: dict[str, Any] | None = None
    #: These two are not saved.
    training_sentences: Sequence[Sentence] = ()
    determinism_threshold: float = 0.001

    def __post_init__(self) -> None:
        super().__init__()

    def with_labels(self, name: str, labels: Any) -> "JointVocabulary":
        return replace(self, labels={**self.labels, name: labels})

    def including(self, name: str, included: Included) -> "JointVocabulary":
        return replace(self, included={**self.included, name: included})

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

        A graph's label is deterministic if, of the heads that it leaves, it leaves no more than the
        share `determinism_threshold` twice. `language` picks the tokenizer and the lemmatiser.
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
            "ontology": self.ontology.to_json(),
            "labels": {
                "language": self.language,
                "tasks": self.labels,
                "grammar_source": self.grammar_source,
                "base": self.fine_tuning,
            },
            "word_features": self.word_features and self.word_features.description,
            "transformer": self.transformer,
        }
        os.makedirs(directory, exist_ok=True)
        for name, content in contents.items():
            if content is not None:
                Path(directory, f"{name}.json").write_text(json.dumps(content))
        if self.grammars:
            save_grammars(self.grammars, Path(directory, _GRAMMARS))
        for name, (config, vocab) in self.included.items():
            vocab.save_to_files(os.path.join(directory, name))
            Path(directory, name, "model.json").write_text(json.dumps(config))

    @classmethod
    @overrides(check_signature=False)
    def from_files(
        cls,
        directory: str | os.PathLike[str],
        padding_token: str | None = None,
        oov_token: str | None = None,
    ) -> "JointVocabulary":
        folder = Path(directory)

        def read_if_present(name: str) -> dict[str, Any] | None:
            return read_json(folder / name) if (folder / name).exists() else None

        with reading("vocabulary"):
            ontology = Ontology().update(read_json(folder / "ontology.json"))
            labels = with_labels_by_task(read_json(folder / "labels.json"), ontology)
            features = read_if_present("word_features.json")
            word_features = WordFeatures(features) if features else None
            try:
                grammars = (
                    load_grammars(folder / _GRAMMARS) if (folder / _GRAMMARS).exists() else ()
                )
            except SafetensorError as error:
                raise damaged(f"{_GRAMMARS}: {error}") from error
        return cls(
            labels.get("language", ENGLISH),
            ontology,
            labels["tasks"],
            word_features,
            read_if_present("transformer.json"),
            {
                path.parent.name: Included(read_json(path), cls.from_files(path.parent))
                for path in sorted(folder.glob("*/model.json"))
            },
            grammars,
            labels.get("grammar_source"),
            labels.get("base"),
        )
