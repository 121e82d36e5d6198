"""Max-rule decoding, with the forests made and pruned on the device."""

from collections.abc import Sequence
from functools import cached_property

from semparse_models.grammar.cky.batches import Derivation, Problem
from semparse_models.grammar.cky.forest import LEFT, PARENT, RIGHT, Forest
from semparse_models.grammar.cky.max_rule import MaxRule
from semparse_models.grammar.cuda.device import Array, Device
from semparse_models.grammar.cuda.posteriors import CudaLevel
from semparse_models.grammar.cuda.pruning import CudaPruner
from semparse_models.structures.parts import Indices


class CudaMaxRule(MaxRule):
    """The last forest is small, so the CPU chooses the trees from it."""

    _level = CudaLevel

    @cached_property
    def _device(self) -> Device:
        return Device()

    @cached_property
    def _pruner(self) -> CudaPruner:
        return CudaPruner(self._base, self._base_chains)

    def __call__(self, problems: Sequence[Problem]) -> list[Derivation | None]:
        return self._device.answers(self._of_group, problems, self._pruner.size)

    def _likely_forest(
        self, problems: Sequence[Problem], rows: Indices, threshold: float
    ) -> tuple[Forest, Array]:
        room = self._device.free_memory() // 2 // self._edge_size
        return self._pruner.likely_forest(problems, rows, threshold, room)

    def _derivations(
        self,
        problems: Sequence[Problem],
        forest: Forest,
        spans: Array,
        posteriors: Sequence[tuple[Array, Array]],
    ) -> list[Derivation | None]:
        xp, fetch = self._device.xp, self._device.xp.asnumpy
        parents, lefts, rights = (forest.edges[:, column] for column in (PARENT, LEFT, RIGHT))
        # A tie goes to the first edge, so a node's edges are put in the CPU's order.
        order = xp.lexsort(xp.stack([rights, lefts, spans[lefts, 1], parents]))
        return super()._derivations(
            problems,
            Forest(forest.nodes, *map(fetch, (forest.edges[order], forest.leaves, forest.roots))),
            fetch(spans),
            [(fetch(of_edges[order]), fetch(of_leaves)) for of_edges, of_leaves in posteriors],
        )
