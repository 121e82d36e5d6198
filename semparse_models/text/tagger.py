"""A greedy averaged-perceptron tagger, trained on the corpora's tags and stored as JSON.

It is the same kind of tagger as NLTK's, but compiled: NLTK's takes minutes to train, and would take
a fifth of the time of each step.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numba import njit

from semparse_models.kernel_cache import cached
from semparse_models.structures import Sentence
from semparse_models.structures.parts import Doubles, Indices
from semparse_models.text.words import normalize

#: Each feature looks at one aspect of the word at some distance.
_TEMPLATES = [
    *((0, aspect) for aspect in ("word", "shape", "first", "last", "last 2", "last 3")),
    *((distance, aspect) for distance in (-1, 1) for aspect in ("word", "shape", "last 3")),
    *((distance, "word") for distance in (-2, 2)),
]
_DISTANCES = np.array([distance for distance, _ in _TEMPLATES])
#: Training tags its whole corpus in every epoch, so this cache is larger than a parser's others.
_CACHED_WORDS_OF_CORPUS = 2**17
_RUNS = re.compile(r"(.)\1+")


def _features(word: str) -> list[str]:
    lower = word.lower()
    shape = "".join(
        "A" if char.isupper() else "a" if char.isalpha() else "0" if char.isdigit() else char
        for char in word
    )
    aspects = {
        "word": lower,
        "shape": _RUNS.sub(r"\1", shape),
        "first": word[:1],
        "last": lower[-1:],
    }
    aspects |= {"last 2": lower[-2:], "last 3": lower[-3:]}
    return [f"{distance} {aspect} {aspects[aspect]}" for distance, aspect in _TEMPLATES]


def _histories(tags: Sequence[str]) -> list[str]:
    """The features of the previous tag and of the previous two tags.

    They are numbered first and in this order, so that `_tag` can compute their numbers. The empty
    tag stands for a position before the start of the sentence.
    """
    known = [*tags, ""]
    return [f"tag {tag}" for tag in known] + [
        f"tags {before} {last}" for before in known for last in known
    ]


def _encoder(number: Callable[[str], int]) -> Callable[[Sequence[str]], Indices]:
    """A function from words to their features' numbers, as (tokens, templates)."""
    of_word = lru_cache(_CACHED_WORDS_OF_CORPUS)(
        lambda word: [*map(number, _features(normalize(word)))]
    )

    def encode(words: Sequence[str]) -> Indices:
        rows = np.array([of_word(word) for word in ("", "", *words, "", "")])
        return rows[np.arange(2, len(words) + 2)[:, None] + _DISTANCES, np.arange(len(_TEMPLATES))]

    return encode


@cached(njit)
def _tag(
    features: Indices, weights: Doubles, gold: Indices, timed_updates: Doubles, clock: int
) -> Indices:
    """Tags one sentence from left to right. If `gold` is not empty, it also updates `weights`.

    Each update is multiplied by its time, which `clock` counts in tokens, and added to
    `timed_updates`. The averaged weights are computed from that sum.
    """
    count = before = last = weights.shape[1]
    tags, scores = np.empty(len(features), np.int64), np.empty(count)
    active = np.empty(features.shape[1] + 2, np.int64)
    for token in range(len(features)):
        active[0], active[1] = last, (before + 1) * (count + 1) + last
        for template in range(features.shape[1]):
            active[template + 2] = features[token, template]
        scores[:] = 0
        for feature in active:
            for tag in range(count):
                scores[tag] += weights[feature, tag]
        before, last = last, int(scores.argmax())
        tags[token] = last
        if len(gold) and gold[token] != last:
            for feature in active:
                for tag, change in ((gold[token], 1), (last, -1)):
                    weights[feature, tag] += change
                    timed_updates[feature, tag] += change * (clock + token)
    return tags


class Tagger:
    def __init__(self, description: dict[str, Any]) -> None:
        self.description = description
        self.tags: list[str] = description["tags"]
        names = dict.fromkeys([*_histories(self.tags), *description["weights"]])
        numbers = {name: number for number, name in enumerate(names)}
        columns = {tag: column for column, tag in enumerate(self.tags)}
        self._weights = np.zeros((len(numbers) + 1, len(self.tags)))
        for name, row in description["weights"].items():
            for tag, weight in row.items():
                self._weights[numbers[name], columns[tag]] = weight
        self._encode = _encoder(lambda name: numbers.get(name, len(numbers)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self.description,)

    @classmethod
    def train(cls, sentences: Iterable[Sentence], epochs: int) -> "Tagger | None":
        """Learns from the sentences whose every word has a tag, if there are any."""
        tagged = [
            (sentence.words, sentence.tags)
            for sentence in sentences
            if sentence.tags and all(sentence.tags)
        ]
        if not tagged:
            return None
        tags = sorted({str(tag) for _, gold_tags in tagged for tag in gold_tags})
        columns: dict[str | None, int] = {tag: column for column, tag in enumerate(tags)}
        numbers: dict[str, int] = defaultdict(lambda: len(numbers))
        numbers.update((name, number) for number, name in enumerate(_histories(tags)))
        encode = _encoder(numbers.__getitem__)
        examples = [
            (encode(words), np.array([columns[tag] for tag in gold_tags]))
            for words, gold_tags in tagged
        ]

        weights, timed_updates = np.zeros((2, len(numbers), len(tags)))
        random, clock = np.random.default_rng(0), 0
        for index in np.concatenate([random.permutation(len(examples)) for _ in range(epochs)]):
            features, gold = examples[index]
            clock += len(_tag(features, weights, gold, timed_updates, clock))
        averages, names = (weights - timed_updates / clock).round(2), list(numbers)
        kept: dict[str, dict[str, float]] = defaultdict(dict)
        for row, column in np.argwhere(averages).tolist():
            kept[names[row]][tags[column]] = float(averages[row, column])
        return cls({"tags": tags, "weights": dict(kept)})

    def __call__(self, words: Sequence[str]) -> tuple[str, ...]:
        no_gold = _DISTANCES[:0]  # With no gold tags, `_tag` writes to neither array of weights.
        found = _tag(self._encode(words), self._weights, no_gold, self._weights, 0)
        return tuple(self.tags[tag] for tag in found)
