"""Puts a trained model inside another model, whose archive then stands alone."""

import json
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from allennlp.common import Params
from allennlp.models import Model, load_archive

from semparse_models.archives.configs import INCLUDED_CONFIG, Config
from semparse_models.archives.damage import read_json
from semparse_models.data.vocabulary import JointVocabulary


def build_without_weights(
    config: Config, vocab: JointVocabulary, model_class: type[Model] = Model
) -> Any:
    """A model that is about to get an archive's weights, and so neither fetches nor initializes."""
    settings = {key: value for key, value in config.items() if key != "initializer"}
    return model_class.from_params(Params(deepcopy(settings)), vocab=vocab, from_archive=True)


def build_from_files_of(
    trained: Model, config: Config, vocab: JointVocabulary, model_class: type[Model] = Model
) -> Any:
    """As `build_without_weights`, with the tokenizer, grammars and other files of `trained`."""
    with TemporaryDirectory() as folder:
        trained.save_files(Path(folder))
        return build_without_weights(config, replace(vocab, folder=Path(folder)), model_class)


class Included(NamedTuple):
    """A model and its config, such as a frozen pruner or a member of an ensemble.

    Its files have a folder of their own. The model that includes it saves its weights.
    """

    config: Config
    model: Any

    @classmethod
    def from_archive(cls, archive: str) -> "Included":
        opened = load_archive(archive)
        config = opened.config["model"].as_dict(quiet=True)
        config.pop("initializer", None)
        return cls(config, opened.model)

    @classmethod
    def from_files(cls, folder: Path, config: Config | None = None) -> "Included":
        """The model has no weights yet. `config` replaces the one in the folder."""
        config = config or read_json(folder / INCLUDED_CONFIG)
        return cls(config, build_without_weights(config, JointVocabulary.from_files(folder)))

    def save_files(self, folder: Path) -> None:
        self.model.save_files(folder)
        (folder / INCLUDED_CONFIG).write_text(json.dumps(self.config))
