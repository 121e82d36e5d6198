"""Products with a fixed matrix in 8-bit integers, which a CPU multiplies twice as fast as floats.

Each row of the matrix and of the inputs is rounded on a scale of its own. A transformer's states
have a few *outliers*: columns that are so large that they would leave the others no precision.
Those are multiplied as floats (Dettmers et al., 2022).
"""

from functools import cache
from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor

from semparse_models.kernel_cache import cached

#: Inputs are rounded to integers from -127 to 127, and made unsigned by adding `_ZERO_POINT`.
_MAX_INPUT = 127
_ZERO_POINT = 128
#: AVX2 adds pairs of products in 16 bits, which would overflow if the weights used all 8 bits too.
_MAX_WEIGHT = 63
#: The scale of a row of zeros.
_MIN_SCALE = 1e-30
_OUTLIERS = 16
_WITHOUT_SIGN_BIT = 0x7FFFFFFF


@cache
def has_int8(device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))


@cached(njit)
def _largest_magnitude(values: np.ndarray) -> float:
    """The same as `abs(values).max()`.

    Numba vectorises a maximum of integers, but not one of floats. So this compares the floats' bits
    as integers, which are in the same order once the sign is removed.
    """
    bits, largest = values.view(np.int32), np.int32(0)
    for index in range(len(bits)):
        largest = max(largest, np.int32(bits[index] & _WITHOUT_SIGN_BIT))
    return float(np.int32(largest).view(np.float32))


@cached(njit)
def _round_rows(inputs: np.ndarray, is_rounded: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rounded rows, and the scale of each. A column becomes zero where `is_rounded` is 0."""
    rounded = np.empty(inputs.shape, np.uint8)
    scales = np.empty((len(inputs), 1), np.float32)
    values = np.empty(inputs.shape[1], np.float32)
    for row in range(len(inputs)):
        for column in range(len(values)):
            values[column] = inputs[row, column] * is_rounded[column]
        scales[row, 0] = _largest_magnitude(values) / _MAX_INPUT + _MIN_SCALE
        factor, shift = np.float32(1 / scales[row, 0]), np.float32(_ZERO_POINT + 0.5)
        for column in range(len(values)):
            rounded[row, column] = np.int32(values[column] * factor + shift)
    return rounded, scales


class _RoundedMatrix:
    """A matrix of shape (outputs, inputs), rounded and laid out for oneDNN."""

    def __init__(self, matrix: Tensor) -> None:
        self._scales = matrix.abs().amax(dim=1) / _MAX_WEIGHT + _MIN_SCALE
        rounded = (matrix / self._scales[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self._zero_points = torch.zeros(len(matrix), dtype=torch.long)

    def project(self, inputs: Tensor, without_columns: Tensor | None = None) -> Tensor:
        """From (rows, inputs) to (rows, outputs)."""
        is_rounded = torch.ones(inputs.shape[1])
        if without_columns is not None:
            is_rounded[without_columns] = 0
        rounded, scales = _round_rows(inputs.detach().contiguous().numpy(), is_rounded.numpy())
        # oneDNN takes one scale for all the inputs, so each row's own is applied afterwards.
        outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
            qx=torch.from_numpy(rounded),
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
        return outputs.mul_(torch.from_numpy(scales))


class _Projection(torch.autograd.Function):
    """The product and its gradient. Only `inputs` has one, since the matrix does not learn."""

    @staticmethod
    def forward(
        context: Any,
        inputs: Tensor,
        matrix: Tensor,
        rounded: _RoundedMatrix,
        rounded_transpose: _RoundedMatrix,
    ) -> Tensor:
        context.rounded_transpose = rounded_transpose
        sizes = inputs.abs().amax(dim=0)
        outliers = sizes.topk(min(_OUTLIERS, len(sizes))).indices
        outputs = rounded.project(inputs, without_columns=outliers)
        return outputs.addmm_(inputs[:, outliers], matrix[:, outliers].T)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        """A gradient is precise enough with all of its columns rounded."""
        return context.rounded_transpose.project(gradient), None, None, None


class Int8Matrix:
    """A matrix of shape (outputs, inputs) that does not learn. Gradients still pass through it."""

    def __init__(self, matrix: Tensor) -> None:
        self._floats = matrix.detach()
        self._rounded = _RoundedMatrix(self._floats)
        self._rounded_transpose = _RoundedMatrix(self._floats.T)

    def project(self, inputs: Tensor) -> Tensor:
        """About `inputs @ matrix.T`, from (rows, inputs) to (rows, outputs)."""
        outputs: Tensor = _Projection.apply(
            inputs, self._floats, self._rounded, self._rounded_transpose
        )
        return outputs
