"""A frozen pruner makes the same choices in every epoch, so training asks it for each only once."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from semparse_models.modules.batch import PlacedSentence, Pruning
from semparse_models.modules.target import Target
from semparse_models.structures import Sentence
from semparse_models.structures.parts import Flags

#: The shape of some flags and their bits, by the question that they answer.
Choices = dict[Hashable, tuple[tuple[int, ...], bytes]]


class RememberedPruning(Pruning):
    """`prune` gives the pruning of one sentence, and `choices` lasts from batch to batch.

    Each choice is made alone. In a batch, rounding would make it depend on its neighbours, and a
    recovered run, which starts with no choices, would differ from one that was never stopped.
    """

    def __init__(
        self,
        prune: Callable[[Sentence], Pruning],
        sentences: Sequence[PlacedSentence],
        choices: Choices,
    ) -> None:
        self._prune, self._choices = cache(prune), choices
        self._by_start = {start: replace(each, annotations={}) for each, start in sentences}

    def _recall(
        self, question: Hashable, choose: Callable[[], Sequence[Flags | None]]
    ) -> Flags | None:
        if question not in self._choices:
            if (flags := choose()[0]) is None:
                return None
            self._choices[question] = flags.shape, np.packbits(flags).tobytes()
        shape, bits = self._choices[question]
        unpacked = np.unpackbits(np.frombuffer(bits, np.uint8), count=math.prod(shape))
        return unpacked.reshape(shape).view(bool)

    def _arguments(self, target: Target, max_width: int) -> Flags | None:
        sentence, alone = self._by_start[target.start], target._replace(start=0)
        return self._recall(
            (sentence, alone, max_width),
            lambda: self._prune(sentence).arguments([alone], max_width),
        )

    def _arcs(self, sentence: Sentence) -> Flags | None:
        return self._recall(
            sentence, lambda: self._prune(sentence).arcs([PlacedSentence(sentence, 0)])
        )

    def arguments(self, targets: Sequence[Target], max_width: int) -> Sequence[Flags | None]:
        return [self._arguments(target, max_width) for target in targets]

    def arcs(self, sentences: Sequence[PlacedSentence]) -> Sequence[Flags | None]:
        return [self._arcs(self._by_start[start]) for _, start in sentences]
