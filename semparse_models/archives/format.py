"""Model archives with a format version and no pickle, in place of AllenNLP's.

An archive is a gzipped tar of `format.json`, `config.json`, `meta.json`, `weights.safetensors` and
the folder `vocabulary`. Version 2 is a shrunk one: its `format.json` lists the tensors that come
from an encoder's public weights. Whole archives are still written as version 1.
"""

import gzip
import io
import json
import logging
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial, wraps
from pathlib import Path
from typing import Any

from more_itertools import consume

from semparse_models.archives.public_weights import find_public, read_public
from semparse_models.archives.trust import distrusting
from semparse_models.compat.hooks import after_import
from semparse_models.errors import InputError
from semparse_models.files import replacing

logger = logging.getLogger(__name__)

FORMAT_VERSION = 2
#: The name that stands for the package's own model, wherever an archive is asked for.
SHIPPED = "english"

_FORMAT = "format.json"
_WEIGHTS = "weights.safetensors"


def find_archive(name: str | Path) -> Path:
    """`./english` is a path like any other."""
    if name == SHIPPED:
        return Path(__file__).parents[1] / f"{SHIPPED}.tar.gz"
    if not (path := Path(name).expanduser()).exists():
        raise InputError("no such archive", name)
    return path


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def _write(
    destination: Path, header: dict[str, Any], state: dict[str, Any], files: dict[str, Path]
) -> None:
    from safetensors.torch import save

    # safetensors refuses tensors that share memory, as tied weights do.
    tensors = {name: tensor.contiguous().clone() for name, tensor in state.items()}
    level = 1 if header["version"] == 1 else 9
    with (
        replacing(destination) as temporary,
        tarfile.open(temporary, "w:gz", compresslevel=level) as archive,
    ):
        for name, content in (_FORMAT, json.dumps(header).encode()), (_WEIGHTS, save(tensors)):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        for name, path in files.items():
            archive.add(path, name, filter=_anonymous)
    logger.info("Wrote the archive %s", destination)


def _archive_model(
    serialization_dir: str | Path,
    weights: str = "best.th",
    archive_path: str | Path | None = None,
    include_in_archive: list[str] | None = None,
) -> str:
    import torch

    run = Path(serialization_dir)
    destination = Path(archive_path or run)
    if destination.is_dir():
        destination /= "model.tar.gz"
    state = torch.load(run / weights, map_location="cpu", weights_only=True)
    patterns = ["config.json", "meta.json", "vocabulary", *(include_in_archive or [])]
    paths = (path for pattern in patterns for path in sorted(run.glob(pattern)))
    _write(destination, {"version": 1}, state, {str(own.relative_to(run)): own for own in paths})
    return str(destination)


def _check_format(folder: Path, source: str | Path, is_run: bool = False) -> None:
    try:
        version = 1 if is_run else int(json.loads((folder / _FORMAT).read_bytes())["version"])
        json.loads((folder / "config.json").read_bytes())  # AllenNLP would run it as Jsonnet.
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        raise InputError("not an archive that `allennlp train` wrote", source) from None
    if version > FORMAT_VERSION:
        raise InputError(
            f"the archive has format version {version}, and this release reads up to version "
            f"{FORMAT_VERSION}; upgrade semparse-models",
            source,
        )


@contextmanager
def _extracted_archive(resolved_archive_file: str | Path, cleanup: bool = True) -> Iterator[str]:
    folder = tempfile.mkdtemp()
    try:
        try:
            with gzip.open(resolved_archive_file) as stream:
                with tarfile.open(fileobj=stream, mode="r:") as archive:
                    archive.extractall(folder, filter="data")
                consume(iter(partial(stream.read, 2**20), b""))  # The checksum comes last.
        except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
            problem = f"not a whole model archive ({error})"
            raise InputError(problem, resolved_archive_file) from None
        _check_format(Path(folder), resolved_archive_file)
        yield folder
    except BaseException:
        cleanup = True
        raise
    finally:
        if cleanup:
            shutil.rmtree(folder, ignore_errors=True)


def read_vocabulary(archive: str, *names: str) -> list[Any]:
    """Some of the JSON files of an archive's or a run's vocabulary, with no need of AllenNLP."""
    path = find_archive(archive)
    with nullcontext(str(path)) if path.is_dir() else _extracted_archive(path) as folder:
        files = [Path(folder, "vocabulary", f"{name}.json") for name in names]
        if not all(file.exists() for file in files):
            raise InputError("not an archive of one of our models", archive)
        return [json.loads(file.read_bytes()) for file in files]


def _left_out(weights: Path) -> dict[str, Any]:
    if weights.name != _WEIGHTS or not weights.with_name(_FORMAT).exists():
        return {}
    header = json.loads(weights.with_name(_FORMAT).read_bytes())
    return read_public(header["public"], header["encoder"]) if header.get("public") else {}


def shrink_archive(archive: str, destination: Path) -> None:
    """Matrices become bfloat16, which compresses better than float16 and cannot overflow."""
    from safetensors.torch import load_file

    with _extracted_archive(find_archive(archive)) as name:
        folder = Path(name)
        state = load_file(folder / _WEIGHTS) | _left_out(folder / _WEIGHTS)
        model = json.loads((folder / "config.json").read_bytes())["model"]
        header = json.loads((folder / _FORMAT).read_bytes()) | {"version": 2}
        if encoder := model.get("encoder", {}).get("model_name"):
            header |= {"encoder": encoder, "public": find_public(state, encoder)}
        own = {
            name: tensor.bfloat16() if tensor.ndim > 1 and tensor.is_floating_point() else tensor
            for name, tensor in state.items()
            if name not in header.get("public", ())
        }
        files = {p.name: p for p in sorted(folder.iterdir()) if p.name not in (_FORMAT, _WEIGHTS)}
        _write(destination, header, own, files)


def _get_weights_path(serialization_dir: str | Path) -> str:
    folder = Path(serialization_dir)
    if (folder / _FORMAT).exists():
        _check_format(folder, folder)
        if not (folder / _WEIGHTS).exists():
            raise InputError(f"it is damaged, and lacks {_WEIGHTS}")
        return str(folder / _WEIGHTS)
    if not (folder / "best.th").exists():
        raise InputError("neither an archive nor the folder of a training run", folder)
    _check_format(folder, folder, is_run=True)
    return str(folder / "best.th")


@after_import("allennlp.models.archival")
def _replace_archives(module: Any) -> None:
    stock = module.load_archive

    @wraps(stock)
    def load_archive(
        archive_file: str | Path,
        cuda_device: int = -1,
        overrides: Any = "",
        weights_file: Any = None,
    ) -> Any:
        from allennlp.common.plugins import import_plugins

        import_plugins()
        found = archive_file if "://" in str(archive_file) else find_archive(archive_file)
        with distrusting(archive_file, str(overrides)):
            return stock(found, cuda_device, overrides, weights_file)

    module.load_archive = load_archive
    module.archive_model = _archive_model
    module.extracted_archive = _extracted_archive
    module.get_weights_path = _get_weights_path


@after_import("allennlp.nn.util")
def _read_safetensors(module: Any) -> None:
    # torch.load, which AllenNLP calls, reads safetensors only from a path that is a string, and
    # onto a device that is named.
    stock = module.read_state_dict

    @wraps(stock)
    def read_state_dict(path: str | Path, *args: Any, **kwargs: Any) -> Any:
        return stock(str(path), *args, **kwargs) | _left_out(Path(path))

    module.read_state_dict = read_state_dict
    module.device_mapping = lambda device: "cpu" if device < 0 else f"cuda:{device}"
