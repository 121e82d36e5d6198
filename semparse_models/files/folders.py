"""The files under a folder."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

logger = logging.getLogger(__name__)


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        logger.warning("%s: left out, as it cannot be listed: %s", folder, error.strerror)
        return
    for path in paths:
        if path.name.startswith((".", "~$")):
            continue
        if not (path.is_file() or path.is_dir()):
            logger.warning("%s: left out, as it is a broken link or no ordinary file", path)
        elif (real_path := path.resolve()) in seen:
            logger.warning("%s: left out, as another path leads to it too", path)
        else:
            seen.add(real_path)
            yield from _walk(path, seen) if path.is_dir() else [path]


def files_under(path: Path) -> list[Path]:
    """The file, or those under the folder by name, apart from hidden ones and Office's lock files.

    Links are followed, unless they lead to the folder itself or above it. No file comes twice.
    """
    if not path.is_dir():
        return [path]
    return list(_walk(path, seen={path.resolve(), *path.resolve().parents}))


def expanded(locations: Iterable[str]) -> Iterator[str]:
    """A file name with `*` gives the files that match it, which may be none."""
    for location in locations:
        if isinstance(location, str) and "*" in (path := Path(location)).name:
            yield from map(str, sorted(path.parent.expanduser().glob(path.name)))
        else:
            yield location
