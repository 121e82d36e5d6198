"""Puts a batch of sentences into a chart on the device, and fetches their derivations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semparse_models.grammar.cky.batches import Derivation, Problem
from semparse_models.grammar.cky.charts import word_lanes
from semparse_models.grammar.cuda.device import Array, Device
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import NONE
from semparse_models.structures.parts import Indices


class Shape(NamedTuple):
    """The first arguments of every kernel."""

    sentences: int
    length: int
    phrases: int

    @classmethod
    def of(cls, problems: Sequence[Problem], phrases: int) -> "Shape":
        return cls(len(problems), max(len(problem.words) for problem in problems), phrases)

    @property
    def lanes(self) -> int:
        return self.sentences * self.length

    def spans(self, width: int) -> int:
        return (self.length - width + 1) * self.sentences

    def row(self, width: int) -> int:
        """The chart's row for the first state of spans of this width."""
        return (self.length - width) * self.phrases

    def roots(self, problems: Sequence[Problem]) -> tuple[Indices, Indices]:
        return np.array([self.row(len(problem.words)) for problem in problems]), np.arange(
            self.sentences
        )


class Words:
    """A lexicon on the device, so that only word indices need to be uploaded."""

    def __init__(self, device: Device, grammar: Grammar) -> None:
        self._device, self._kernels, self._grammar = device, device.kernels("words"), grammar
        self._tags = {tag: row for row, tag in enumerate(grammar.tag_states)}
        rules = grammar.lexicon.rules
        self._tables = (
            device.upload(grammar.lexicon.first_entries),
            device.upload(rules.states[0]),
            device.upload(rules.weights, float),
            device.upload(list(grammar.tag_states.values()), bool),
        )

    def __call__(self, problems: Sequence[Problem], shape: Shape) -> Array:
        """(states, lanes): the logs of `word_weights`."""
        lexicon, upload = self._grammar.lexicon, self._device.upload
        states = len(self._grammar.states)
        rows = lexicon.look_up([problem.words for problem in problems])
        tags = [
            self._tags.get(tag or "", NONE)
            for problem in problems
            for tag in problem.tags or [None] * len(problem.words)
        ]
        tokens = (
            upload(rows),
            upload(lexicon.signature_shares(rows), float),
            upload(tags),
            upload(word_lanes(problems)),
        )
        values = self._device.log_zeros((states, shape.lanes), float)
        self._kernels.launch(
            "words", len(rows), 1, *shape, states, len(rows), *tokens, *self._tables, values
        )
        return values


class Queues:
    """A queue of spans for each sentence, which the kernels grow from the root into a derivation.

    The queue of a sentence that has no derivation stays empty.
    """

    def __init__(
        self, device: Device, problems: Sequence[Problem], shape: Shape, top: Array
    ) -> None:
        self._xp, self._scores = device.xp, top[shape.roots(problems)]
        self.counts = (self._scores > -np.inf).astype(np.int32)
        self.rows = device.xp.zeros((shape.sentences, 2 * shape.length - 1, 3), np.int32)
        self.rows[:, 0, 1] = device.upload([len(problem.words) for problem in problems])

    def fetched(self, chains: Indices) -> list[Derivation | None]:
        """`chains` gives the chain for each number that the kernels left in the last column."""
        rows, counts, scores = map(self._xp.asnumpy, (self.rows, self.counts, self._scores))
        rows = rows.astype(np.int64)
        rows[:, :, 2] = chains[rows[:, :, 2]]
        found = zip(rows, counts.tolist(), scores.tolist(), strict=True)
        return [
            Derivation(spans[:count], score) if count else None for spans, count, score in found
        ]
