"""Caches what was read from many XML files, until one of the files changes."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from semparse_models.files import atomic_write

#: Part of every cache key. Raise it when a change to a reader alters the rows that it yields.
_VERSION = 1
#: Files whose total size is below this are read so quickly that they are not cached.
_MIN_BYTES = 5 * 2**20


def _writable_folder() -> Path | None:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "semparse-models")
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder):
            return folder
    return None


def cached(name: str, files: list[Path], rows: Callable[[], Iterable[Any]]) -> Iterator[Any]:
    """Yields what `rows()` yields, from the cache if none of the files has changed.

    The rows must be JSON values that depend on nothing but the name and the files.
    """
    stats = [(str(path.absolute()), path.stat()) for path in files]
    if sum(stat.st_size for _, stat in stats) < _MIN_BYTES or not (folder := _writable_folder()):
        yield from rows()
        return
    key = [_VERSION, *((path, stat.st_size, stat.st_mtime_ns) for path, stat in stats)]
    entry = folder / f"{name}-{hashlib.sha256(json.dumps(key).encode()).hexdigest()[:24]}.jsonl"
    if entry.exists():
        with entry.open("rb") as lines:
            yield from map(json.loads, lines)
        return
    with atomic_write(entry) as stream:
        for row in rows():
            stream.write(json.dumps(row, separators=(",", ":")) + "\n")
            yield row
