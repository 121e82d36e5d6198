"""Writes the archive of a model that no training run made."""

import tempfile
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.models import Model, archive_model

from semparse_models.errors import InputError
from semparse_models.files import refuse_overwriting


def check_output(output: Path, *inputs: str | Path) -> None:
    if output.is_dir():
        raise InputError("this is a folder; name a file for the output", output)
    refuse_overwriting(output, *inputs)


def write_archive(model: Model, config: dict[str, Any], output: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Params(config).to_file(str(Path(folder, "config.json")))
        Meta.new().to_file(Path(folder, META_NAME))
        model.vocab.save_to_files(str(Path(folder, "vocabulary")))
        torch.save(model.state_dict(), Path(folder, "best.th"))
        archive_model(folder, archive_path=output)
