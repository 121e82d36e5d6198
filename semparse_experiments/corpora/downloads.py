"""Downloads a source. A download that was stopped goes on from where it was."""

import hashlib
from http import HTTPStatus
from pathlib import Path

import httpx
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import http_get

from semparse_experiments.corpora.sources import PublicSource
from semparse_models.errors import InputError

#: The part on disk is counted in the file's own bytes, so the server must not compress the rest.
_HEADERS = {"Accept-Encoding": "identity"}
_REMEDY = "run the command again to go on, or give a local copy with --copies"


def _download_file(url: str, path: Path, label: str) -> None:
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{path.name}.part")
    try:
        with part.open("ab") as file:
            http_get(url, file, resume_size=file.tell(), headers=_HEADERS, displayed_filename=label)
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:  # It would be refused each time.
            part.unlink()
        raise InputError(f"the server answered with status {status}; {_REMEDY}", url) from None
    except httpx.HTTPError as error:
        raise InputError(f"the download failed ({error}); {_REMEDY}", url) from None
    part.replace(path)


def download_folder(source: PublicSource, downloads: Path) -> Path:
    """Where the source is downloaded to. Sources that have the same address share it."""
    return downloads / hashlib.sha256(source.url.encode()).hexdigest()[:16]


def download(source: PublicSource, downloads: Path) -> Path:
    """Returns a local copy of the source, which is a zip archive or a folder."""
    folder = download_folder(source, downloads)
    if not source.url.endswith("/"):
        archive = folder / f"{source.name}.zip"
        _download_file(source.url, archive, archive.name)
        return archive
    for number, path in enumerate(source.files, start=1):
        label = f"{source.name}, {number} of {len(source.files)}"
        _download_file(source.url + path, folder / path, label)
    return folder
