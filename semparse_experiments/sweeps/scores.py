"""Scores a run as `allennlp evaluate` does, and keeps the scores in the run's folder."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

from allennlp.common import Params
from allennlp.data import DataLoader
from allennlp.models import Model, load_archive
from allennlp.training.util import evaluate

from semparse_experiments.sweeps.runs import Run
from semparse_models.files import atomic_write
from semparse_models.models.parser import Parser
from semparse_models.training.defaults import scoring_loader


class Scorer(Protocol):
    """What is done with a trained run, for each of its data sets."""

    def is_scored(self, run: Run, data_set: str) -> bool: ...

    def score(self, run: Run, data_set: str, device: int) -> None: ...


def _path(run: Run, data_set: str) -> Path:
    return run.folder / f"scores.{data_set}.json"


def read_scores(run: Run, data_set: str) -> dict[str, Any] | None:
    """The `metrics`, and the names of the `main` ones, if the run is scored on the set's files."""
    if not (path := _path(run, data_set)).exists():
        return None
    scores: dict[str, Any] = json.loads(path.read_bytes())
    return scores if scores["data"] == run.data_sets[data_set] else None


def _main_metrics(model: Model, metrics: Mapping[str, float]) -> list[str]:
    """Each task's F1, or else the first figure that its metric reports."""
    if not isinstance(model, Parser) or not model.tasks:
        return list(metrics)
    main = []
    for task in model.tasks:
        own = [name for name in metrics if name.startswith(f"{task}_")]
        own = [name for name in own if name != f"{task}_loss"]
        main += [f"{task}_f1"] if f"{task}_f1" in own else own[:1]
    return main


class Evaluation:
    """The scorer for any model, whose tasks bring their own metrics."""

    def is_scored(self, run: Run, data_set: str) -> bool:
        return read_scores(run, data_set) is not None

    def score(self, run: Run, data_set: str, device: int) -> None:
        archive, data = load_archive(run.archive, device), run.data_sets[data_set]
        settings = Params(scoring_loader(archive.config.as_dict(quiet=True)))
        reader = archive.validation_dataset_reader
        loader = DataLoader.from_params(settings, reader=reader, data_path=data)
        loader.index_with(archive.model.vocab)
        metrics = evaluate(archive.model, loader, device)
        scores = {"data": data, "main": _main_metrics(archive.model, metrics), "metrics": metrics}
        with atomic_write(_path(run, data_set)) as stream:
            json.dump(scores, stream, indent=2)
