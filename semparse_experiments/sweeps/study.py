"""A study's Jsonnet file. docs/experiments.md describes its keys."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

from allennlp.common.params import _environment_variables, evaluate_file
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from semparse_models.errors import InputError, check_name, located
from semparse_models.training.config_files import overridden

Config = dict[str, Any]

#: The name of the data that each config gives as its `validation_data_path`.
DEVELOPMENT = "dev"
UNNAMED_TEST = "test"
#: Names go into the names of files, and into Markdown.
_NAME = re.compile(r"[^\W_][\w .,+=-]{0,99}")


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Curve(_Section):
    """A learning curve: every system is trained on each of these shares of one corpus."""

    corpus: str
    sizes: list[Annotated[float, Field(gt=0, le=1)]] = Field(min_length=1)


class Ensemble(_Section):
    """A system whose runs each average `members` runs of another system."""

    system: str
    members: int = Field(2, ge=2)
    calibrate_on: str | None = None


class Study(_Section):
    """Systems to compare.

    - `test` has each test set's paths, by the names of the configs' readers.
    - `baseline` is the system that the others are compared with. By default, every pair is.
    - `metrics` are those that the tables show. The default is each task's main one.
    - `shared` has models that are trained once, for the systems to use as `shared://NAME`.
    """

    systems: dict[str, Config] = Field(min_length=1)
    seeds: int = Field(3, ge=1, le=1000)
    test: dict[str, dict[str, str]] = {}
    baseline: str | None = None
    metrics: list[str] = []
    curve: Curve | None = None
    shared: dict[str, Config] = {}
    ensembles: dict[str, Ensemble] = {}

    @field_validator("test", mode="before")
    @classmethod
    def _gather_unnamed_set(cls, test: Any) -> Any:
        """`{dm: PATH}` is short for `{test: {dm: PATH}}`."""
        if not isinstance(test, dict):
            return test
        paths = {name: path for name, path in test.items() if isinstance(path, str)}
        named = {name: data for name, data in test.items() if name not in paths}
        return ({UNNAMED_TEST: paths} if paths else {}) | named

    @property
    def names(self) -> list[str]:
        """The systems and the ensembles, with the baseline first."""
        return sorted([*self.systems, *self.ensembles], key=lambda name: name != self.baseline)


def corpus_names(config: Config, key: str) -> list[str]:
    """The names in `train_data_path` or `validation_data_path`, which may be one plain path."""
    return list(config[key]) if isinstance(config.get(key), dict) else []


def _check(study: Study) -> None:
    for name in [*study.names, *study.shared, *study.test]:
        if not _NAME.fullmatch(name):
            rule = "start with a letter or a digit, and go on with those, spaces and _.,+=-"
            raise InputError(f"{name!r} cannot be part of a file's name; {rule}")
    for name, config in [*study.systems.items(), *study.shared.items()]:
        for key in ("dataset_reader", "data_loader", "trainer"):
            if not isinstance(config.get(key), dict):
                raise InputError(f"the config of {name} needs an object as its {key}")
    if DEVELOPMENT in study.test:
        raise InputError(f"{DEVELOPMENT} is the configs' development data; rename that test set")
    if study.baseline is not None:
        check_name(study.baseline, study.names, f"the baseline {study.baseline!r} is no system")
    for name, ensemble in study.ensembles.items():
        if name in study.systems:
            raise InputError(f"{name} is both a system and an ensemble; rename one")
        problem = f"ensembles.{name} is of {ensemble.system!r}, which is no system"
        check_name(ensemble.system, study.systems, problem)
    if curve := study.curve:
        configs = study.systems.values()
        corpora = {name for config in configs for name in corpus_names(config, "train_data_path")}
        check_name(curve.corpus, corpora, f"no system trains on the corpus {curve.corpus!r}")


def read_study(path: Path, overrides: str = "", **arguments: Any) -> Study:
    """`overrides` apply to every system. `arguments` are for a file that holds a function."""
    if not path.exists():
        raise InputError("no such file", path)
    codes = {name: json.dumps(value) for name, value in arguments.items()}
    text = evaluate_file(str(path), ext_vars=_environment_variables(), tla_codes=codes)
    if not isinstance(content := json.loads(text), dict) or "systems" not in content:
        example = "{seeds: 3, systems: {NAME: import 'CONFIG.jsonnet'}}"
        raise InputError(f"a study names its systems, as in {example}", path)
    with located(path):
        for key in content:
            check_name(key, Study.model_fields, f"a study has no key {key!r}")
        try:
            study = Study.model_validate(content)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
        _check(study)
    study.systems = {name: overridden(config, overrides) for name, config in study.systems.items()}
    return study
