"""The posteriors of the edges of a forest that is on the device."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cky.forest import LEFT, PARENT, Forest
from semparse_models.grammar.cuda.device import Array, Device
from semparse_models.grammar.cuda.words import Words
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import Rules, first_states
from semparse_models.structures.parts import Indices


class CudaLevel:
    """The counterpart of `Level`."""

    def __init__(self, grammar: Grammar, rules: Rules) -> None:
        self._device = device = Device()
        self._kernels, self._words = device.kernels("posteriors"), Words(device, grammar)
        self._substates = int(grammar.sizes.max())
        self._first_states = device.upload(first_states(grammar.sizes))
        self._tensors = (
            device.upload(rules.shapes),
            device.upload(rules.offsets),
            device.upload(rules.weights, np.float32),
        )

    def _stages(self, forest: Forest, spans: Array) -> list[tuple[int, int]]:
        """The runs of edges that can go at once: the chains of a width, or its binary rules."""
        widths = (spans[:, 1] - spans[:, 0])[forest.edges[:, PARENT]]
        keys = 2 * widths + (forest.edges[:, LEFT] == 0)
        changes = self._device.xp.flatnonzero(keys[1:] != keys[:-1]) + 1
        return list(pairwise([0, *changes.tolist(), len(keys)]))

    def posteriors(
        self, forest: Forest, spans: Array, problems: Sequence[Problem], rows: Indices | None
    ) -> tuple[Array, Array]:
        xp, launch, substates = self._device.xp, self._kernels.launch, self._substates
        inside, outside = xp.zeros((2, forest.nodes, substates))
        scales = self._device.log_zeros((forest.nodes,), np.float32)
        inside[0, 0], scales[0] = 1, 0
        tokens, leaves = sum(len(problem.words) for problem in problems), len(forest.leaves)
        words = self._words(problems, np.arange(tokens), rows)
        tables = forest.leaves, self._first_states, words
        launch("fill_leaves", leaves, 1, leaves, substates, tokens, *tables, scales, inside)

        stages = self._stages(forest, spans)
        values = substates, forest.edges, *self._tensors, scales, inside
        for first, stop in reversed(stages):
            launch("rescale", stop - first, 1, first, stop, *values)
            launch("pass_up", (stop - first) * substates, 1, first, stop, *values)
        wholes = inside[forest.roots, 0]
        outside[forest.roots, 0] = 1 / xp.where(wholes > 0, wholes, np.inf)
        of_edges = xp.zeros(len(forest.edges))
        for first, stop in stages:
            threads = (stop - first) * substates
            launch("pass_down", threads, 1, first, stop, *values, outside, of_edges)
        of_leaves = (inside[forest.leaves[:, 0]] * outside[forest.leaves[:, 0]]).sum(axis=1)
        return of_edges.astype(np.float32), of_leaves.astype(np.float32)
