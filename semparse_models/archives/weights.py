"""Reading an archive's weights, upgrading older ones, and writing them shrunk."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from semparse_models.archives.configs import CONFIG
from semparse_models.archives.damage import damaged, read_json, reading
from semparse_models.archives.format import HEADER, WEIGHTS, extracted_archive, write_files
from semparse_models.archives.names import find_archive
from semparse_models.archives.public_weights import PublicEncoder, find_public, read_public
from semparse_models.errors import located
from semparse_models.files import check_output_file

_FIRST_SHRUNK_VERSION = 2
#: torch has no class for the errors of its zip reader, which it starts with these words.
_UNREADABLE_ZIP = "PytorchStreamReader"


@contextmanager
def reading_weights(path: str | Path) -> Iterator[None]:
    """Blames the file for what its readers cannot make sense of, and for nothing else."""
    try:
        yield
    except (SafetensorError, pickle.UnpicklingError, EOFError, RuntimeError) as error:
        if type(error) is RuntimeError and not str(error).startswith(_UNREADABLE_ZIP):
            raise
        raise damaged(f"{Path(path).name}: {error}") from error


def weights_left_out(weights: str | Path) -> dict[str, Any]:
    """The tensors that a shrunk archive's file of weights lacks, from its encoder's public file."""
    header_file = Path(weights).with_name(HEADER)
    if Path(weights).name != WEIGHTS or not header_file.exists():
        return {}
    if not (header := read_json(header_file)).get("public"):
        return {}
    with reading(HEADER):
        revision = header.get("revision")
        encoder = PublicEncoder(str(header["encoder"]), str(revision) if revision else None)
        listing = {name: [public, total] for name, (public, total) in header["public"].items()}
    return read_public(listing, encoder)


def upgrade_calibrators(_task: Any, state: dict[str, Any], prefix: str, *_: Any) -> None:
    """Converts a role-labelling task's calibrators from before format 4, keeping its confidences.

    This is a pre-hook of torch's `load_state_dict`, through which all stored weights pass.

    An old calibrator had three weights for senses and then two for arguments. The frames task had
    one calibrator, and PropBank's had two. Only a sense was multiplied by its target's probability.
    """
    shared = {name: state.pop(f"{prefix}calibrator.{name}", None) for name in ("scale", "weights")}
    for kind, columns, raw_text_weights in (
        ("sense", [0, 1, 2], [1, 0, 0]),
        ("argument", [3, 4, 2], [0, 1, 0]),
    ):
        new = f"{prefix}{kind}_calibrator"
        state |= {f"{new}.{name}": value for name, value in shared.items() if value is not None}
        if (weights := state.get(f"{new}.weights")) is not None and weights.shape == (5,):
            state[f"{new}.weights"] = weights[columns]
            state[f"{new}.raw_text_weights"] = weights.new_tensor(raw_text_weights)


def _public_part(
    state: dict[str, Any], settings: dict[str, Any], header: dict[str, Any]
) -> dict[str, Any]:
    """What the header says of the weights that are left out. `settings` are the encoder's."""
    revision = header.get("revision") or (settings.get("settings") or {}).get("revision")
    encoder, public = find_public(state, PublicEncoder(settings["model_name"], revision))
    return {"encoder": encoder.name, "revision": encoder.revision, "public": public}


def shrink_archive(archive: str, destination: Path) -> None:
    """Matrices become bfloat16, which compresses better than float16 and cannot overflow."""
    from safetensors.torch import load_file

    check_output_file(destination, source := find_archive(archive))
    with located(archive), extracted_archive(source) as unpacked:
        folder = Path(unpacked)
        with reading_weights(WEIGHTS):
            state = load_file(folder / WEIGHTS)
        state |= weights_left_out(folder / WEIGHTS)
        header = read_json(folder / HEADER)
        header["version"] = max(header["version"], _FIRST_SHRUNK_VERSION)
        encoder = read_json(folder / CONFIG)["model"].get("encoder", {})
        if encoder.get("model_name"):
            header |= _public_part(state, encoder, header)
        kept = {
            name: tensor.bfloat16() if tensor.ndim > 1 and tensor.is_floating_point() else tensor
            for name, tensor in state.items()
            if name not in header.get("public", ())
        }
        others = (path for path in sorted(folder.iterdir()) if path.name not in (HEADER, WEIGHTS))
        write_files(destination, header, kept, {path.name: path for path in others}, compression=9)
