"""Spares Python's garbage collector the objects that last as long as the process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def making_lasting_objects() -> Iterator[None]:
    """Nothing is collected meanwhile, and what exists at the end is never looked at again.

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
