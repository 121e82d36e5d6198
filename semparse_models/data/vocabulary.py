"""All that is learned from the corpora other than weights, kept as JSON or arrays."""

import json
import logging
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from allennlp.data import Instance, Vocabulary
from overrides import overrides

from semparse_models.data.sentence_field import sentence_of
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.storage import load_grammars, save_grammars
from semparse_models.structures import Ontology, Sentence
from semparse_models.text.lexicon import Lexicon, name_unit
from semparse_models.text.segmentation import tokenizer_for
from semparse_models.text.word_features import WordFeatures
from semparse_models.text.words import ENGLISH

logger = logging.getLogger(__name__)

_GRAMMARS = "grammars.safetensors"


def _arc_labels(sentences: list[Sentence], threshold: float) -> dict[str, bool]:
    """Each label, and whether it is deterministic."""
    heads: Counter[str] = Counter()
    repeating: Counter[str] = Counter()
    for graph in (sentence.graph for sentence in sentences if sentence.graph):
        for (_, label), count in Counter((arc.head, arc.label) for arc in graph.arcs).items():
            heads[label] += 1
            repeating[label] += count > 1
    return {label: repeating[label] <= threshold * heads[label] for label in sorted(heads)}


def _observe_frames(ontology: Ontology, sentences: list[Sentence], language: str) -> None:
    """A target with no lexical unit gets one from its words, unless a known one fits it."""
    annotations = [(own, frame) for own in sentences for frame in own.frames or () if frame.name]
    declared = set(ontology.roles)
    for _, frame in annotations:
        ontology.observe(frame)
    if declared and (others := sorted(ontology.roles.keys() - declared)):
        logger.warning("The ontology lacks these frames, which are added: %s", ", ".join(others))
    lexicon = Lexicon(ontology.evoked, language)
    for sentence, frame in annotations:
        if frame.lexical_unit is None:
            units = lexicon.units(sentence, frame.target)
            if not any(frame.name in ontology.evoked[unit] for unit in units):
                ontology.add(frame.name or "", {}, [name_unit(sentence, frame.target, language)])


class Included(NamedTuple):
    """A model that another holds: a pruner, or a member of an ensemble."""

    config: dict[str, Any]
    vocab: Vocabulary


@Vocabulary.register("joint", constructor="from_corpora")
class JointVocabulary(Vocabulary):
    """`labels` lists `arcs` (each with whether it is deterministic), `chains` and `tags`."""

    def __init__(
        self,
        ontology: Ontology,
        labels: dict[str, Any],
        word_features: WordFeatures | None = None,
        transformer: dict[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.ontology = ontology
        self.labels = labels
        self.word_features = word_features
        self.transformer = transformer
        self.included: dict[str, Included] = {}
        self.grammars: list[Grammar] = []
        #: Whether a model on it is yet to be trained, and so its first weights matter.
        self.is_new = False

    @property
    def language(self) -> str:
        return str(self.labels.get("language", ENGLISH))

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

        A label is deterministic if, of the heads that it leaves, it leaves no more than the share
        `determinism_threshold` twice. `language` picks the tokenizer and the lemmatiser.
        """
        tokenizer_for(language)
        instances = list(instances)
        sentences = [sentence_of(instance) for instance in instances]
        ontology = Ontology()
        for source in dict.fromkeys(instance["sentences"].ontology for instance in instances):
            if source is not None:
                ontology.update(source().to_json())
        declared_ambiguous = ontology.ambiguous_units()
        _observe_frames(ontology, sentences, language)
        chains, tags = set[str](), set[str]()
        for sentence in sentences:
            if sentence.tree is not None:
                tree = sentence.tree.stripped()
                chains.update(tree.chains().values())
                tags.update(tree.tags)
        labels = {
            "arcs": _arc_labels(sentences, determinism_threshold),
            "chains": sorted(chains),
            "tags": sorted(tags),
            "ambiguous_units": sorted(declared_ambiguous or ontology.ambiguous_units()),
            "language": language,
        }
        vectors = Path(word_vectors).expanduser() if word_vectors else None
        features = WordFeatures.learn(sentences, vectors, language) if word_features else None
        vocab = cls(ontology, labels, features)
        vocab.is_new = True
        return vocab

    @overrides
    def save_to_files(self, directory: str) -> None:
        contents = {
            "ontology": self.ontology.to_json(),
            "labels": self.labels,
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
    @overrides
    def from_files(
        cls,
        directory: str | os.PathLike,
        padding_token: str | None = None,
        oov_token: str | None = None,
    ) -> Vocabulary:
        contents = {
            path.stem: json.loads(path.read_bytes()) for path in Path(directory).glob("*.json")
        }
        vocab = cls(
            Ontology().update(contents["ontology"]),
            contents["labels"],
            WordFeatures(contents["word_features"]) if "word_features" in contents else None,
            contents.get("transformer"),
        )
        if Path(directory, _GRAMMARS).exists():
            vocab.grammars = load_grammars(Path(directory, _GRAMMARS))
        for path in sorted(Path(directory).glob("*/model.json")):
            config = json.loads(path.read_bytes())
            vocab.included[path.parent.name] = Included(config, cls.from_files(path.parent))
        return vocab
