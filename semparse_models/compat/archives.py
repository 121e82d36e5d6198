"""Model archives with a format version and no pickle, in place of AllenNLP's.

An archive is a gzipped tar of `format.json`, `config.json`, `meta.json`, `weights.safetensors` and
the folder `vocabulary`.
"""

import functools
import json
import logging
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from semparse_models.compat.hooks import after_import
from semparse_models.errors import InputError
from semparse_models.files import replacing

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1

_FORMAT = "format.json"
_WEIGHTS = "weights.safetensors"


def _archive_model(
    serialization_dir: str | Path,
    weights: str = "best.th",
    archive_path: str | Path | None = None,
    include_in_archive: list[str] | None = None,
) -> str:
    import torch
    from safetensors.torch import save_file

    run = Path(serialization_dir)
    destination = Path(archive_path or run)
    if destination.is_dir():
        destination /= "model.tar.gz"
    state = torch.load(run / weights, map_location="cpu", weights_only=True)
    patterns = ["config.json", "meta.json", "vocabulary", *(include_in_archive or [])]
    with tempfile.TemporaryDirectory(dir=run) as scratch, replacing(destination) as temporary:
        Path(scratch, _FORMAT).write_text(json.dumps({"version": FORMAT_VERSION}))
        # safetensors refuses tensors that share memory, as tied weights do.
        tensors = {name: tensor.contiguous().clone() for name, tensor in state.items()}
        save_file(tensors, Path(scratch, _WEIGHTS))
        with tarfile.open(temporary, "w:gz", compresslevel=1) as archive:
            archive.add(Path(scratch, _FORMAT), _FORMAT)
            archive.add(Path(scratch, _WEIGHTS), _WEIGHTS)
            for path in (path for pattern in patterns for path in sorted(run.glob(pattern))):
                archive.add(path, path.relative_to(run))
    logger.info("Wrote the archive %s", destination)
    return str(destination)


def _check_format(folder: Path, source: str | Path) -> None:
    try:
        version = int(json.loads((folder / _FORMAT).read_bytes())["version"])
        json.loads((folder / "config.json").read_bytes())  # AllenNLP would run it as Jsonnet.
    except (OSError, ValueError, LookupError, TypeError):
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
            with tarfile.open(resolved_archive_file, "r:gz") as archive:
                archive.extractall(folder, filter="data")
        except (tarfile.TarError, EOFError, zlib.error) as error:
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
    if not (path := Path(archive).expanduser()).exists():
        raise InputError("no such archive", archive)
    with nullcontext(str(path)) if path.is_dir() else _extracted_archive(path) as folder:
        files = [Path(folder, "vocabulary", f"{name}.json") for name in names]
        if not all(file.exists() for file in files):
            raise InputError("not an archive of one of our models", archive)
        return [json.loads(file.read_bytes()) for file in files]


def _get_weights_path(serialization_dir: str | Path) -> str:
    folder = Path(serialization_dir)
    if (folder / _FORMAT).exists():
        _check_format(folder, folder)
        return str(folder / _WEIGHTS)
    if not (folder / "best.th").exists():
        raise InputError("neither an archive nor the folder of a training run", folder)
    return str(folder / "best.th")


@after_import("allennlp.models.archival")
def _replace_archives(module: Any) -> None:
    stock = module.load_archive

    @functools.wraps(stock)
    def load_archive(*args: Any, **kwargs: Any) -> Any:
        from allennlp.common.plugins import import_plugins

        import_plugins()
        return stock(*args, **kwargs)

    module.load_archive = load_archive
    module.archive_model = _archive_model
    module.extracted_archive = _extracted_archive
    module.get_weights_path = _get_weights_path


@after_import("allennlp.nn.util")
def _read_safetensors(module: Any) -> None:
    # torch.load, which AllenNLP calls, reads safetensors only from a path that is a string, and
    # onto a device that is named.
    stock = module.read_state_dict

    @functools.wraps(stock)
    def read_state_dict(path: str | Path, *args: Any, **kwargs: Any) -> Any:
        return stock(str(path), *args, **kwargs)

    module.read_state_dict = read_state_dict
    module.device_mapping = lambda device: "cpu" if device < 0 else f"cuda:{device}"
