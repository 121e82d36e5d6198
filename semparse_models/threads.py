"""Runs work in parallel with plain threads, since the kernels release the GIL.

No thread outlives its call, so a process can be forked after it has decoded. No kernel may use
numba's `parallel=True`, whose OpenMP threads would stay alive.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

import numba

Item = TypeVar("Item")
Answer = TypeVar("Answer")

#: The cores that this process may run on, or `NUMBA_NUM_THREADS` if that is set.
_AVAILABLE: int = numba.config.NUMBA_NUM_THREADS
_LIMIT = ContextVar("cores", default=_AVAILABLE)


def core_count() -> int:
    return _LIMIT.get()


def limit_cores(count: int) -> None:
    """Limits the cores that `parallel_map` uses from now on, when this thread calls it."""
    _LIMIT.set(min(count, _AVAILABLE))


def parallel_map(work: Callable[[Item], Answer], items: Sequence[Item]) -> Iterator[Answer]:
    """Maps `work` over the items in threads, and yields the answers in order."""
    if min(len(items), core_count()) < 2:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(core_count())
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
