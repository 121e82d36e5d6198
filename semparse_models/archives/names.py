"""The names of the shipped models, which stand wherever an archive is asked for."""

from os import PathLike
from pathlib import Path

from semparse_models.errors import InputError

SHIPPED = "english"


def find_archive(name: str | PathLike[str]) -> Path:
    """Only the bare name is the shipped model: `./english` is a path like any other."""
    if name == SHIPPED:
        return Path(__file__).parents[1] / f"{SHIPPED}.tar.gz"
    if not (path := Path(name).expanduser()).exists():
        raise InputError("no such archive", name)
    return path
