"""The runs that a study asks for."""

from collections import Counter
from collections.abc import Collection, Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

from semparse_experiments.sweeps.runs import SHARED, EnsembleRun, Run, TrainingRun, shared_names
from semparse_experiments.sweeps.study import DEVELOPMENT, Config, Study, corpus_names
from semparse_models.errors import InputError, check_name

#: AllenNLP's default seeds. Seed 1 keeps these, or the config's own.
_SEEDS = {"random_seed": 13370, "numpy_seed": 1337, "pytorch_seed": 133}


def _seeded(config: Config, seed: int) -> Config:
    own = {key: config[key] for key in _SEEDS if isinstance(config.get(key), int)}
    return config | {key: first + seed - 1 for key, first in (_SEEDS | own).items()}


def _on_subset(config: Config, corpus: str, size: float) -> Config:
    """A smaller subset is repeated more often, so that every size has as many steps."""
    config = deepcopy(config)
    loader = config["data_loader"]
    subsets, shares = loader.get("subsets") or {}, loader.get("shares") or {}
    loader["subsets"] = subsets | {corpus: subsets.get(corpus, 1) * size}
    loader["shares"] = shares | {corpus: shares.get(corpus, 1) / size}
    return config


def _data_sets(study: Study, config: Config) -> dict[str, Any]:
    """The development data, and of each test set the corpora that the config has too."""
    own = corpus_names(config, "train_data_path") + corpus_names(config, "validation_data_path")
    sets = {DEVELOPMENT: config.get("validation_data_path")}
    for name, paths in study.test.items():
        sets[name] = {corpus: path for corpus, path in paths.items() if corpus in own}
    return {name: data for name, data in sets.items() if data}


def _runs_at(size: float | None, study: Study, folder: Path) -> Iterator[Run]:
    """The runs for one point of the curve, or all the runs if there is no curve."""
    at_size = "" if size is None else f"@{size:g}"
    test_files = [pair for paths in study.test.values() for pair in paths.items()]

    def prepared(config: Config, seed: int) -> Config:
        if study.curve and size and study.curve.corpus in corpus_names(config, "train_data_path"):
            config = _on_subset(config, study.curve.corpus, size)
        return _seeded(config, seed)

    shared = {
        name: TrainingRun(
            folder=folder / f"{name}{at_size}",
            config=prepared(config, 1),
            test_files=test_files,
        )
        for name, config in study.shared.items()
    }

    def trained(system: str, seed: int) -> TrainingRun:
        config = study.systems[system]
        if not (data_sets := _data_sets(study, config)):
            raise InputError(f"{system} has no validation_data_path or test set to be scored on")
        for name in shared_names(config):
            check_name(name, shared, f"{system} uses {SHARED}{name}, which `shared` lacks")
        return TrainingRun(
            folder=folder / f"{system}{at_size}-{seed}",
            system=system,
            seed=seed,
            size=size,
            data_sets=data_sets,
            needs={name: shared[name] for name in shared_names(config)},
            config=prepared(config, seed),
            test_files=test_files,
        )

    for seed in range(1, study.seeds + 1):
        yield from (trained(system, seed) for system in study.names if system in study.systems)
    for name, ensemble in study.ensembles.items():
        count = ensemble.members
        for seed in range(1, max(study.seeds // count, 1) + 1):
            members = [trained(ensemble.system, (seed - 1) * count + n + 1) for n in range(count)]
            yield EnsembleRun(
                folder=folder / f"{name}{at_size}-{seed}",
                system=name,
                seed=seed,
                size=size,
                data_sets=members[0].data_sets,
                needs={member.name: member for member in members},
                calibrate_on=ensemble.calibrate_on,
            )


def _check_test_readers(study: Study) -> None:
    configs = study.systems.values()
    readers = {name for config in configs for name in config["dataset_reader"].get("readers", ())}
    for name, paths in study.test.items():
        for corpus in paths:
            check_name(corpus, readers, f"no system has a reader {corpus!r} for the set {name}")


def plan(study: Study, folder: Path, systems: Collection[str] | None = None) -> list[Run]:
    """The runs of these systems, or of all, each after the runs that it needs.

    Every system gets its first seed before any gets a second, so early tables have every row.
    """
    for name in systems or ():
        check_name(name, study.names, f"the study has no system {name!r}")
    _check_test_readers(study)
    sizes = sorted(set(study.curve.sizes)) if study.curve else [None]
    runs = [run for size in sizes for run in _runs_at(size, study, folder)]
    chosen = [run for run in runs if systems is None or run.system in systems]
    chosen.sort(key=lambda run: run.seed)
    in_order = (each for run in chosen for each in run.with_needs())
    planned = list({(run.system, run.name): run for run in in_order}.values())
    for name, count in Counter(run.name.casefold() for run in planned).items():
        if count > 1:
            raise InputError(f"two runs would share the folder {name}; rename one")
    return planned
