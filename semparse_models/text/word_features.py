"""The words, lemmas and tags that the paper's encoder embeds."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from semparse_models.structures import Sentence
from semparse_models.structures.parts import Floats, Indices
from semparse_models.text.tagger import Tagger
from semparse_models.text.vectors import read_vectors
from semparse_models.text.words import ENGLISH, lemmatize, normalize

logger = logging.getLogger(__name__)

UNKNOWN = 0

_UNSEEN_VECTORS = 50_000
_TAGGER_SENTENCES = 40_000
_TAGGER_EPOCHS = 5


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(names, start=UNKNOWN + 1)}


class WordFeatures:
    """Numbers the words, lemmas and tags of a sentence for the encoder's embeddings.

    Lemmas and tags are always predicted, since those in a DM file give away its gold structure.
    """

    def __init__(self, description: dict[str, Any]) -> None:
        self.description = description
        self._language: str = description.get("language", ENGLISH)
        self.words = _numbered(list(description["words"]))
        self.lemmas = _numbered(list(description["lemmas"]))
        self.tagger = Tagger(description["tagger"]) if description["tagger"] else None
        self.tags = _numbered(self.tagger.tags if self.tagger else [])
        self.vector_dim: int | None = description["vector_dim"]
        #: Initial vectors by word index. An archive has them among its weights instead.
        self.vectors: dict[int, Floats] = {}

    @classmethod
    def learn(
        cls, sentences: Sequence[Sentence], word_vectors: Path | None, language: str = ENGLISH
    ) -> "WordFeatures":
        words = Counter(normalize(word) for sentence in sentences for word in sentence.words)
        lemmas: Counter[str] = Counter()
        for word, count in words.items():
            lemmas[lemmatize(word, None, language).lower()] += count
        wanted = {*words, *map(str.lower, words)}
        vectors = read_vectors(word_vectors, wanted, _UNSEEN_VECTORS) if word_vectors else {}
        tagged = [sentence for sentence in sentences if sentence.tags]
        tagged = tagged[:: len(tagged) // _TAGGER_SENTENCES + 1]
        logger.info("Training the tagger on %s sentences", f"{len(tagged):,}")
        tagger = Tagger.train(tagged, _TAGGER_EPOCHS)
        features = cls(
            {
                "words": {word: words[word] for word in sorted({*words, *vectors})},
                "lemmas": dict(sorted(lemmas.items())),
                "language": language,
                "tagger": tagger.description if tagger else None,
                "vector_dim": next(map(len, vectors.values()), None),
            }
        )
        for word, index in features.words.items():
            if (vector := vectors.get(word, vectors.get(word.lower()))) is not None:
                features.vectors[index] = vector
        return features

    def counts(self, column: str) -> list[int]:
        """How often training saw each index of `words` or of `lemmas`."""
        return [0, *self.description[column].values()]

    def indices(self, sentence: Sentence) -> Indices:
        """(tokens, 3): each token's word, lemma and tag."""
        words = [normalize(word) for word in sentence.words]
        tags = self.tagger(words) if self.tagger else [""] * len(words)
        return np.array(
            [
                (
                    self.words.get(word) or self.words.get(word.lower(), UNKNOWN),
                    self.lemmas.get(lemmatize(word, None, self._language).lower(), UNKNOWN),
                    self.tags.get(tag, UNKNOWN),
                )
                for word, tag in zip(words, tags, strict=True)
            ]
        )
