"""Inside and outside values on the device, and the expectations that they give."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from semparse_models.grammar.chains import Chains
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cky.expectations import Counts, Marginals
from semparse_models.grammar.cky.semirings import LogSums
from semparse_models.grammar.cky.tables import live_entries
from semparse_models.grammar.cuda.device import Array, Device
from semparse_models.grammar.cuda.layout import Layout
from semparse_models.grammar.cuda.words import Words
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import first_states
from semparse_models.structures.parts import Doubles, Indices

#: How many threads add up the uses of one rule. They are a warp, and so read neighbouring spans.
_COUNTERS = 32


class Inside(NamedTuple):
    """The charts of inside values, above and below the unary chains."""

    layout: Layout
    top: Array
    bottom: Array


class CudaExpectations:
    """The counterpart of `Expectations`, for chains that are a closure."""

    def __init__(self, grammar: Grammar, chains: Chains) -> None:
        self._grammar, self._device = grammar, Device()
        self._kernels, self._words = self._device.kernels("sums"), Words(self._device, grammar)
        self._states = states = len(grammar.states)
        upload = self._device.upload

        entries, (parents, lefts, rights), weights = live_entries(LogSums(), grammar.binary)
        keys, pairs = np.unique(lefts.astype(np.int64) * states + rights, return_inverse=True)
        self._pairs, children = len(keys), np.divmod(keys, states)
        self._children = tuple(map(upload, children))
        self._sides = [self._matrix(side, np.arange(len(keys)), states)[:2] for side in children]
        self._rules_up = self._matrix(parents, pairs, states, weights)
        self._rules_down = self._matrix(pairs, parents, len(keys), weights)
        self._counted = [(entries, (upload(parents), upload(pairs), upload(weights, float)))]
        entries, (parents, _, only), weights = live_entries(LogSums(), grammar.unary)
        self._counted.append((entries, (upload(parents), upload(only), upload(weights, float))))
        _, (tops, _, bottoms), weights = live_entries(LogSums(), chains.rules)
        self._chains_up = self._matrix(tops, bottoms, states, weights)
        self._chains_down = self._matrix(bottoms, tops, states, weights)

    def _matrix(
        self, heads: Indices, sources: Indices, count: int, weights: Doubles | None = None
    ) -> tuple[Array, ...]:
        """Each head's first entry, and the entries' sources and weights."""
        order, upload = np.lexsort([sources, heads]), self._device.upload
        starts = np.searchsorted(heads[order], np.arange(count + 1))
        return (
            upload(starts),
            upload(sources[order]),
            None if weights is None else upload(weights[order], float),
        )

    def size(self, length: int) -> int:
        chart = length * (length - 1) // 2 * self._grammar.phrases + length * self._states
        return 8 * (5 * chart + length * self._pairs)

    def _apply(
        self, layout: Layout, width: int, matrix: tuple[Array, ...], source: Array, into: Array
    ) -> None:
        arguments = *layout.arguments, width, len(into), len(source), *matrix, source, into
        self._kernels.launch("apply", layout.spans[width], len(into), *arguments)

    def _products(self, inside: Inside, width: int, pairs: Array) -> None:
        layout = inside.layout
        arguments = *layout.arguments, width, self._pairs, *self._children, inside.top, pairs
        self._kernels.launch("multiply", layout.spans[width], self._pairs, *arguments)

    def _room_for_pairs(self, layout: Layout) -> Array:
        """It holds (pairs, lanes) for one width at a time, so a row's length varies."""
        return self._device.xp.empty((self._pairs, int(layout.spans[2])))

    def inside(self, problems: Sequence[Problem], rows: Indices | None = None) -> Inside:
        """`rows` are the words' rows in the lexicon, if they have been looked up already."""
        layout = Layout(self._device, problems, self._grammar.phrases, self._states)
        inside = Inside(layout, *self._device.log_zeros((2, layout.size), float))
        pairs = self._room_for_pairs(layout)
        layout.block(inside.bottom, 1)[:] = self._words(problems, layout.word_lanes(), rows)
        for width in range(1, layout.length + 1):
            top, bottom = layout.block(inside.top, width), layout.block(inside.bottom, width)
            if width > 1:
                self._products(inside, width, pairs)
                self._apply(layout, width, self._rules_up, pairs, bottom)
            self._apply(layout, width, self._chains_up, bottom, top)
        return inside

    def _outside(self, inside: Inside, counts: Sequence[Array] = ()) -> Array:
        """The chart of outside values below the chains.

        If `counts` is given, its two arrays gain the expected counts of the binary and the unary
        entries whose weights are not zero.
        """
        layout, xp, launch = inside.layout, self._device.xp, self._kernels.launch
        tops, bottoms = self._device.log_zeros((2, layout.size), float)
        pairs, logs = self._room_for_pairs(layout), inside.top[layout.roots()]
        tops[layout.roots()] = xp.where(logs > -np.inf, -logs, -np.inf)

        def count(kind: int, width: int, above: Array, below: Array) -> None:
            entries, tables = self._counted[kind]
            sizes = *layout.arguments, width, len(entries), _COUNTERS, len(below)
            launch("count", counts[kind].size, 1, *sizes, *tables, above, below, counts[kind])

        for width in range(layout.length, 0, -1):
            top, bottom = layout.block(tops, width), layout.block(bottoms, width)
            self._apply(layout, width, self._chains_down, top, bottom)
            if counts:
                count(1, width, bottom, layout.block(inside.top, width))
            if counts and width > 1:
                self._products(inside, width, pairs)
                count(0, width, bottom, pairs)
            if width > 1:
                self._apply(layout, width, self._rules_down, bottom, pairs)
                items = (width - 2) * layout.phrases + self._states
                for side, pairs_by_child in enumerate(self._sides):
                    sizes = *layout.arguments, width, self._states, side
                    tables = *pairs_by_child, self._children[1 - side]
                    values = pairs, inside.top, tops
                    launch("pass_down", layout.spans[width], items, *sizes, *tables, *values)
        return bottoms

    def _log_weights(self, inside: Inside) -> list[float]:
        return list(inside.top[inside.layout.roots()].tolist())

    def log_weights(self, problems: Sequence[Problem]) -> list[float]:
        return self._device.answers(
            lambda batch: self._log_weights(self.inside(batch)), problems, self.size
        )

    def marginals(self, problems: Sequence[Problem]) -> list[Marginals]:
        return self._device.answers(self._marginals, problems, self.size)

    def _marginals(self, problems: Sequence[Problem]) -> list[Marginals]:
        inside, xp, sizes = self.inside(problems), self._device.xp, self._grammar.sizes
        layout, outside = inside.layout, self._outside(inside)
        widths, lanes = layout.all_spans()
        tables = map(self._device.upload, (widths, lanes, first_states(sizes)))
        uses = xp.empty((len(widths), len(sizes)))
        arguments = *layout.arguments, *uses.shape, *tables, outside, inside.top, uses
        self._kernels.launch("marginals", *uses.shape, *arguments)
        ends = np.cumsum(layout.lengths * (layout.lengths + 1) // 2)
        found = zip(self._log_weights(inside), np.split(xp.asnumpy(uses), ends[:-1]), strict=True)
        return [Marginals(log, symbols, np.zeros((len(symbols), 0))) for log, symbols in found]

    def _counts(self, problems: Sequence[Problem]) -> list[Any]:
        inside, xp = self.inside(problems), self._device.xp
        counts = [xp.zeros((len(entries), _COUNTERS)) for entries, _ in self._counted]
        layout, outside = inside.layout, self._outside(inside, counts)
        tags = xp.exp(layout.block(outside, 1) + layout.block(inside.bottom, 1))
        found = *(shares.sum(axis=1) for shares in counts), tags.T[layout.word_lanes()]
        return [self._log_weights(inside), *map(xp.asnumpy, found)]

    def counts(self, problems: Sequence[Problem]) -> Counts:
        totals = Counts.blank(self._grammar, len(problems))
        for batch, (logs, binary, unary, tags) in self._device.in_batches(
            self._counts, problems, self.size
        ):
            totals.log_weights[batch] = logs
            totals.binary[self._counted[0][0]] += binary
            totals.unary[self._counted[1][0]] += unary
            totals.add_words(self._grammar, [problems[index] for index in batch], tags)
        return totals
