"""The exact dynamic program for frames and arcs."""

from collections.abc import Sequence

from allennlp.common.checks import ConfigurationError
from overrides import overrides

from semparse_models.decoders.decoder import Decoder
from semparse_models.inference.arcs import decode_arcs
from semparse_models.inference.joint import decode_frames
from semparse_models.structures.parts import ArcParts, ArcSolution, FrameParts, FrameSolution


@Decoder.register("dp")
class DynamicProgramDecoder(Decoder):
    """Exact, unless more than `max_tracked_labels` deterministic labels conflict at one target.

    Each tracked label doubles the work of the targets that need it.
    """

    def __init__(self, max_tracked_labels: int = 4, constraints: list[str] | None = None) -> None:
        super().__init__(constraints)
        if not 0 <= max_tracked_labels <= 12:
            raise ConfigurationError(
                f"max_tracked_labels is from 0 to 12, not {max_tracked_labels}"
            )
        self._max_tracked_labels = max_tracked_labels

    @overrides
    def frames(self, batch: Sequence[FrameParts]) -> list[FrameSolution]:
        return decode_frames(batch, self._max_tracked_labels)

    @overrides
    def arcs(self, batch: Sequence[ArcParts]) -> list[ArcSolution]:
        return decode_arcs(batch)
