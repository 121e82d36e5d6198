"""The decoders' base classes. Each call takes a batch, and answers in its order."""

from collections.abc import Collection, Sequence
from pathlib import Path

from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError

from semparse_models.structures.parts import (
    CONSTRAINTS,
    ArcParts,
    ArcSolution,
    FrameParts,
    FrameSolution,
    TreeParts,
    TreeSolution,
)


class Decoder(Registrable):
    """Finds the best frame parses and DM graphs: the config's `model.decoder`.

    `constraints` may name those in `honours`. They reach `frames` as each problem's `rules`.
    """

    default_implementation = "dp"
    honours: Collection[str] = ()
    constraints: Collection[str] = ()

    def __init__(self, constraints: list[str] | None = None) -> None:
        self.constraints = tuple(constraints or ())
        for name in self.constraints:
            if name not in CONSTRAINTS:
                known = ", ".join(CONSTRAINTS)
                raise ConfigurationError(f"{name!r} is no constraint; choose among {known}")
            if name not in self.honours:
                raise ConfigurationError(
                    f"this decoder cannot honour the constraint {name}; "
                    "set model.decoder.type to ad3"
                )

    def frames(self, batch: Sequence[FrameParts]) -> list[FrameSolution]:
        """For each target: its frame and arguments, jointly with its latent arcs if it has any."""
        raise NotImplementedError

    def arcs(self, batch: Sequence[ArcParts]) -> list[ArcSolution]:
        raise NotImplementedError


class TreeDecoder(Registrable):
    """Finds the best trees: the config's `model.tree_decoder`."""

    default_implementation = "cky"
    #: Whether a problem's `span_scores` may be a torch tensor, left on the model's device.
    takes_tensors = False
    #: Whether it depends on one task's labels, as a decoder with a grammar does.
    serves_one_task = False

    def prepare(self, labels: Sequence[str], folder: Path | None) -> None:
        """Takes a task's span labels, and the folder of `save_files` if an archive is loading."""

    def save_files(self, folder: Path) -> None:
        """Writes any files that the decoder needs into the archive's folder."""

    def trees(self, batch: Sequence[TreeParts]) -> list[TreeSolution]:
        raise NotImplementedError
