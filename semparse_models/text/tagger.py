"""NLTK's averaged perceptron, trained on the corpora's own tags and kept as JSON."""

from collections.abc import Iterable, Sequence
from typing import Any

from nltk.tag.perceptron import PerceptronTagger

from semparse_models.structures import Sentence
from semparse_models.text.words import normalize


def _visible(words: Sequence[str]) -> list[str]:
    return [normalize(word) or "_" for word in words]


class Tagger:
    def __init__(self, description: dict[str, Any]) -> None:
        self.description = description
        self.tags: list[str] = description["tags"]
        self._tagger = PerceptronTagger(load=False)
        self._tagger.tagdict = description["unambiguous"]
        self._tagger.model.weights = description["weights"]
        self._tagger.model.classes = self._tagger.classes = set(self.tags)

    @classmethod
    def train(cls, sentences: Iterable[Sentence], epochs: int) -> "Tagger | None":
        """Learns from the sentences whose every word has a tag, if there are any."""
        examples = [
            list(zip(_visible(sentence.words), sentence.tags, strict=True))
            for sentence in sentences
            if sentence.tags and all(sentence.tags)
        ]
        if not examples:
            return None
        tagger = PerceptronTagger(load=False)
        tagger.train(examples, nr_iter=epochs)
        weights = {feature: row for feature, row in tagger.model.weights.items() if row}
        return cls(
            {"tags": sorted(tagger.classes), "unambiguous": tagger.tagdict, "weights": weights}
        )

    def __call__(self, words: Sequence[str]) -> tuple[str, ...]:
        return tuple(tag for _, tag in self._tagger.tag(_visible(words)))
