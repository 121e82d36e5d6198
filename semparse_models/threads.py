"""Shares work among cores with plain threads, since the kernels release the interpreter's lock.

No thread outlives its call, so a process can be forked after it has decoded. That is not so of the
OpenMP threads behind numba's `parallel=True`, which no kernel may use.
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
    """From now on, the work that the calling thread shares out uses at most this many cores."""
    _LIMIT.set(min(count, _AVAILABLE))


def on_all_cores(work: Callable[[Item], Answer], items: Sequence[Item]) -> Iterator[Answer]:
    """Maps `work` over the items in threads, and yields the answers in order."""
    if min(len(items), core_count()) < 2:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(core_count())
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
