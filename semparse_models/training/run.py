"""A run's folder, from the start of training to its archive."""

import json
import logging
import re
import shutil
from pathlib import Path
from typing import Any

from allennlp.commands import train as stock
from allennlp.common import Params
from allennlp.common import logging as run_logging
from allennlp.common.meta import META_NAME, Meta
from allennlp.models.archival import CONFIG_NAME, archive_model, verify_include_in_archive

from semparse_models.archives.runs import ARCHIVE, FINAL_METRICS, INTERRUPTED_ARCHIVE, is_finished
from semparse_models.errors import InputError
from semparse_models.files import atomic_write_path, folder_contents, locked_folder
from semparse_models.training.checkpoints import delete_incomplete_checkpoints
from semparse_models.training.config_files import read_config
from semparse_models.training.defaults import add_defaults
from semparse_models.training.distributed import train_workers
from semparse_models.training.preflight import check_before_training

logger = logging.getLogger(__name__)

#: What a run writes before it has learned anything.
_PRELIMINARY = re.compile(r"(config|meta|metrics_epoch_0)\.json|out\w*\.log|vocabulary|log")
#: What may differ when a run is recovered, so that it suits another machine.
_ADJUSTABLE = re.compile(
    r"(validation_)?data_loader\.(batch_words|batch_size|num_workers)"
    r"|trainer\.(num_gradient_accumulation_steps|cuda_device)"
    r"|trainer\.checkpointer\.(save_every|keep_most_recent)_\w+"
    r"|model\.encoder\.(bfloat16|adapters\.int8)"
)


def _delete_contents(folder: Path) -> None:
    """The file that marks the folder as a run's goes last."""
    for path in sorted(folder_contents(folder), key=lambda entry: entry.name == META_NAME):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def check_unchanged(params: Params, folder: Path) -> None:
    try:
        old = Params(json.loads((folder / CONFIG_NAME).read_bytes())).as_flat_dict()
    except (OSError, ValueError):
        raise InputError("this is not the folder of a training run", folder) from None
    new = params.as_flat_dict()
    for key in sorted(old.keys() | new.keys()):
        if old.get(key) != new.get(key) and not _ADJUSTABLE.fullmatch(key):
            change = f"{key} was {json.dumps(old.get(key))}, and is now {json.dumps(new.get(key))}"
            raise InputError(f"its run had another config: {change}", folder)


def _prepare(params: Params, folder: Path, recover: bool, force: bool) -> None:
    if recover and (folder / META_NAME).exists():
        delete_incomplete_checkpoints(folder)
    names = [path.name for path in folder_contents(folder)]
    if force or not names or (META_NAME in names and all(map(_PRELIMINARY.fullmatch, names))):
        if recover:
            logger.info("%s has no checkpoint, so training starts from the beginning.", folder)
        _delete_contents(folder)
        Meta.new().to_file(folder / META_NAME)
    elif recover:
        check_unchanged(params, folder)
        (folder / FINAL_METRICS).unlink(missing_ok=True)  # The run stopped before its archive.
        if (folder / ARCHIVE).exists():  # An earlier release wrote it on Ctrl-C.
            (folder / ARCHIVE).replace(folder / INTERRUPTED_ARCHIVE)
    else:
        remedy = "--recover continues its run, and --force deletes it"
        raise InputError(f"this folder is not empty; {remedy}", folder)
    with atomic_write_path(folder / CONFIG_NAME) as temporary:
        params.to_file(temporary)


def train(
    params: Params,
    folder: Path,
    recover: bool = False,
    force: bool = False,
    node_rank: int = 0,
    **options: Any,
) -> None:
    """AllenNLP's `train_model`, in a folder that no other process may use meanwhile.

    The options are its `include_package`, `dry_run` and `file_friendly_logging`.
    """
    check_before_training(params)
    if recover and force:
        raise InputError("give --recover or --force, and not both")
    run_logging.FILE_FRIENDLY_LOGGING = options.get("file_friendly_logging", False)
    with locked_folder(folder):
        if recover and is_finished(folder):
            check_unchanged(params, folder)
            logger.info("This run has already finished, and wrote %s", folder / ARCHIVE)
            return
        _prepare(params, folder, recover, force)
        add_defaults(params.params)
        params.pop("evaluation", None)
        verify_include_in_archive(included := params.pop("include_in_archive", None))
        options["include_in_archive"] = included
        if distributed := params.params.pop("distributed", None):
            train_workers(params, str(folder), distributed, node_rank, options)
        else:
            stock._train_worker(0, params, str(folder), **options)
        if not options.get("dry_run"):
            archive_model(folder, include_in_archive=included)
            if is_finished(folder):
                (folder / INTERRUPTED_ARCHIVE).unlink(missing_ok=True)


def train_from_file(config: str | Path, folder: Path, overrides: str = "", **options: Any) -> None:
    """The options are those of `train`."""
    if options.get("force") and folder.resolve() in Path(config).resolve().parents:
        raise InputError("--force would delete the config too; choose another folder", folder)
    train(read_config(config, overrides), folder, **options)
