"""Chooses which sentences of a corpus a run and each of its epochs see, and batches them."""

import math
from collections.abc import Sequence
from hashlib import sha256

import numpy as np

from semparse_models.structures.parts import Indices

#: Lengths get this much relative noise before sorting, so that batches differ between epochs.
_LENGTH_NOISE = 0.08


def _count(share: float, total: int) -> int:
    return math.ceil(round(share * total, 6))


def seeded_subset(texts: Sequence[str], share: float, seed: int) -> list[int]:
    """The indices of a random share of the texts, in order.

    The same texts are drawn however the corpus is ordered, and a larger share includes a smaller.
    """
    keys = [sha256(f"{seed} {text}".encode(errors="replace")).digest() for text in texts]
    shuffled = sorted(range(len(texts)), key=keys.__getitem__)
    return sorted(shuffled[: max(_count(share, len(texts)), 1)])


class CorpusSampler:
    """Draws a share of the sentences each epoch, and cuts it into batches of similar lengths.

    Sentences are drawn without replacement until all have had their turn, so a share of 1/3 shows
    each sentence once in three epochs, and a share of 2 shows it twice in one.

    Every epoch has the same number of batches, `batches`, since learning-rate schedules must know
    it beforehand. A batch has `batch_size` sentences if that is given, and otherwise about
    `batch_words` words. `counts` says how much each sentence counts toward `batch_size`. With no
    `random`, the order is always the same.
    """

    def __init__(
        self,
        lengths: Sequence[int],
        share: float,
        batch_size: int | None,
        batch_words: int,
        random: np.random.Generator | None,
        counts: Sequence[int] | None = None,
    ) -> None:
        self._lengths = np.array(lengths)
        self._weights = np.array(counts or [1] * len(lengths)) if batch_size else self._lengths
        self._random = random
        self._waiting = np.empty(0, np.int64)
        self.sentences = _count(share, len(lengths))
        wanted = math.ceil(self.sentences * self._weights.mean() / (batch_size or batch_words))
        self.batches = min(wanted, self.sentences)

    def _draw(self) -> Indices:
        while len(self._waiting) < self.sentences:
            count = len(self._lengths)
            turn = self._random.permutation(count) if self._random else np.arange(count)
            self._waiting = np.concatenate([self._waiting, turn])
        drawn, self._waiting = np.split(self._waiting, [self.sentences])
        return drawn

    def epoch(self) -> list[Indices]:
        """The next epoch's batches, as indices of sentences.

        With a share over 1, each pass over the corpus is batched separately, one after another.
        """
        if not self.batches:
            return []
        passes = min(math.ceil(self.sentences / len(self._lengths)), self.batches)
        edges = np.arange(passes + 1) * self.batches // passes
        runs = np.split(self._draw(), edges[1:-1] * self.sentences // self.batches)
        return [batch for batches in map(self._cut, runs, np.diff(edges)) for batch in batches]

    def _cut(self, drawn: Indices, count: int) -> list[Indices]:
        noise = self._random.uniform(-1, 1, len(drawn)) * _LENGTH_NOISE if self._random else 0
        drawn = drawn[np.argsort(self._lengths[drawn] * (1 + noise), kind="stable")]
        filled = self._weights[drawn].cumsum()
        steps = np.arange(1, count)
        cuts = np.searchsorted(filled, filled[-1] * steps / count, side="right")
        # A sentence longer than a batch must not leave another batch empty.
        slack = np.maximum.accumulate(cuts - steps).clip(0, len(drawn) - count)
        batches = np.split(drawn, steps + slack)
        return (
            [batches[index] for index in self._random.permutation(count)]
            if self._random
            else batches
        )
