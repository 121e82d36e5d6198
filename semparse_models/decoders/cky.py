"""CKY over span scores, on the CPU."""

from collections.abc import Sequence

from overrides import overrides

from semparse_models.decoders.decoder import TreeDecoder
from semparse_models.inference.cky import decode_trees
from semparse_models.structures.parts import TreeParts, TreeSolution


@TreeDecoder.register("cky")
class CkyDecoder(TreeDecoder):
    @overrides
    def trees(self, batch: Sequence[TreeParts]) -> list[TreeSolution]:
        return decode_trees(batch)
