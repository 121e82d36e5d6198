"""One run of a study: a model that is made in a folder of its own, and never made twice."""

import json
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from allennlp.common import Params

from semparse_experiments.ensembles import write_ensemble
from semparse_experiments.sweeps.held_out import is_held_out, with_held_out
from semparse_experiments.sweeps.study import DEVELOPMENT, Config
from semparse_models.archives.configs import CONFIG
from semparse_models.archives.runs import ARCHIVE, is_finished
from semparse_models.errors import InputError, located
from semparse_models.files import atomic_write
from semparse_models.training.loader import BATCH_WORDS
from semparse_models.training.preflight import check_before_training
from semparse_models.training.run import check_unchanged, train

logger = logging.getLogger(__name__)

#: In a system's config, `shared://NAME` stands for the archive of a shared run.
SHARED = "shared://"
_REMEDY = "undo the change, delete this run's folder, or give the study a new folder"


def _with_shared(value: Any, archive_of: Callable[[str], str | None]) -> Any:
    """A copy of a config, or of a part of one, with each `shared://NAME` replaced."""
    if isinstance(value, dict):
        return {key: _with_shared(item, archive_of) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_shared(item, archive_of) for item in value]
    if isinstance(value, str) and value.startswith(SHARED):
        return archive_of(value.removeprefix(SHARED))
    return value


def shared_names(config: Config) -> list[str]:
    names: list[str] = []
    _with_shared(config, names.append)
    return names


def _step_size(config: Config) -> int:
    """The sentences or words behind one step of the optimizer."""
    loader, trainer = config["data_loader"], config["trainer"]
    batch = loader.get("batch_size") or loader.get("batch_words") or BATCH_WORDS
    return int(batch * trainer.get("num_gradient_accumulation_steps", 1))


@dataclass(kw_only=True)
class Run:
    """`data_sets` are what it is scored on, by name. A shared run has none, and no `system`."""

    folder: Path
    system: str | None = None
    seed: int = 1
    #: Its share of the learning curve's corpus.
    size: float | None = None
    data_sets: Mapping[str, Any] = field(default_factory=dict)
    #: The runs that must finish first.
    needs: Mapping[str, "Run"] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def archive(self) -> Path:
        return self.folder / ARCHIVE

    def with_needs(self) -> Iterator["Run"]:
        for run in self.needs.values():
            yield from run.with_needs()
        yield self

    def is_made(self) -> bool:
        raise NotImplementedError

    def check_config(self) -> None:
        """Refuses the mistakes that can be found before any corpus is read."""

    def check_folder(self) -> None:
        """Refuses a folder whose model was made from another config."""
        raise NotImplementedError

    def make(self, device: int, packages: Sequence[str]) -> None:
        """Writes the archive, going on from whatever the folder holds."""
        raise NotImplementedError

    def _check_unchanged(self, config: Config) -> None:
        try:
            check_unchanged(Params(deepcopy(config)), self.folder)
        except InputError as error:
            raise InputError(f"{error.problem}; {_REMEDY}", self.folder) from None


@dataclass(kw_only=True)
class TrainingRun(Run):
    """`test_files` are pairs of a reader's name and a path, whose sentences it may not learn."""

    config: Config
    test_files: Sequence[tuple[str, str]] = ()

    def is_made(self) -> bool:
        return is_finished(self.folder)

    def _stored_config(self) -> Config | None:
        """A run that stopped before it saved any weights is free to start with another config."""
        has_weights = self.archive.exists() or any(self.folder.glob("*.th"))
        path = self.folder / CONFIG
        return json.loads(path.read_bytes()) if has_weights and path.exists() else None

    def full_config(self) -> Config:
        config = _with_shared(self.config, lambda name: str(self.needs[name].archive))
        return with_held_out(config, self.test_files, self._stored_config())

    def check_config(self) -> None:
        config = _with_shared(self.config, lambda _: None)  # The archives may not exist yet.
        with located(self.system or self.name):
            check_before_training(Params(with_held_out(config, self.test_files)))

    def check_folder(self) -> None:
        if (stored := self._stored_config()) is None:
            return
        self._check_unchanged(config := self.full_config())
        if _step_size(config) != _step_size(stored):  # `train --recover` would allow it.
            raise InputError(f"its run had another batch size; {_REMEDY}", self.folder)
        tests = (paths for name, paths in self.data_sets.items() if name != DEVELOPMENT)
        for path in (path for paths in tests for path in paths.values()):
            if not is_held_out(path, stored):
                warning = "%s is a test set, and was not held out of the training of %s"
                logger.warning(warning, path, self.folder)

    def make(self, device: int, packages: Sequence[str]) -> None:
        config = self.full_config()
        if device >= 0:
            config["trainer"].setdefault("cuda_device", device)
        train(Params(config), self.folder, self.folder.exists(), include_package=list(packages))


@dataclass(kw_only=True)
class EnsembleRun(Run):
    """Its members are the runs that it needs."""

    calibrate_on: str | None

    def is_made(self) -> bool:
        return self.archive.exists()

    def _config(self) -> Config:
        members = {
            name: run.config for name, run in self.needs.items() if isinstance(run, TrainingRun)
        }
        return {"members": members, "calibrate_on": self.calibrate_on}

    def check_folder(self) -> None:
        if self.is_made() and (self.folder / CONFIG).exists():
            self._check_unchanged(self._config())

    def make(self, device: int, packages: Sequence[str]) -> None:
        self.folder.mkdir(exist_ok=True)
        with atomic_write(self.folder / CONFIG) as stream:
            json.dump(self._config(), stream, indent=2)
        members = [str(run.archive) for run in self.needs.values()]
        write_ensemble(members, self.archive, self.calibrate_on)
