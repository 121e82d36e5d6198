"""Lays a batch of arrays end to end, so that a kernel can solve many problems in one call."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from more_itertools import consume
from numba import njit
from numpy.typing import DTypeLike, NDArray

from semparse_models.inference import interpreting
from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Indices, check_scores
from semparse_models.threads import core_count, parallel_map

#: Starting a thread takes about as long as a kernel takes over this many scores.
_SCORES_PER_THREAD = 20_000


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


def solve_on_all_cores(kernel: Callable[..., None], count: int, *arguments: Any) -> None:
    """Deals `count` problems out to threads, each of which calls `kernel(indices, *arguments)`.

    The kernel must be `nogil`, and write each problem's answer into that problem's own place.
    """
    size = sum(argument.values.size for argument in arguments if isinstance(argument, Packed))
    threads = min(core_count(), count, 1 + size // _SCORES_PER_THREAD)
    shares = [np.arange(first, count, threads, dtype=np.int64) for first in range(threads)]
    consume(parallel_map(lambda share: interpreting.run(kernel, size, share, *arguments), shares))


@cached(njit, inline="always")
def item(packed: Packed, index: int) -> NDArray[Any]:
    return packed.values[packed.offsets[index] : packed.offsets[index + 1]]
