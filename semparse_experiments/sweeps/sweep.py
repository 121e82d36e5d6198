"""A whole sweep, from a study's file to its tables."""

import json
import logging
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from semparse_experiments.sweeps import tables
from semparse_experiments.sweeps.jobs import lock_for
from semparse_experiments.sweeps.plan import plan
from semparse_experiments.sweeps.runs import Run
from semparse_experiments.sweeps.scheduling import Options, Outcome, finish_runs
from semparse_experiments.sweeps.scores import Evaluation
from semparse_experiments.sweeps.study import Study, read_study
from semparse_experiments.sweeps.summary import summarize
from semparse_models.files import atomic_write

logger = logging.getLogger(__name__)

SUMMARY, TABLES = "tables.json", "tables.md"


def write_files(folder: Path, contents: Mapping[str, str]) -> None:
    for name, content in contents.items():
        with atomic_write(folder / name) as stream:
            stream.write(content)


def _write_tables(study: Study, runs: Sequence[Run], folder: Path) -> str:
    with lock_for(folder / TABLES):
        summary = summarize(study, runs)
        files = {SUMMARY: json.dumps(summary, indent=2) + "\n"}
        if summary["metrics"] and find_spec("matplotlib"):
            from semparse_experiments.sweeps import plot

            files[tables.PLOT] = plot.svg(summary)
        files[TABLES] = tables.markdown(summary, has_plot=tables.PLOT in files)
        write_files(folder, files)
    return files[TABLES]


def sweep(study_file: Path, folder: Path, overrides: str, options: Options) -> Outcome:
    """The tables are written again after each run, and cover the systems of other commands too."""
    options.check()
    study = read_study(study_file, overrides)
    chosen = plan(study, folder, options.systems)
    all_runs = plan(study, folder)
    for run in all_runs:
        run.check_folder()
    if not find_spec("matplotlib"):
        logger.warning("The plot needs matplotlib; pip install 'semparse-models[plots]'")
    write_tables = partial(_write_tables, study, all_runs, folder)
    failures = finish_runs(chosen, Evaluation(), options, after_each=write_tables)
    return Outcome(write_tables(), failures)
