"""Weights that a shrunk archive leaves out, since its pretrained encoder publishes them.

The archive lists each by its own name, with its public name and a checksum.
"""

import logging
import os
import zlib
from pathlib import Path
from typing import Any

from semparse_models.errors import InputError

logger = logging.getLogger(__name__)

_FILE = "model.safetensors"
_VARIABLE = "SEMPARSE_ENCODER"


def _checksum(tensor: Any) -> int:
    return zlib.crc32(tensor.float().contiguous().numpy())


def _locate(model_name: str) -> Path:
    if folder := os.environ.get(_VARIABLE) or (os.path.isdir(model_name) and model_name):
        return Path(folder, _FILE).expanduser()
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(model_name, _FILE), str):
            return Path(cached)
        logger.warning("Downloading the encoder %s from Hugging Face, once.", model_name)
        return Path(hf_hub_download(model_name, _FILE))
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


def find_public(state: dict[str, Any], model_name: str) -> dict[str, list[Any]]:
    """Those of the tensors that training left as the encoder published them."""
    with _opened(_locate(model_name), model_name) as weights:
        public = {name: weights.get_tensor(name) for name in weights.keys()}  # noqa: SIM118
    return {
        name: [public_name, _checksum(tensor)]
        for name, tensor in state.items()
        for public_name, other in public.items()
        if tensor.ndim > 1 and tensor.shape == other.shape and tensor.equal(other.to(tensor))
    }


def read_public(listing: dict[str, list[Any]], model_name: str) -> dict[str, Any]:
    path, state = _locate(model_name), {}
    with _opened(path, model_name) as weights:
        names = set(weights.keys())
        for name, (public_name, checksum) in listing.items():
            state[name] = weights.get_tensor(public_name) if public_name in names else None
            if state[name] is None or _checksum(state[name]) != checksum:
                problem = f"these are not the weights of {model_name} that the model started from"
                raise InputError(f"{problem}; set {_VARIABLE} to a folder that holds those", path)
    return state
