"""Weights that a shrunk archive leaves out, since its pretrained encoder publishes them.

The archive lists each by its own name, with its public name and a checksum. It also names the
encoder's revision, which is a commit on Hugging Face, so that no later change there can break it.
"""

import logging
import os
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from semparse_models.errors import InputError

logger = logging.getLogger(__name__)

_FILE = "model.safetensors"
_VARIABLE = "SEMPARSE_ENCODER"


class PublicEncoder(NamedTuple):
    """`name` is a Hugging Face name or a folder. With no `revision`, the main branch is used."""

    name: str
    revision: str | None


def _checksum(tensor: Any) -> int:
    return zlib.crc32(tensor.float().contiguous().numpy())


def _local_folder(model_name: str) -> str | None:
    return os.environ.get(_VARIABLE) or (model_name if os.path.isdir(model_name) else None)


def _locate(encoder: PublicEncoder) -> Path:
    model_name, revision = encoder
    if folder := _local_folder(model_name):
        return Path(folder, _FILE).expanduser()
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(model_name, _FILE, revision=revision), str):
            return Path(cached)
        logger.warning("Downloading the encoder %s from Hugging Face, once.", model_name)
        return Path(hf_hub_download(model_name, _FILE, revision=revision))
    except Exception as error:  # The hub's client lets through those of its HTTP library.
        reason = str(error).partition("\n")[0]
        remedy = f"set {_VARIABLE} to a folder that holds its {_FILE}"
        raise InputError(f"cannot fetch the encoder {model_name} ({reason}); {remedy}") from None


def _opened(path: Path, model_name: str) -> Any:
    from safetensors import SafetensorError, safe_open

    try:
        return safe_open(path, "pt")
    except (OSError, SafetensorError) as error:
        raise InputError(f"cannot read the weights of {model_name} ({error})", path) from None


def pinned(encoder: PublicEncoder) -> PublicEncoder:
    """The encoder at the commit that its revision stands for on this machine. A folder has none."""
    if _local_folder(encoder.name):
        return encoder
    # The cache keeps a commit's files in a folder of its name.
    return encoder._replace(revision=_locate(encoder).parent.name)


def find_public(state: dict[str, Any], encoder: PublicEncoder) -> dict[str, list[Any]]:
    """Those of the tensors that training left as the encoder published them."""
    with _opened(_locate(encoder), encoder.name) as weights:
        public = {name: weights.get_tensor(name) for name in weights.keys()}  # noqa: SIM118
    return {
        name: [public_name, _checksum(other)]
        for name, tensor in state.items()
        for public_name, other in public.items()
        if tensor.ndim > 1 and tensor.shape == other.shape and tensor.equal(other.to(tensor))
    }


def read_public(listing: dict[str, list[Any]], encoder: PublicEncoder) -> dict[str, Any]:
    path, model_name, state = _locate(encoder), encoder.name, {}
    with _opened(path, model_name) as weights:
        names = set(weights.keys())
        for name, (public_name, checksum) in listing.items():
            state[name] = weights.get_tensor(public_name) if public_name in names else None
            if state[name] is None or _checksum(state[name]) != checksum:
                problem = f"these are not the weights of {model_name} that the model started from"
                raise InputError(f"{problem}; set {_VARIABLE} to a folder that holds those", path)
    return state
