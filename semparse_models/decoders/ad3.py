"""The paper's decoder: AD³ on a linear-programming relaxation."""

from collections.abc import Sequence

from allennlp.common.checks import ConfigurationError
from overrides import overrides

from semparse_models.decoders.decoder import Decoder
from semparse_models.inference.ad3 import Settings
from semparse_models.inference.relaxation import relax_arcs, relax_frames
from semparse_models.structures.parts import (
    CONSTRAINTS,
    ArcParts,
    ArcSolution,
    FrameParts,
    FrameSolution,
)


@Decoder.register("ad3")
class Ad3Decoder(Decoder):
    """A fractional answer is rounded. With `exact`, up to `max_nodes` of search resolve it."""

    honours = CONSTRAINTS

    def __init__(
        self,
        constraints: list[str] | None = None,
        step: float = 0.05,
        adapt: bool = True,
        max_iterations: int = 2000,
        tolerance: float = 1e-4,
        exact: bool = False,
        max_nodes: int = 1000,
        tight: bool = True,
    ) -> None:
        super().__init__(constraints)
        self._tight = tight
        try:
            self._settings = Settings(step, adapt, max_iterations, tolerance, exact, max_nodes)
        except ValueError as error:
            raise ConfigurationError(f"model.decoder: {error}") from None

    @overrides
    def frames(self, batch: Sequence[FrameParts]) -> list[FrameSolution]:
        return relax_frames(batch, self._settings, tight=self._tight)

    @overrides
    def arcs(self, batch: Sequence[ArcParts]) -> list[ArcSolution]:
        return relax_arcs(batch, self._settings)
