"""A cache of compiled kernels that follows all their source.

numba keys its cache by a kernel's own file, and so misses a change to a function or a constant that
the kernel takes from another file.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.extending import is_jitted

#: The files from which a kernel may take functions and constants.
_SHARED_SOURCES = ("inference/**/*.py", "grammar/**/*.py", "structures/parts.py", "lanes.py")


@cache
def _source_digest() -> str:
    package = Path(__file__).parent
    paths = sorted(path for pattern in _SHARED_SOURCES for path in package.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


@cache
def _delete_stale_kernels(folder: str) -> None:
    for path in Path(folder).glob("*.nb[ci]"):
        if _source_digest() not in path.name:
            with suppress(OSError):
                path.unlink()


def cached(compiler: Any, *arguments: Any, **options: Any) -> Callable[[Any], Any]:
    """In place of numba's `cache=True`, as in `@cached(njit, nogil=True)`."""

    def decorate(function: Any) -> Any:
        function.__qualname__ += f"_{_source_digest()}"  # numba names the cache's files by it.
        try:
            kernel = compiler(*arguments, cache=True, **options)(function)
        except RuntimeError:  # No folder can be written, so each process compiles for itself.
            return compiler(*arguments, **options)(function)
        if is_jitted(kernel):
            _delete_stale_kernels(kernel.stats.cache_path)
        return kernel

    return decorate


def is_compiled(kernel: Any) -> bool:
    """In this process, or in an earlier one, which left an index in the cache."""
    folder, index = kernel.stats.cache_path, f"*.{kernel.__qualname__}-*.nbi"
    return bool(kernel.signatures) or (folder is not None and any(Path(folder).glob(index)))
