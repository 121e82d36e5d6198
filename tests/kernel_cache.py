"""Keeps tests from running kernels that were compiled from other source.

numba caches a kernel by the date of its own file alone, and so misses a change to a function that
it calls or a constant that it uses from another file.
"""

import hashlib
import os
import shutil
from pathlib import Path

#: The kernels, and all that they may call or take constants from.
_SOURCES = [
    "inference/**/*.py",
    "grammar/**/*.py",
    "modules/encoders/int8.py",
    "text/tagger.py",
    "structures/parts.py",
]


def kernel_sources(root):
    return sorted(path for pattern in _SOURCES for path in root.glob(f"semparse_models/{pattern}"))


def cache_folder(root):
    sources = b"".join(path.read_bytes() for path in kernel_sources(root))
    return root / ".numba_cache" / hashlib.sha256(sources).hexdigest()[:16]


def use_cache_for_this_source(root):
    """It must run before numba is imported. The caches of other source are deleted."""
    folder = cache_folder(Path(root))
    for other in folder.parent.glob("*"):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
    os.environ["NUMBA_CACHE_DIR"] = str(folder)
