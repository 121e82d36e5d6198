"""The likely edges of a grammar with no substates, as a forest on the device."""

from collections.abc import Sequence

import numpy as np

from semparse_models.grammar.chains import Chains
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cky.forest import COLUMNS, RULE, Forest
from semparse_models.grammar.cky.pruning import raised
from semparse_models.grammar.cky.semirings import LogSums
from semparse_models.grammar.cky.tables import live_entries
from semparse_models.grammar.cuda.device import Array, Device
from semparse_models.grammar.cuda.layout import Layout
from semparse_models.grammar.cuda.sums import CudaExpectations, Inside
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import Rules
from semparse_models.structures.parts import Indices

#: Room for this many edges a word is tried first. A treebank's grammar needs about a third of it.
_EDGES_PER_WORD = 512
#: Kernels index the edges' columns with 32 bits.
_MOST_EDGES = 2**28


class CudaPruner:
    def __init__(self, grammar: Grammar, chains: Chains) -> None:
        self._device, self._sums = Device(), CudaExpectations(grammar, chains)
        self._kernels = self._device.kernels("pruning")
        self._binary = self._by_parent(grammar.binary, 0)
        self._chains = self._by_parent(chains.rules, len(grammar.binary))

    def _by_parent(self, rules: Rules, first_number: int) -> tuple[Array, ...]:
        entries, (parents, lefts, rights), weights = live_entries(LogSums(), rules)
        order, upload = np.argsort(parents, kind="stable"), self._device.upload
        return (
            upload(np.searchsorted(parents[order], np.arange(len(rules.sizes) + 1))),
            upload(np.column_stack([lefts, rights, first_number + entries])[order]),
            upload(weights[order], float),
        )

    def size(self, length: int) -> int:
        return self._sums.size(length)

    def likely_forest(
        self, problems: Sequence[Problem], rows: Indices, threshold: float, room: int
    ) -> tuple[Forest, Array]:
        """As on the CPU, but every node has a span, and edges are in no order within a stage.

        With more than `room` edges, one sentence has its threshold raised, and several are refused
        with a `MemoryError`, so that a sentence's tree does not depend on its neighbours.
        """
        inside, room = self._sums.inside(problems, rows), min(room, _MOST_EDGES)
        allotted = min(room, _EDGES_PER_WORD * len(rows))
        while True:
            uses, count, edges = self._grow(inside, threshold, allotted)
            if count <= allotted:
                return self._numbered(inside.layout, uses, edges[:count])
            if count <= room:
                allotted = count
            elif len(problems) == 1:
                threshold = raised(threshold)
            else:
                raise MemoryError

    def _grow(self, inside: Inside, threshold: float, room: int) -> tuple[Array, int, Array]:
        """The posterior of every possible node, the number of edges, and those that had room."""
        (layout, top, bottom), xp, launch = inside, self._device.xp, self._kernels.launch
        uses, count = xp.zeros(1 + 2 * layout.size), xp.zeros(1, np.uint64)
        uses[_roots(layout)] = (top[layout.roots()] > -np.inf).astype(float)
        edges = xp.empty((room, COLUMNS), np.int64)
        forest = top, bottom, np.float64(threshold), uses, room, count, edges
        for width in range(layout.length, 0, -1):
            spans, symbols = layout.spans[width], layout.states_over(width)
            chart, splits = (*layout.arguments, width), layout.phrases * (width - 1)
            launch("expand_chains", spans, symbols, *chart, symbols, *self._chains, *forest)
            launch("expand_binary", spans, splits, *chart, *self._binary, *forest)
        return uses, int(count[0]), edges

    def _numbered(self, layout: Layout, uses: Array, edges: Array) -> tuple[Forest, Array]:
        """The forest of the nodes that the edges reach, and those nodes' spans."""
        xp, upload = self._device.xp, self._device.upload
        is_used = xp.zeros(len(uses), bool)
        for nodes in (0, edges[:, :RULE], _roots(layout)):
            is_used[nodes] = True
        places = xp.flatnonzero(is_used)
        edges[:, :RULE] = xp.searchsorted(places, edges[:, :RULE])
        roots = xp.searchsorted(places, upload(_roots(layout), np.int64))

        # Node 0 has no span, and is given that of the first place.
        places = xp.maximum(places - 1, 0)
        firsts = upload(2 * layout.phrases * layout.wider[layout.length : 0 : -1], np.int64)
        blocks = xp.searchsorted(firsts, places, side="right") - 1
        widths = layout.length - blocks
        offsets, counts = places - firsts[blocks], upload(layout.spans)[widths]
        starts = upload(np.argsort(layout.word_lanes()))[offsets % counts]
        symbols_below = offsets // counts - layout.states
        nodes = xp.flatnonzero((widths == 1) & (symbols_below >= 0))
        leaves = xp.stack([nodes, starts[nodes], symbols_below[nodes]], axis=1)
        spans = xp.stack([starts, starts + widths], axis=1).astype(np.int32)
        return Forest(len(places), edges.astype(np.int32), leaves, roots), spans


def _roots(layout: Layout) -> Indices:
    """The place of each sentence's root among all possible nodes."""
    return 1 + 2 * layout.roots() - layout.root_lanes()
