"""The names of the shipped models, which stand wherever an archive is asked for."""

from os import PathLike
from pathlib import Path

from semparse_models.errors import InputError

#: The model that is used where none is named.
SHIPPED = "english"
SHIPPED_NAMES = (SHIPPED, "english-large")


def find_archive(name: str | PathLike[str]) -> Path:
    """Only a bare name is a shipped model: `./english` is a path like any other."""
    if name in SHIPPED_NAMES:
        return Path(__file__).parents[1] / f"{name}.tar.gz"
    if not (path := Path(name).expanduser()).exists():
        raise InputError("no such archive", name)
    return path
