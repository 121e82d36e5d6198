"""The subproblem of a factor that is known only by its best assignments (Martins et al., 2015).

The answer is a mixture of a few assignments, the active set. It is kept from call to call, since
it changes little.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles, Indices

_DOUBLES, _INTEGERS = types.CPointer(types.float64), types.CPointer(types.int64)
#: The signature of an oracle, for `numba.cfunc`: `count = oracle(scores, size, data, on, added)`.
#: It finds the factor's best assignment for the `size` scores, lists the `count` variables that are
#: on in `on`, and puts any score that the factor adds for that assignment in `added[0]`.
ORACLE = types.int64(_DOUBLES, types.int64, _DOUBLES, _INTEGERS, _DOUBLES)

CAPACITY = 48
_MAX_STEPS = 20
_TOLERANCE = 1e-9
# Keeps the system solvable when one assignment is an affine mixture of the others.
_RIDGE = 1e-9


@intrinsic
def _call(context: Any, address: Any, *arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        from llvmlite import ir

        integer = context.get_value_type(types.int64)
        function = ir.FunctionType(integer, [integer] * 5)
        pointer = builder.inttoptr(values[0], function.as_pointer())
        return builder.call(pointer, [builder.extract_value(values[1], i) for i in range(5)])

    return types.int64(types.int64, types.UniTuple(types.int64, 5)), generate


class Generic(NamedTuple):
    """One factor's oracle and active set. The row after the last active one is scratch."""

    oracle: int
    data: Doubles
    active: Indices  # (1,): how many assignments are active
    on: Indices  # (CAPACITY + 1, variables): each lists its first `sizes` entries
    sizes: Indices  # (CAPACITY + 1,)
    own_scores: Doubles  # (CAPACITY + 1,)
    shares: Doubles  # (CAPACITY + 1,)
    overlaps: Doubles  # (CAPACITY + 1, CAPACITY + 1): how many variables two have in common


@cached(njit)
def generic(oracle: int, data: Doubles, size: int) -> Generic:
    rows = CAPACITY + 1
    return Generic(
        oracle,
        data,
        np.zeros(1, np.int64),
        np.empty((rows, size), np.int64),
        np.zeros(rows, np.int64),
        np.zeros(rows),
        np.zeros(rows),
        np.empty((rows, rows)),
    )


@cached(njit)
def _sum(factor: Generic, row: int, values: Doubles) -> float:
    total = 0.0
    for index in range(factor.sizes[row]):
        total += values[factor.on[row, index]]
    return total


@cached(njit)
def ask(factor: Generic, scores: Doubles) -> tuple[float, float]:
    """Asks the oracle for the best assignment, which goes into the scratch row.

    Returns the assignment's total of `scores`, and the score that the factor itself adds for it.
    """
    row = factor.active[0]
    factor.own_scores[row] = 0.0
    factor.sizes[row] = _call(
        factor.oracle,
        np.int64(scores.ctypes.data),
        np.int64(factor.on.shape[1]),
        np.int64(factor.data.ctypes.data),
        np.int64(factor.on[row].ctypes.data),
        np.int64(factor.own_scores[row:].ctypes.data),
    )
    return _sum(factor, row, scores), factor.own_scores[row]


@cached(njit)
def _add_to_active_set(factor: Generic, scratch: Doubles) -> None:
    new = factor.active[0]
    scratch[:] = 0.0
    for index in range(factor.sizes[new]):
        scratch[factor.on[new, index]] = 1.0
    for row in range(new + 1):
        factor.overlaps[row, new] = factor.overlaps[new, row] = _sum(factor, row, scratch)
    factor.shares[new] = 0.0 if new else 1.0
    factor.active[0] += 1


@cached(njit)
def _remove_from_active_set(factor: Generic, row: int) -> None:
    last = factor.active[0] = factor.active[0] - 1
    for index in range(factor.sizes[last]):
        factor.on[row, index] = factor.on[last, index]
    factor.sizes[row], factor.shares[row] = factor.sizes[last], factor.shares[last]
    factor.own_scores[row] = factor.own_scores[last]
    for other in range(last):
        overlap = factor.overlaps[last, last if other == row else other]
        factor.overlaps[row, other] = factor.overlaps[other, row] = overlap


@cached(njit)
def _best_shares(factor: Generic, targets: Doubles, step: float) -> Doubles:
    """The best shares that add up to 1, negative ones allowed, by Gaussian elimination."""
    count, overlaps = factor.active[0] - 1, factor.overlaps
    # The unknowns are the shares of all but the last assignment, from which they are measured.
    base = _sum(factor, count, targets) + factor.own_scores[count] / step
    matrix, shares = np.empty((count, count)), np.empty(count + 1)
    for row in range(count):
        shift = overlaps[count, count] - overlaps[row, count]
        shares[row] = _sum(factor, row, targets) + factor.own_scores[row] / step - base + shift
        for column in range(count):
            matrix[row, column] = overlaps[row, column] - overlaps[count, column] + shift
        matrix[row, row] += _RIDGE
    for pivot in range(count):
        for row in range(pivot + 1, count):
            ratio = matrix[row, pivot] / matrix[pivot, pivot]
            shares[row] -= ratio * shares[pivot]
            for column in range(pivot, count):
                matrix[row, column] -= ratio * matrix[pivot, column]
    shares[count] = 1.0
    for row in range(count - 1, -1, -1):
        for column in range(row + 1, count):
            shares[row] -= matrix[row, column] * shares[column]
        shares[row] /= matrix[row, row]
        shares[count] -= shares[row]
    return shares


@cached(njit)
def _improve(factor: Generic, targets: Doubles, step: float) -> None:
    """Moves to the best mixture of the active assignments, dropping any whose share hits zero."""
    while True:
        wanted = _best_shares(factor, targets, step)
        reach, blocker = 1.0, -1
        for row, share in enumerate(wanted):
            limit = factor.shares[row] / (factor.shares[row] - share) if share < 0 else np.inf
            if limit <= reach:
                reach, blocker = limit, row
        for row, share in enumerate(wanted):
            factor.shares[row] = max(factor.shares[row] + reach * (share - factor.shares[row]), 0.0)
        if blocker < 0:
            return
        _remove_from_active_set(factor, blocker)


@cached(njit)
def project_generic(factor: Generic, values: Doubles, step: float) -> None:
    """Replaces `values` by the mixture `z` that minimises `½‖z − values‖² − own score / step`."""
    targets, slopes = values.copy(), np.empty(len(values))
    values[:] = 0.0
    for attempt in range(_MAX_STEPS + 1):
        if factor.active[0]:
            _improve(factor, targets, step)
            values[:] = 0.0
            for row in range(factor.active[0]):
                for index in range(factor.sizes[row]):
                    values[factor.on[row, index]] += factor.shares[row]
        if attempt == _MAX_STEPS or factor.active[0] == CAPACITY:
            return
        for index in range(len(values)):
            slopes[index] = step * (targets[index] - values[index])
        total, factor_score = ask(factor, slopes)
        if factor.active[0]:
            current = _sum(factor, 0, slopes) + factor.own_scores[0]
            if total + factor_score <= current + _TOLERANCE * (10 * step + abs(current)):
                return
        _add_to_active_set(factor, slopes)
