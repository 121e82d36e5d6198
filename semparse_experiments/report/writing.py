"""Writes the report of `allennlp analyze`, which compares systems on gold data."""

import json
import logging
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from semparse_experiments.kinds import KINDS, Settings
from semparse_experiments.pairing import ontology_for, pair_task, tasks_in
from semparse_experiments.report import numbers, page
from semparse_models.errors import InputError
from semparse_models.files import atomic_write, refuse_overwriting
from semparse_models.formats.source import Source

logger = logging.getLogger(__name__)


def _compared_tasks(
    gold: Source, systems: Mapping[str, Source], wanted: str | None
) -> list[tuple[str, str | None]]:
    """Each task's kind, with its name if the kind alone does not say which task it is."""
    tasks = tasks_in(gold)
    if wanted:
        named = tasks_in(next(iter(systems.values()))) | tasks
        if wanted not in named:
            raise InputError(f"the files have no task {wanted!r}, only {', '.join(named)}")
        return [(named[wanted], wanted)]
    if len(tasks) > 1:
        offered = [tasks_in(system) for system in systems.values()]
        kinds = list(tasks.values())
        return [
            (kind, None if kinds.count(kind) == 1 else task)
            for task, kind in tasks.items()
            if all(
                task in own if kinds.count(kind) > 1 else kind in own.values() for own in offered
            )
        ]
    return [(kind, None) for kind in tasks.values()]


def _plots(tasks: Mapping[str, Any]) -> dict[str, str]:
    """Each as SVG, by its name."""
    from semparse_experiments.report import plots

    return {
        plot.__name__: svg
        for task in tasks.values()
        for plot in (plots.lengths, plots.calibration)
        if KINDS[task["kind"]].has_breakdown and (svg := plot(task["systems"]))
    }


def write_report(
    gold: Source,
    systems: Mapping[str, Source],
    folder: Path,
    ontology_path: str | None = None,
    task: str | None = None,
    samples: int = 10_000,
) -> None:
    """Compares the systems on each task that they share with `gold`, or on the one named."""
    if not find_spec("matplotlib"):
        raise InputError("analyze needs matplotlib; pip install 'semparse-models[plots]'")
    if samples < 1:
        raise InputError(f"--samples must be 1 or more, not {samples}")
    inputs = [source.path for source in (gold, *systems.values())]
    if not all(path.is_file() or path.is_dir() for path in inputs):
        raise InputError("analyze reads its inputs more than once; give files, and not pipes")
    tasks = {}
    for kind, wanted in _compared_tasks(gold, systems, task):
        settings = Settings(ontology_for(kind, gold, ontology_path), gold_tags=True)
        paired = {name: pair_task(kind, gold, system, wanted) for name, system in systems.items()}
        pairs = {name: each.pairs for name, each in paired.items()}
        tasks[next(iter(paired.values())).name] = numbers.of_task(kind, pairs, settings, samples)
    if not tasks:
        raise InputError("no analysis is in this and in every system's file", str(gold))

    drawn = _plots(tasks)
    files = {f"{name}.svg": svg for name, svg in drawn.items()}
    files["report.json"] = json.dumps({"gold": str(gold), "tasks": tasks}, indent=2) + "\n"
    files["report.html"] = page.page(str(gold), tasks, drawn)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        refuse_overwriting(folder / name, *inputs)
        with atomic_write(folder / name) as file:
            file.write(content)
    logger.info("Wrote %s", folder / "report.html")
