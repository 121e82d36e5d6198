"""Weights that a shrunk archive leaves out, since its pretrained encoder publishes them.

The archive lists each by its own name, with its public name and a checksum. It also names the
encoder's revision, which is a commit on Hugging Face, so that no later change there can break it.
"""

import glob
import logging
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from semparse_models.errors import InputError

logger = logging.getLogger(__name__)

_FILE = "model.safetensors"
_VARIABLE = "SEMPARSE_ENCODER"

#: For each tensor that is left out: its public name and its checksum.
Listing = dict[str, list[Any]]


class PublicEncoder(NamedTuple):
    """`name` is a Hugging Face name or a folder. With no `revision`, the main branch is used."""

    name: str
    revision: str | None


def _checksum(tensor: Any) -> int:
    return zlib.crc32(tensor.float().contiguous().numpy())


def _supplied_files() -> list[Path]:
    """The files in the variable's folders. Any of them may belong to another encoder."""
    folders = os.environ.get(_VARIABLE, "").split(os.pathsep)
    return [Path(folder, _FILE).expanduser() for folder in folders if folder]


def _cached_files(encoder: PublicEncoder) -> list[Path]:
    """The file of each revision in Hugging Face's cache, starting with the encoder's own.

    The owner is ignored, since `roberta-base` and `FacebookAI/roberta-base` are cached apart.
    """
    from huggingface_hub.constants import HF_HUB_CACHE

    name = glob.escape(encoder.name.rpartition("/")[2])
    files = Path(HF_HUB_CACHE).glob(f"models*--{name}/snapshots/*/{_FILE}")
    return sorted(filter(Path.exists, files), key=lambda path: path.parent.name != encoder.revision)


def _published_file(encoder: PublicEncoder) -> Path:
    """The file in the encoder's folder, or that of its revision, downloaded if need be."""
    model_name, revision = encoder
    if os.path.isdir(model_name):
        return Path(model_name, _FILE)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    from semparse_models.archives.hub_errors import cause_of

    try:
        if isinstance(cached := try_to_load_from_cache(model_name, _FILE, revision=revision), str):
            return Path(cached)
        logger.warning("Downloading the encoder %s from Hugging Face, once.", model_name)
        return Path(hf_hub_download(model_name, _FILE, revision=revision))
    except Exception as error:  # The hub's client lets through those of its HTTP library.
        problem = f"cannot fetch the encoder {model_name} ({cause_of(error)})"
        raise InputError(f"{problem}; {_remedy()}") from None


def _remedy() -> str:
    if folders := os.environ.get(_VARIABLE):
        return f"{_VARIABLE} ({folders}) has other weights, so add a folder with its {_FILE}"
    return f"set {_VARIABLE} to a folder that holds its {_FILE}"


def _candidate_files(encoder: PublicEncoder) -> Iterator[Path]:
    """Nothing is downloaded until the files on this machine have been tried."""
    yield from _supplied_files()
    if not os.path.isdir(encoder.name):
        yield from _cached_files(encoder)
    yield _published_file(encoder)


def _opened(path: Path, model_name: str) -> Any:
    from safetensors import SafetensorError, safe_open

    try:
        return safe_open(path, "pt")
    except (OSError, SafetensorError) as error:
        raise InputError(f"cannot read the weights of {model_name} ({error})", path) from None


def _unchanged_tensors(state: dict[str, Any], path: Path, model_name: str) -> Listing:
    with _opened(path, model_name) as weights:
        public = {name: weights.get_tensor(name) for name in weights.keys()}  # noqa: SIM118
    return {
        name: [public_name, _checksum(other)]
        for name, tensor in state.items()
        for public_name, other in public.items()
        if tensor.ndim > 1 and tensor.shape == other.shape and tensor.equal(other.to(tensor))
    }


def find_public(state: dict[str, Any], encoder: PublicEncoder) -> tuple[PublicEncoder, Listing]:
    """Lists the tensors that training left as the encoder published them.

    If they are from Hugging Face, the encoder is returned with their commit as its revision.
    """
    for path in _supplied_files():
        if listing := _unchanged_tensors(state, path, encoder.name):
            return encoder, listing
    try:
        path = _published_file(encoder)
    except InputError as error:
        if not _supplied_files():
            raise
        # The supplied file may be the right one, if training changed every matrix.
        logger.warning("No weights are left out: %s", error)
        return encoder, {}
    if not os.path.isdir(encoder.name):
        # The cache keeps a commit's files in a folder of its name.
        encoder = encoder._replace(revision=path.parent.name)
    return encoder, _unchanged_tensors(state, path, encoder.name)


def _listed_tensors(listing: Listing, path: Path, model_name: str) -> dict[str, Any] | None:
    """Returns `None` if the file lacks a tensor, or has one with another checksum."""
    state = {}
    with _opened(path, model_name) as weights:
        names = set(weights.keys())
        for name, (public_name, checksum) in listing.items():
            state[name] = weights.get_tensor(public_name) if public_name in names else None
            if state[name] is None or _checksum(state[name]) != checksum:
                return None
    return state


def read_public(listing: Listing, encoder: PublicEncoder) -> dict[str, Any]:
    """Reads the listed tensors from the first file in which all their checksums are right."""
    for path in _candidate_files(encoder):
        if (state := _listed_tensors(listing, path, encoder.name)) is not None:
            return state
    problem = f"these are not the weights of {encoder.name} that the model started from"
    raise InputError(f"{problem}; {_remedy()}", path)
