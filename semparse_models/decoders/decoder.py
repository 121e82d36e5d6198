"""The decoders' base classes. Each call takes a batch, and answers in its order."""

from collections.abc import Sequence

from allennlp.common import Registrable

from semparse_models.structures.parts import (
    ArcParts,
    ArcSolution,
    FrameParts,
    FrameSolution,
    TreeParts,
    TreeSolution,
)


class Decoder(Registrable):
    """Finds the best frame parses and DM graphs: the config's `model.decoder`."""

    default_implementation = "dp"

    def frames(self, batch: Sequence[FrameParts]) -> list[FrameSolution]:
        """For each target: its frame and arguments, jointly with its latent arcs if it has any."""
        raise NotImplementedError

    def arcs(self, batch: Sequence[ArcParts]) -> list[ArcSolution]:
        raise NotImplementedError


class TreeDecoder(Registrable):
    """Finds the best trees: the config's `model.tree_decoder`."""

    default_implementation = "cky"

    def trees(self, batch: Sequence[TreeParts]) -> list[TreeSolution]:
        raise NotImplementedError
