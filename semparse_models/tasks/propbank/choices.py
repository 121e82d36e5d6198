"""A chosen roleset or set of arguments, in the form that a calibrator rates."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from semparse_models.modules.calibrator import Calibrator, calibration_features
from semparse_models.structures.parts import Doubles, Floats, FrameParts, FrameSolution

_NO_ARGUMENTS = np.empty((0, 2), np.int64)


class Choice(NamedTuple):
    """A problem with its best solution, and the names of what that chose."""

    parts: FrameParts
    solution: FrameSolution
    chosen: Any


def choice_of_roleset(names: Sequence[str], scores: Floats) -> Choice:
    """As a choice among frames that have no roles, which is the form that a calibrator takes."""
    no_roles, no_scores = np.empty(0, np.int64), np.empty((0, 0), np.float32)
    parts = FrameParts(1, scores, no_roles, _NO_ARGUMENTS, no_scores)
    best = int(scores.argmax())
    return Choice(parts, FrameSolution(best, _NO_ARGUMENTS), names[best])


def confidences_of(calibrator: Calibrator, choices: Sequence[Choice]) -> list[Doubles]:
    parts, solutions, _ = zip(*choices, strict=True)
    return calibrator(parts, solutions)


def calibration_examples(choices: Sequence[Choice], right: Iterable[list[bool]]) -> Iterator[Any]:
    parts, solutions, _ = zip(*choices, strict=True)
    return zip(calibration_features(parts, solutions), right, strict=True)
