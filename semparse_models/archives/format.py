"""Archives as files: a format version, and no pickle.

An archive is a gzipped tar of `format.json`, `config.json`, `meta.json`, `weights.safetensors` and
the folder `vocabulary`. The folder of a training run serves in its place.

Version 2 brought shrunk archives, whose `format.json` lists the tensors that come from an encoder's
public weights. Version 3 keeps the vocabulary's labels by task, and is shrunk if it has that list.
Version 4 calibrates on raw text, and `upgrade_calibrators` converts older weights as they load.
The `format.json` of an archive whose training had not finished says `"interrupted": true`.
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
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from more_itertools import consume

from semparse_models.archives.configs import CONFIG, ordinary_config
from semparse_models.archives.damage import damaged, read_json
from semparse_models.archives.runs import ARCHIVE, INTERRUPTED_ARCHIVE, is_still_training
from semparse_models.errors import InputError
from semparse_models.files import atomic_write_path

logger = logging.getLogger(__name__)

FORMAT_VERSION = 4

HEADER = "format.json"
WEIGHTS = "weights.safetensors"
#: The best weights of a training run.
RUN_WEIGHTS = "best.th"

_PICKLED_WEIGHTS = "weights.th"


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def write_files(
    destination: Path,
    header: dict[str, Any],
    state: dict[str, Any],
    files: dict[str, Path | bytes],
    compression: int = 1,
) -> None:
    """`state` is the weights. `files` has the path or the content of each other member."""
    from safetensors.torch import save

    # safetensors refuses tensors that share memory, as tied weights do.
    tensors = {name: tensor.contiguous().clone() for name, tensor in state.items()}
    members = {HEADER: json.dumps(header).encode(), WEIGHTS: save(tensors), **files}
    with (
        atomic_write_path(destination) as temporary,
        tarfile.open(temporary, "w:gz", compresslevel=compression) as archive,
    ):
        for name, content in members.items():
            if isinstance(content, Path):
                archive.add(content, name, filter=_without_owner)
            else:
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    logger.info("Wrote the archive %s", destination)


def archive_model(
    serialization_dir: str | Path,
    weights: str = RUN_WEIGHTS,
    archive_path: str | Path | None = None,
    include_in_archive: list[str] | None = None,
) -> str:
    """Archives a run's folder. It takes the place of AllenNLP's function of this name."""
    import torch

    run = Path(serialization_dir)
    destination = Path(archive_path or run)
    header: dict[str, Any] = {"version": FORMAT_VERSION}
    if is_interrupted := is_still_training(run):
        header["interrupted"] = True
    if destination.is_dir():
        destination /= INTERRUPTED_ARCHIVE if is_interrupted else ARCHIVE
    state = torch.load(run / weights, map_location="cpu", weights_only=True)
    patterns = ["meta.json", "vocabulary", *(include_in_archive or [])]
    paths = (path for pattern in patterns for path in sorted(run.glob(pattern)))
    files: dict[str, Path | bytes] = {str(path.relative_to(run)): path for path in paths}
    files[CONFIG] = json.dumps(ordinary_config(run), indent=4).encode()
    write_files(destination, header, state, files)
    if is_interrupted:
        logger.warning("Training has not finished. Give the same command --recover to go on.")
    return str(destination)


def _check_format(folder: Path, source: str | Path, is_run: bool = False) -> None:
    if not is_run and not (folder / HEADER).exists() and (folder / _PICKLED_WEIGHTS).exists():
        raise InputError(
            "this is an archive of stock AllenNLP, whose weights are a pickle, and a pickle can "
            f"run any code; if you trust it, unpack it, rename {_PICKLED_WEIGHTS} to "
            f"{RUN_WEIGHTS}, and name that folder",
            source,
        )
    try:
        version = 1 if is_run else int(json.loads((folder / HEADER).read_bytes())["version"])
        json.loads((folder / CONFIG).read_bytes())
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        raise InputError("not an archive that `allennlp train` wrote", source) from None
    if version > FORMAT_VERSION:
        raise InputError(
            f"the archive has format version {version}, and this release reads up to version "
            f"{FORMAT_VERSION}; upgrade semparse-models",
            source,
        )


@contextmanager
def extracted_archive(resolved_archive_file: str | Path, cleanup: bool = True) -> Iterator[str]:
    """A temporary folder with its contents. It takes the place of AllenNLP's of this name."""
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


def as_folder(path: Path) -> AbstractContextManager[str]:
    """An archive's contents, or the folder itself if the path is one."""
    return nullcontext(str(path)) if path.is_dir() else extracted_archive(path)


def has_small_weights(path: Path, limit: int) -> bool:
    """Whether an archive's weights take at most `limit` bytes. Only its start is read."""
    with (
        suppress(tarfile.TarError, OSError, EOFError, zlib.error),
        tarfile.open(path, "r|gz") as archive,
    ):
        return next((member.size <= limit for member in archive if member.name == WEIGHTS), False)
    return False


def warn_if_unfinished(name: object, path: Path, unpacked: Path) -> None:
    """An earlier release wrote `model.tar.gz` on Ctrl-C, and then only its folder shows that."""
    if is_still_training(path.parent if path.name == ARCHIVE else path) or (
        (unpacked / HEADER).exists() and "interrupted" in read_json(unpacked / HEADER)
    ):
        logger.warning(
            "%s: its training has not finished, so this is the best epoch so far, and its "
            "confidences are not calibrated; `allennlp train --recover` finishes a run",
            name,
        )


def get_weights_path(serialization_dir: str | Path) -> str:
    """Checks that the folder is an unpacked archive or a run, and finds its weights."""
    folder = Path(serialization_dir)
    if (folder / RUN_WEIGHTS).exists() and not (folder / HEADER).exists():
        _check_format(folder, folder, is_run=True)
        return str(folder / RUN_WEIGHTS)
    if not (folder / HEADER).exists() and not (folder / _PICKLED_WEIGHTS).exists():
        raise InputError("neither an archive nor the folder of a training run", folder)
    _check_format(folder, folder)
    if not (folder / WEIGHTS).exists():
        raise damaged(f"it lacks {WEIGHTS}")
    return str(folder / WEIGHTS)
