"""From an archive to its model."""

import json
import os
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.common.params import parse_overrides
from allennlp.models import Model
from allennlp.models.archival import Archive, _load_dataset_readers

from semparse_models.archives.configs import overridden_config
from semparse_models.archives.damage import damaged, reading
from semparse_models.archives.format import as_folder, get_weights_path, warn_if_unfinished
from semparse_models.archives.names import find_archive
from semparse_models.archives.overrides import sets_key
from semparse_models.archives.readers import without_limits
from semparse_models.archives.trust import distrusting_the_config
from semparse_models.devices import check_device
from semparse_models.errors import InputError, located

#: How torch and AllenNLP start to say that weights are missing, left over or of another shape.
_MISFIT = ("Error(s) in loading state_dict", "Error loading state dict")


def _load_model(
    config: Params, folder: str, weights: str, cuda_device: int, is_overridden: bool
) -> Model:
    try:
        return Model.load(config.duplicate(), folder, weights, cuda_device)
    except RuntimeError as error:
        if not str(error).startswith(_MISFIT):
            raise
        if is_overridden:
            reason = " ".join(str(error).split())[:300]
            raise InputError(f"its weights do not fit the overrides ({reason})") from error
        raise damaged(error) from error


def open_archive(
    archive: str | os.PathLike[str],
    cuda_device: int = -1,
    overrides: str | dict[str, Any] = "",
    weights_file: str | None = None,
) -> Archive:
    """AllenNLP's `load_archive`, for a caller that has imported the classes in the config."""
    check_device(cuda_device)
    path = find_archive(archive)
    if isinstance(overrides, dict):
        overrides = json.dumps(overrides)
    changes = parse_overrides(overrides)
    with located(archive), distrusting_the_config(overrides), as_folder(path) as folder:
        weights = weights_file or get_weights_path(folder)
        warn_if_unfinished(archive, path, Path(folder))
        config = Params(overridden_config(Path(folder), changes))
        reader, validation_reader = _load_dataset_readers(config.duplicate(), folder)
        if "validation_dataset_reader" not in config and not sets_key(changes, "max_instances"):
            validation_reader = without_limits(validation_reader)
        model = _load_model(config, folder, weights, cuda_device, is_overridden=bool(changes))
        with reading(META_NAME):
            meta_file = Path(folder, META_NAME)
            meta = Meta.from_path(meta_file) if meta_file.exists() else None
    return Archive(model, config, reader, validation_reader, meta)
