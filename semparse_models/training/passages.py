"""Batches a corpus of documents, whose sentences must stay in their order."""

import math
from collections.abc import Sequence

import numpy as np

from semparse_models.modules.layers import offsets, ranges
from semparse_models.structures.parts import Indices


class PassageSampler:
    """`CorpusSampler`'s counterpart: a batch is a run of about `words` words of the documents.

    `documents` has the lengths of each document's sentences. With `random`, the documents are laid
    end to end in a new order each time, and so are cut at new places. One that fits in a batch is
    not cut. With no `random`, as in evaluation, no document is cut.
    """

    def __init__(
        self,
        documents: Sequence[Sequence[int]],
        share: float,
        words: int,
        random: np.random.Generator | None,
    ) -> None:
        self._lengths = np.concatenate(documents)
        self._sizes = np.array([len(document) for document in documents])
        self._random, self._words = random, words
        self._may_cut = np.array([bool(random) and sum(each) > words for each in documents])
        self._waiting: list[Indices] = []
        in_one_pass = len(self._passages(np.arange(len(documents))))
        self.batches = math.ceil(round(share * in_one_pass, 6))

    def _passages(self, order: Indices) -> list[Indices]:
        sizes = self._sizes[order]
        sentences = ranges(offsets(self._sizes)[order], sizes)
        may_start = np.repeat(self._may_cut[order], sizes)
        may_start[offsets(sizes)] = True
        starts = np.flatnonzero(may_start)
        batch_numbers = offsets(self._lengths[sentences])[starts] // self._words
        return np.split(sentences, starts[1:][np.diff(batch_numbers) > 0])

    def _one_pass(self) -> list[Indices]:
        if not self._random:
            return self._passages(np.arange(len(self._sizes)))
        passages = self._passages(self._random.permutation(len(self._sizes)))
        return [passages[index] for index in self._random.permutation(len(passages))]

    def epoch(self) -> list[Indices]:
        """The next epoch's batches, as indices of sentences."""
        while len(self._waiting) < self.batches:
            self._waiting += self._one_pass()
        drawn, self._waiting = self._waiting[: self.batches], self._waiting[self.batches :]
        return drawn
