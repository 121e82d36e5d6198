"""Runs the paper's study, training_configs/paper/study.jsonnet, and writes the paper's tables."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import training_configs
from semparse_experiments.paper import tables
from semparse_experiments.paper.predictions import Predictions
from semparse_experiments.paper.summary import summarize
from semparse_experiments.sweeps.jobs import lock_for
from semparse_experiments.sweeps.plan import plan
from semparse_experiments.sweeps.scheduling import Options, Outcome, finish_runs
from semparse_experiments.sweeps.study import Study, read_study
from semparse_experiments.sweeps.sweep import SUMMARY, TABLES, write_files
from semparse_models.errors import InputError, check_name
from semparse_models.formats.source import Source
from semparse_models.training.config_files import read_config

_CONFIGS = Path(training_configs.__file__).with_name("paper")


class Recipe(NamedTuple):
    """The arguments of the paper's study."""

    seeds: int
    #: The share of the paper's training steps.
    fraction: float
    #: The paths of DM's test sets, `id` and `ood`, where there are any.
    dm_tests: dict[str, str]
    #: A folder of configs to use in place of ours.
    configs: Path | None = None
    #: Changes to every config but the pruners'.
    overrides: str = ""

    def study(self, systems: Sequence[str]) -> Study:
        """Only these systems' configs are read, since the overrides may not suit the others."""
        if self.seeds < 1 or not 0 < self.fraction <= 1:
            raise InputError("--seeds is 1 or more, and --fraction is over 0 and at most 1")
        for name in systems:
            check_name(name, tables.NAMES, f"the paper has no system {name!r}")
        folder = self.configs or _CONFIGS
        configs = {
            name: read_config(folder / f"{name}.jsonnet", self.overrides).as_dict(quiet=True)
            for name in dict.fromkeys("full" if name == "ensemble" else name for name in systems)
        }
        if any(config["model"].get("pruner") for config in configs.values()):
            configs["pruners"] = read_config(folder / "pruners.jsonnet").as_dict(quiet=True)
        return read_study(
            _CONFIGS / "study.jsonnet",
            seeds=self.seeds,
            fraction=self.fraction,
            dm_tests={name: str(Source.parse(path)) for name, path in self.dm_tests.items()},
            configs=configs,
        )


def _write_tables(folder: Path, recipe: Recipe, systems: Sequence[str], split: str) -> str:
    """The tables keep the rows of other commands, whose flags the last summary has recorded."""
    with lock_for(folder / TABLES):
        last = json.loads((folder / SUMMARY).read_bytes()) if (folder / SUMMARY).exists() else {}
        dm_tests = {}
        for name, path in (last.get("dm_tests", {}) | recipe.dm_tests).items():
            with suppress(InputError):  # An earlier command's file may be gone.
                source = Source.parse(path)
                dm_tests[name] = source._replace(path=source.path.resolve())
        summary = summarize(folder, split, dm_tests) | {
            "fraction": recipe.fraction,
            "fractions": last.get("fractions", {}) | dict.fromkeys(systems, recipe.fraction),
        }
        text = tables.markdown(summary)
        write_files(folder, {SUMMARY: json.dumps(summary, indent=2) + "\n", TABLES: text})
    return text


def reproduce(folder: Path, recipe: Recipe, options: Options) -> Outcome:
    options.check()
    systems = list(tables.NAMES) if options.systems is None else options.systems
    runs = plan(recipe.study(systems), folder, systems)
    for run in runs:
        run.check_folder()
    failures = finish_runs(runs, Predictions(), options)
    split = "test" if options.scores_test_sets else "dev"
    with_members = [run.system for run in runs if run.system]
    return Outcome(_write_tables(folder, recipe, with_members, split), failures)
