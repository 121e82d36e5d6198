"""How well confidences predict what is right."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from semparse_models.structures import Frame
from semparse_models.structures.parts import Indices

_BINS = 10


def _bins(confidences: Sequence[float]) -> Indices:
    return np.minimum(np.multiply(confidences, _BINS).astype(int), _BINS - 1)


def reliability(confidences: Sequence[float], right: Sequence[bool]) -> list[dict[str, float]]:
    """The count, mean confidence and accuracy of each tenth of the range that is not empty."""
    bins = _bins(confidences)
    sums = (np.bincount(bins, weights).tolist() for weights in (None, confidences, right))
    return [
        {"count": count, "confidence": confidence / count, "accuracy": hits / count}
        for count, confidence, hits in zip(*sums, strict=True)
        if count
    ]


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The mean gap between confidence and accuracy, within each tenth of the range."""
    bins = _bins(confidences)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(bins))


def calibration_error_of_counts(outcomes: Counter[tuple[float, bool]]) -> float:
    """`outcomes` counts pairs of a confidence and whether its answer was right."""
    return calibration_error(*zip(*outcomes.elements(), strict=True))


class CalibrationMetric:
    """The calibration error over frames and their arguments, and over the arguments alone."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        # Each counts pairs of a confidence and whether its frame or argument was right.
        self._frames = Counter[tuple[float, bool]]()
        self._arguments = Counter[tuple[float, bool]]()

    def add(self, frames: Iterable[Frame], correctness: Iterable[Sequence[bool]]) -> None:
        """`correctness` says for each frame whether it is right, and then each argument."""
        for frame, (is_right, *arguments_right) in zip(frames, correctness, strict=True):
            self._frames[frame.confidence or 0.0, is_right] += 1
            confidences = (confidence or 0.0 for _, confidence in frame.rated_arguments())
            self._arguments.update(zip(confidences, arguments_right, strict=True))

    def results(self) -> dict[str, float]:
        outcomes = {"": self._frames + self._arguments, "argument_": self._arguments}
        return {
            f"{self._prefix}{kind}calibration_error": calibration_error_of_counts(pairs)
            for kind, pairs in outcomes.items()
            if pairs
        }
