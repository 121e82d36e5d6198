"""Inside and outside values on the device, and the expectations that they give."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semparse_models.grammar.chains import Chains
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cky.charts import span_places, word_lanes
from semparse_models.grammar.cky.expectations import Counts, Marginals
from semparse_models.grammar.cky.semirings import LogSums
from semparse_models.grammar.cky.tables import live_entries
from semparse_models.grammar.cuda.charts import Shape, Words
from semparse_models.grammar.cuda.device import Array, Device
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import symbols_of_states
from semparse_models.structures.parts import Doubles, Indices


class Charts(NamedTuple):
    """Inside and outside values, above and below the unary chains. Each is (rows, lanes)."""

    top: Array
    bottom: Array
    outside_top: Array
    outside_bottom: Array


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
        return 8 * length * (5 * (length * self._grammar.phrases + self._states) + self._pairs)

    def rows(self, shape: Shape) -> int:
        return (shape.length - 1) * self._grammar.phrases + self._states

    def _apply(
        self, shape: Shape, width: int, matrix: tuple[Array, ...], source: Array, into: Array
    ) -> None:
        arguments = *shape, width, len(into), len(source), *matrix, source, into
        self._kernels.launch("apply", shape.spans(width), len(into), *arguments)

    def _multiply(self, shape: Shape, width: int, top: Array, pairs: Array) -> None:
        arguments = *shape, width, self._pairs, *self._children, top, pairs
        self._kernels.launch("multiply", shape.spans(width), self._pairs, *arguments)

    def _of_width(self, charts: Charts, shape: Shape, width: int) -> Charts:
        count = self._states if width == 1 else shape.phrases
        return Charts(*(chart[shape.row(width) :][:count] for chart in charts))

    def _blank(self, problems: Sequence[Problem]) -> tuple[Shape, Charts]:
        shape = Shape.of(problems, self._grammar.phrases)
        return shape, Charts(*self._device.log_zeros((4, self.rows(shape), shape.lanes), float))

    def inside(self, problems: Sequence[Problem], charts: Charts) -> Array:
        """Fills the charts, which must start at minus infinity. Returns the log weights."""
        shape = Shape.of(problems, self._grammar.phrases)
        pairs = self._device.xp.empty((self._pairs, shape.lanes))
        charts.bottom[shape.row(1) :] = self._words(problems, shape)
        for width in range(1, shape.length + 1):
            current = self._of_width(charts, shape, width)
            if width > 1:
                self._multiply(shape, width, charts.top, pairs)
                self._apply(shape, width, self._rules_up, pairs, current.bottom)
            self._apply(shape, width, self._chains_up, current.bottom, current.top)
        return charts.top[shape.roots(problems)]

    def outside(
        self, problems: Sequence[Problem], charts: Charts, counts: Sequence[Array] = ()
    ) -> None:
        """The outside pass, which must follow `inside`.

        If `counts` is given, its two arrays gain the expected counts of the binary and the unary
        entries whose weights are not zero.
        """
        shape = Shape.of(problems, self._grammar.phrases)
        xp, launch = self._device.xp, self._kernels.launch
        pairs, logs = xp.empty((self._pairs, shape.lanes)), charts.top[shape.roots(problems)]
        charts.outside_top[shape.roots(problems)] = xp.where(logs > -np.inf, -logs, -np.inf)

        def count(kind: int, width: int, above: Array, below: Array) -> None:
            entries, tables = self._counted[kind]
            launch(
                "count",
                len(entries),
                1,
                *shape,
                width,
                len(entries),
                len(below),
                *tables,
                above,
                below,
                counts[kind],
            )

        for width in range(shape.length, 0, -1):
            current = self._of_width(charts, shape, width)
            self._apply(
                shape, width, self._chains_down, current.outside_top, current.outside_bottom
            )
            if counts:
                count(1, width, current.outside_bottom, current.top)
            if counts and width > 1:
                self._multiply(shape, width, charts.top, pairs)
                count(0, width, current.outside_bottom, pairs)
            if width > 1:
                self._apply(shape, width, self._rules_down, current.outside_bottom, pairs)
                items = (width - 2) * shape.phrases + self._states
                for side, pairs_by_child in enumerate(self._sides):
                    rest = (
                        *pairs_by_child,
                        self._children[1 - side],
                        pairs,
                        charts.top,
                        charts.outside_top,
                    )
                    launch(
                        "pass_down",
                        shape.spans(width),
                        items,
                        *shape,
                        width,
                        self._states,
                        side,
                        *rest,
                    )

    def log_weights(self, problems: Sequence[Problem]) -> list[float]:
        return self._device.answers(
            lambda batch: self.inside(batch, self._blank(batch)[1]).tolist(), problems, self.size
        )

    def marginals(self, problems: Sequence[Problem]) -> list[Marginals]:
        return self._device.answers(self._marginals, problems, self.size)

    def _marginals(self, problems: Sequence[Problem]) -> list[Marginals]:
        (shape, charts), xp, sizes = self._blank(problems), self._device.xp, self._grammar.sizes
        logs = self.inside(problems, charts).tolist()
        self.outside(problems, charts)
        symbols = self._device.upload(np.eye(len(sizes))[symbols_of_states(sizes)], float)
        found, states = [], np.arange(self._states)
        for sentence, problem in enumerate(problems):
            width, lane = (
                xp.asarray(column[:, None])
                for column in span_places(len(problem.words), len(problems), sentence)
            )
            places = shape.row(width) + xp.asarray(states), lane
            exists = (width == 1) | xp.asarray(states < shape.phrases)
            uses = xp.asnumpy(
                (xp.exp(charts.outside_bottom[places] + charts.top[places]) * exists) @ symbols
            )
            found.append(Marginals(logs[sentence], uses, np.zeros((len(uses), 0))))
        return found

    def _counts(self, problems: Sequence[Problem]) -> list[Doubles]:
        (shape, charts), xp = self._blank(problems), self._device.xp
        logs = self.inside(problems, charts)
        counts = [xp.zeros(len(entries)) for entries, _ in self._counted]
        self.outside(problems, charts, counts)
        words = self._of_width(charts, shape, 1)
        tags = xp.exp(words.outside_bottom + words.bottom)[:, word_lanes(problems)].T
        return [xp.asnumpy(array) for array in (logs, *counts, tags)]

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
