"""Whether a frame and its arguments are right, and how well confidences predict that."""

from collections.abc import Sequence

import numpy as np

from semparse_models.structures import Frame
from semparse_models.structures.parts import Indices

_BINS = 10


def correctness(gold: Frame, found: Frame) -> list[bool]:
    """Whether the frame is right, and then whether each argument is.

    An argument can be right only under the right frame.
    """
    same = gold.name == found.name
    return [same, *(same and argument in gold.arguments for argument in found.arguments)]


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
