"""The archive of a model that no training run made, such as an ensemble or an imported grammar."""

import tempfile
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.meta import META_NAME, Meta
from allennlp.models import Model

from semparse_models.archives.configs import CONFIG
from semparse_models.archives.format import RUN_WEIGHTS, archive_model


def write_archive(model: Model, config: dict[str, Any], output: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Params(config).to_file(str(Path(folder, CONFIG)))
        Meta.new().to_file(Path(folder, META_NAME))
        model.save_files(Path(folder, "vocabulary"))
        torch.save(model.state_dict(), Path(folder, RUN_WEIGHTS))
        archive_model(folder, archive_path=output)
