"""What may stand wherever an archive is asked for: a path, a shipped model's name or a URL."""

from os import PathLike
from pathlib import Path

from semparse_models.archives.trust import check_download
from semparse_models.errors import InputError

#: The model that is used where none is named.
SHIPPED = "english"
SHIPPED_NAMES = (SHIPPED, "english-large")


def is_remote(name: str | PathLike[str]) -> bool:
    return "://" in str(name)


def _downloaded(url: str) -> Path:
    check_download(url)
    if url.startswith("hf://"):
        from semparse_models.archives.hub import download_archive

        return download_archive(url)
    from allennlp.common.file_utils import cached_path

    return Path(cached_path(url))


def find_archive(name: str | PathLike[str]) -> Path:
    """The archive's file or folder on this machine, downloaded if need be.

    Only a bare name is a shipped model: `./english` is a path like any other.
    """
    if name in SHIPPED_NAMES:
        return Path(__file__).parents[1] / f"{name}.tar.gz"
    if is_remote(name):
        return _downloaded(str(name))
    if not (path := Path(name).expanduser()).exists():
        raise InputError("no such archive", name)
    return path
