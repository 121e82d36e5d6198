"""The factors that have closed forms: for each, a projection and a best assignment.

A factor's values are `values[:size]`, with negated variables already flipped. Its output, if it
has one, comes last.
"""

from enum import IntEnum

import numpy as np
from numba import njit

from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles


class Kind(IntEnum):
    XOR = 0  #: Exactly one is on.
    AT_MOST_ONE = 1
    OR = 2  #: One or more are on.
    XOR_WITH_OUTPUT = 3  #: At most one input is on, and the output says whether one is.
    OR_WITH_OUTPUT = 4  #: The output says whether any input is on.
    PAIR = 5  #: Two free variables, with a score for both being on.
    GENERIC = 6  #: Whatever an oracle allows.


@cached(njit, inline="always")
def _clip(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@cached(njit, inline="always")
def _onto_simplex(values: Doubles, size: int) -> None:
    """Michelot's method: the threshold rises until it has shed every value that is below it."""
    top = values[0]
    for index in range(1, size):
        top = max(top, values[index])
    threshold, kept = top - 1.0, size + 1
    while True:
        total, count = 0.0, 0
        for index in range(size):
            if values[index] > threshold:
                total += values[index]
                count += 1
        if count >= kept or count == 0:
            break
        threshold, kept = (total - 1.0) / count, count
        if count == 1:
            break
    for index in range(size):
        values[index] = max(values[index] - threshold, 0.0)


@cached(njit, inline="always")
def _level(values: Doubles, last: int) -> float:
    """The output's value in the projection onto the cone where no input is above it."""
    level, kept = values[last], last + 1
    while True:
        total, count = values[last], 0
        for index in range(last):
            if values[index] > level:
                total += values[index]
                count += 1
        if count >= kept or count == 0:
            return level
        level, kept = total / (count + 1), count


@cached(njit, inline="always")
def project_pair(first: float, second: float, score: float) -> tuple[float, float]:
    flipped = score < 0
    if flipped:
        first, second, score = first + score, 1.0 - second, -score
    if first > second + score:
        second += score
    elif second > first + score:
        first += score
    else:
        first = second = (first + second + score) / 2
    return _clip(first), 1.0 - _clip(second) if flipped else _clip(second)


@cached(njit, inline="always")
def project(kind: int, values: Doubles, size: int) -> None:
    """Moves the values to the nearest point in the convex hull of what a logic factor allows.

    Each kind of factor first tries a larger set with a cheaper projection. If that lands outside
    the hull, the answer lies on the constraint that was dropped, which is a simplex.
    """
    last, total = size - 1, 0.0
    if kind == Kind.AT_MOST_ONE or kind == Kind.OR:
        for index in range(size):
            total += max(values[index], 0.0)
        if total <= 1 if kind == Kind.AT_MOST_ONE else total >= 1:
            for index in range(size):
                values[index] = _clip(values[index])
            return
    elif kind == Kind.OR_WITH_OUTPUT:
        output = _clip(_level(values, last))
        for index in range(last):
            total += min(max(values[index], 0.0), output)
        if total >= output:
            for index in range(last):
                values[index] = min(max(values[index], 0.0), output)
            values[last] = output
            return
    has_output = kind >= Kind.XOR_WITH_OUTPUT
    if has_output:
        values[last] = 1.0 - values[last]
    _onto_simplex(values, size)
    if has_output:
        values[last] = 1.0 - values[last]


@cached(njit, inline="always")
def best_value(kind: int, scores: Doubles, size: int, pair_score: float) -> float:
    """The score of the best assignment that the factor allows."""
    if kind == Kind.PAIR:
        return max(0.0, scores[0], scores[1], scores[0] + scores[1] + pair_score)
    has_output = kind >= Kind.XOR_WITH_OUTPUT
    top, gains = -np.inf, 0.0
    for index in range(size - has_output):
        top = max(top, scores[index])
        gains += max(scores[index], 0.0)
    if kind == Kind.OR or kind == Kind.OR_WITH_OUTPUT:
        top = gains + min(top, 0.0)
    if has_output:
        return max(0.0, top + scores[size - 1])
    return max(0.0, top) if kind == Kind.AT_MOST_ONE else top
