"""Tunes the garbage collector and the allocator, in a process of our own."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
#: glibc's numbers for two options of `mallopt`, and the largest value that it takes for the second.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _MAX_MMAP_THRESHOLD = -1, -3, 2**25


def keep_freed_memory() -> None:
    """glibc would give each batch's arrays back to the system, and the next would fault them in."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, _MAX_MMAP_THRESHOLD)
        mallopt(_M_TRIM_THRESHOLD, 8 * _MAX_MMAP_THRESHOLD)


@contextmanager
def gc_paused() -> Iterator[None]:
    """Disables the collector during the block, and then freezes every object that exists.

    Each full collection would otherwise spend half a second on the libraries' objects. Later
    collections are rarer too, as analyses are many small objects with few cycles. This is only
    for a process of our own, since it changes the collector for all code.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        if was_enabled:
            gc.enable()
