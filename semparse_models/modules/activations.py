"""Activation functions that are compiled for parsing on a CPU, where torch's are slow."""

import numpy as np
import torch
from numba import njit
from torch import Tensor
from torch.nn import functional

from semparse_models.kernel_cache import cached

#: erfc(x) is within 3e-7 of this polynomial to the power -16 (Abramowitz and Stegun, 7.1.28).
_ERFC = np.array(
    [0.0000430638, 0.0002765672, 0.0001520143, 0.0092705272, 0.0422820123, 0.0705230784, 1.0],
    np.float32,
)
#: Past this, erfc is 0 to the precision of floats, and the power would soon overflow.
_MAX_ERFC_ARGUMENT = np.float32(6)


@cached(njit, nogil=True, error_model="numpy")
def _gelu(values: np.ndarray) -> None:
    for index in range(len(values)):
        value, size = values[index], abs(values[index])
        argument, power = min(size * np.float32(0.5**0.5), _MAX_ERFC_ARGUMENT), np.float32(0)
        for coefficient in _ERFC:
            power = power * argument + coefficient
        for _ in range(4):
            power *= power
        values[index] = np.float32(0.5) * (value + size - size / power)


def gelu(values: Tensor) -> Tensor:
    """It may overwrite its argument."""
    if torch.is_grad_enabled() or not (values.is_cpu and values.dtype == torch.float32):
        return functional.gelu(values)
    values = values.contiguous()
    _gelu(values.numpy().reshape(-1))
    return values
