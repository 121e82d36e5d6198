"""Products with a fixed matrix in 8-bit integers, which a CPU does several times as fast as floats.

Each row of the matrix and of the inputs is rounded on a scale of its own, and the sums are exact,
so a row's product is the same to the last bit in any batch.

A transformer's states have a few *outliers*: columns that are so large that they would leave the
others no precision. So both sides are first rotated by one Hadamard matrix, which spreads an
outlier over 64 columns and leaves the product as it is (Ashkboos et al., 2024).

The operator is oneDNN's, which torch does not document. docs/speed.md compares the alternatives.
"""

from functools import cache
from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor

from semparse_models.kernel_cache import cached

#: Values are rounded to integers from -127 to 127. Inputs are made unsigned by adding 128.
_MAX_LEVEL = 127
_ZERO_POINT = 128
#: The scale of a row of zeros.
_MIN_SCALE = 1e-30
_WITHOUT_SIGN_BIT = 0x7FFFFFFF
#: A rotation mixes four columns at a time, three times over, and makes a row 8 times as long.
_RADIX, _GAIN = 4, 8
#: oneDNN compiles and keeps a kernel for each shape, so it sees only these few numbers of rows.
_ROW_STEP, _MAX_ROWS = 32, 512


@cache
def has_int8(device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))


@cached(njit, nogil=True)
def _largest_magnitude(values: np.ndarray) -> float:
    """The same as `abs(values).max()`.

    Numba vectorises a maximum of integers, but not one of floats. So this compares the floats' bits
    as integers, which are in the same order once the sign is removed.
    """
    bits, largest = values.view(np.int32), np.int32(0)
    for index in range(len(bits)):
        largest = max(largest, np.int32(bits[index] & _WITHOUT_SIGN_BIT))
    return float(np.int32(largest).view(np.float32))


@cached(njit, nogil=True)
def _mix_quarters(values: np.ndarray, mixed: np.ndarray) -> None:
    """One stage of a fast Walsh-Hadamard transform, in the form whose stages are all alike."""
    size = len(values) // _RADIX
    first, second, third, fourth = values, values[size:], values[2 * size :], values[3 * size :]
    for index in range(size):
        a, b, c, d = first[index], second[index], third[index], fourth[index]
        mixed[_RADIX * index] = (a + b) + (c + d)
        mixed[_RADIX * index + 1] = (a - b) + (c - d)
        mixed[_RADIX * index + 2] = (a + b) - (c + d)
        mixed[_RADIX * index + 3] = (a - b) - (c - d)


@cached(njit, nogil=True)
def _rotate_and_round(
    rows: np.ndarray, centre: np.ndarray, max_level: int, rounded: np.ndarray
) -> np.ndarray:
    """Fills the first rows of `rounded`, which may also be wider, and returns each row's scale."""
    scales = np.empty(len(rows), np.float32)
    padded = np.zeros(rounded.shape[1], np.float32)
    values, spare = np.empty_like(padded), np.empty_like(padded)
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            padded[column] = rows[row, column] - centre[column]
        _mix_quarters(padded, values)
        _mix_quarters(values, spare)
        _mix_quarters(spare, values)
        scale = _largest_magnitude(values) / max_level + _MIN_SCALE
        factor, shift = np.float32(1 / scale), np.float32(_ZERO_POINT + 0.5)
        for column in range(len(values)):
            rounded[row, column] = np.int32(values[column] * factor + shift)
        scales[row] = scale / _GAIN
    return scales


@cached(njit, nogil=True)
def _scale_and_add(sums: np.ndarray, scales: np.ndarray, bias: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(out)):
        for column in range(len(bias)):
            out[row, column] = sums[row, column] * scales[row] + bias[column]


class _PackedMatrix:
    """Integers of shape (outputs, inputs) with a scale for each row, laid out for oneDNN."""

    def __init__(self, levels: Tensor, scales: Tensor) -> None:
        self._packed, self._scales = torch.ops.onednn.qlinear_prepack(levels, None), scales
        self._zero_points = torch.zeros(len(levels), dtype=torch.long)

    def project(self, rounded: Tensor) -> Tensor:
        """oneDNN takes one scale for all the inputs, so the caller applies each row's own."""
        sums: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            qx=rounded,
            x_scale=1.0,
            x_zero_point=_ZERO_POINT,
            qw=self._packed,
            w_scale=self._scales,
            w_zero_point=self._zero_points,
            bias=None,
            output_scale=1.0,
            output_zero_point=0,
            output_dtype=torch.float32,
            post_op_name="none",
            post_op_args=[],
            post_op_algorithm="",
        )
        return sums


@cache
def _max_weight_level() -> int:
    """Without VNNI, pairs of products are added in 16 bits, which only 7-bit weights fit."""
    size = 64
    largest = _PackedMatrix(
        torch.full((size, size), _MAX_LEVEL, dtype=torch.int8), torch.ones(size)
    )
    sums = largest.project(torch.full((size, size), _ZERO_POINT + _MAX_LEVEL, dtype=torch.uint8))
    return _MAX_LEVEL if (sums == size * _MAX_LEVEL**2).all() else _MAX_LEVEL // 2


def _round_up(count: int, step: int) -> int:
    return count + -count % step


def _as_array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().contiguous().numpy()


class Int8Matrix:
    """A copy of a matrix of shape (outputs, inputs), for products that need no gradient.

    `centre` is a typical input. Its product is kept in floats, and only an input's difference from
    it is rounded.
    """

    def __init__(self, matrix: Tensor, centre: Tensor | None = None) -> None:
        origin = np.zeros(matrix.shape[1], np.float32)
        self._centre = origin if centre is None else _as_array(centre)
        self._product_of_centre = _as_array(matrix.detach() @ torch.from_numpy(self._centre))
        self._width = _round_up(matrix.shape[1], _RADIX)
        rounded = np.empty((len(matrix), self._width), np.uint8)
        scales = _rotate_and_round(_as_array(matrix), origin, _max_weight_level(), rounded)
        levels = (rounded - _ZERO_POINT).view(np.int8)
        self._packed = _PackedMatrix(torch.from_numpy(levels), torch.from_numpy(scales))

    def project(self, inputs: Tensor, bias: Tensor | None = None) -> Tensor:
        """About `inputs @ matrix.T + bias`, from (..., inputs) to (..., outputs)."""
        rows = _as_array(inputs).reshape(-1, inputs.shape[-1])
        added = self._product_of_centre + (0 if bias is None else _as_array(bias))
        outputs = torch.empty(*inputs.shape[:-1], len(added))
        output_rows = outputs.numpy().reshape(-1, len(added))
        for start in range(0, len(rows), _MAX_ROWS):
            chunk = slice(start, start + _MAX_ROWS)
            rounded = np.empty((_round_up(len(rows[chunk]), _ROW_STEP), self._width), np.uint8)
            scales = _rotate_and_round(rows[chunk], self._centre, _MAX_LEVEL, rounded)
            sums = self._packed.project(torch.from_numpy(rounded))
            _scale_and_add(sums.numpy(), scales, added, output_rows[chunk])
        return outputs


class _Projection(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, matrix: Int8Matrix, transpose: Int8Matrix) -> Tensor:
        context.transpose = transpose
        return matrix.project(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.transpose.project(gradient), None, None


class FrozenInt8Matrix:
    """A matrix of shape (outputs, inputs) that does not learn. Gradients still pass through it."""

    def __init__(self, matrix: Tensor) -> None:
        self._matrix, self._transpose = Int8Matrix(matrix), Int8Matrix(matrix.T)

    def project(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = _Projection.apply(inputs, self._matrix, self._transpose)
        return outputs
