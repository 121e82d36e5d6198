"""Attention within each of a batch's windows, compiled for parsing on a CPU.

At the length of a sentence, torch's kernel spends most of its time on small matrix products. Here
each SIMD lane holds one query. There is no padding, so a window's result is the same to the last
bit in any batch.
"""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from semparse_models import lanes
from semparse_models.lanes import add, at, inlined, kernel, multiply, put, subtract
from semparse_models.structures.parts import Floats, Indices

_LANES = 16
_load, _store, _spread = lanes.accessors(_LANES)
#: So many sums are kept in registers at once.
_SUMS = 4
#: The Taylor series of 2^x, last term first. It is within 2e-7 from -1/2 to 1/2.
_EXP2_SERIES = np.array(
    [math.log(2) ** n / math.factorial(n) for n in range(6, -1, -1)], np.float32
)
#: Adding this to a float, and subtracting it again, rounds the float to a whole number.
_ROUNDER = 1.5 * 2**23
#: A smaller power of 2 would be lost in a sum with 1, and its products could be subnormal.
_MIN_EXPONENT = -60


@inlined
def _exp2(exponents: Any) -> Any:
    exponents = lanes.maximum(exponents, _MIN_EXPONENT)
    whole = subtract(add(exponents, _ROUNDER), _ROUNDER)
    fraction = subtract(exponents, whole)
    series = multiply(fraction, 0)
    for coefficient in _EXP2_SERIES:
        series = add(multiply(series, fraction), coefficient)
    return multiply(series, lanes.power_of_two(whole))


@inlined
def _combine(
    vectors: Floats,
    weights: Floats,
    first: int,
    shape: tuple[int, int],
    steps: tuple[int, int],
    sums: Floats,
) -> None:
    """`sums = matrix @ vectors`, for the matrix of this shape and steps at `first` in `weights`."""
    (rows, columns), (row_step, column_step) = shape, steps
    for row in range(0, rows, _SUMS):
        # Past the last row, that row is summed again.
        r0, r1, r2, r3 = row, min(row + 1, rows - 1), min(row + 2, rows - 1), min(row + 3, rows - 1)
        s0 = s1 = s2 = s3 = _spread(sums, 0)
        for column in range(columns):
            vector, place = _load(vectors, column * _LANES), first + column * column_step
            s0 = add(s0, multiply(vector, at(weights, place + r0 * row_step)))
            s1 = add(s1, multiply(vector, at(weights, place + r1 * row_step)))
            s2 = add(s2, multiply(vector, at(weights, place + r2 * row_step)))
            s3 = add(s3, multiply(vector, at(weights, place + r3 * row_step)))
        _store(sums, r0 * _LANES, s0)
        _store(sums, r1 * _LANES, s1)
        _store(sums, r2 * _LANES, s2)
        _store(sums, r3 * _LANES, s3)


@inlined
def _exponentiate(scores: Floats, keys: int, scale: float) -> Any:
    """Replaces the scores by the numerators of their softmax, and returns its denominators."""
    best, totals = _load(scores, 0), _spread(scores, 0)
    for key in range(keys):
        best = lanes.maximum(best, _load(scores, key * _LANES))
    for key in range(keys):
        numerators = _exp2(multiply(subtract(_load(scores, key * _LANES), best), scale))
        _store(scores, key * _LANES, numerators)
        totals = add(totals, numerators)
    return totals


@kernel
def _attend(
    queries: Floats,
    keys: Floats,
    values: Floats,
    edges: Indices,
    block: Floats,
    scores: Floats,
    results: Floats,
) -> None:
    """`block` has room for a head's queries or results, and `scores` for one score a key."""
    size, head_size = queries.shape[1], len(block)
    scale = math.log2(math.e) / math.sqrt(head_size)
    for window in range(len(edges) - 1):
        start, end = edges[window], edges[window + 1]
        for head in range(0, size, head_size):
            first, length = start * size + head, end - start
            for query in range(start, end, _LANES):
                count, corner = min(_LANES, end - query), query * size + head
                for lane in range(count):
                    for unit in range(head_size):
                        put(block, unit * _LANES + lane, at(queries, corner + lane * size + unit))
                _combine(block, keys, first, (length, head_size), (size, 1), scores)
                totals = _exponentiate(scores, length, scale)
                _combine(scores, values, first, (head_size, length), (1, size), block)
                _store(scores, 0, totals)
                for lane in range(count):
                    share = np.float32(1) / at(scores, lane)
                    for unit in range(head_size):
                        result = at(block, unit * _LANES + lane) * share
                        put(results, corner + lane * size + unit, result)


def attend(queries: Tensor, keys: Tensor, values: Tensor, lengths: Indices, heads: int) -> Tensor:
    """Each tensor is (pieces, size), for windows of these lengths that lie end to end."""
    arrays = (each.contiguous().numpy() for each in (queries, keys, values))
    block = lanes.aligned((queries.shape[1] // heads, _LANES), np.float32, 0)
    scores = lanes.aligned((lengths.max(), _LANES), np.float32)
    results = torch.empty(queries.shape)
    _attend(*arrays, np.cumsum([0, *lengths]), block, scores, results.numpy())
    return results
