"""Lays a batch of arrays end to end, so that one call of a kernel can share them among cores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import DTypeLike, NDArray

from semparse_models.structures.parts import Indices, check_scores


class Packed(NamedTuple):
    values: NDArray[Any]
    offsets: Indices

    def at(self, index: int) -> NDArray[Any]:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def split(self) -> list[NDArray[Any]]:
        return np.split(self.values, self.offsets[1:-1])


def _offsets(sizes: Sequence[int]) -> Indices:
    return np.cumsum([0, *sizes], dtype=np.int64)


def pack(arrays: Sequence[NDArray[Any]], dtype: DTypeLike) -> Packed:
    values = np.concatenate([array.ravel() for array in arrays], dtype=dtype)
    return Packed(values, _offsets([array.size for array in arrays]))


def pack_scores(arrays: Sequence[NDArray[Any]]) -> Packed:
    packed = pack(arrays, np.float32)
    check_scores(packed.values)
    return packed


def blank(sizes: Sequence[int]) -> Packed:
    """Room for a kernel's answers, filled with -1."""
    return Packed(np.full(sum(sizes), -1, np.int64), _offsets(sizes))


@njit(cache=True, inline="always")
def item(packed: Packed, index: int) -> NDArray[Any]:
    return packed.values[packed.offsets[index] : packed.offsets[index + 1]]
