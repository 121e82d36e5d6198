"""Keeps the garbage collector from scanning objects that last as long as the process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def gc_paused() -> Iterator[None]:
    """Disables the collector during the block, and then freezes every object that exists.

    Each full collection would otherwise spend half a second on the libraries' objects. This is
    only for a process of our own, since it changes the collector for all code.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()
