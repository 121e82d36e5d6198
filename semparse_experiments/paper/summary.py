"""The figures of the paper's tables, from the predictions of every run in a folder."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from semparse_experiments.paper.predictions import Corpus, Scores
from semparse_experiments.paper.tables import NAMES, RELEASES
from semparse_models.archives.configs import CONFIG
from semparse_models.formats.corpora.ontology import read_ontology
from semparse_models.formats.source import Source
from semparse_models.metrics.significance import paired_bootstrap, welch_test

#: For each system, each run's scores by corpus.
_Results = dict[str, list[dict[str, Scores]]]


def _run_folders(folder: Path, system: str) -> list[Path]:
    by_seed = {path.name.removeprefix(f"{system}-"): path for path in folder.glob(f"{system}-*")}
    return [by_seed[seed] for seed in sorted(filter(str.isdecimal, by_seed), key=int)]


def _predicted_corpora(run: Path, split: str, dm_tests: Mapping[str, Source]) -> dict[str, Corpus]:
    """Those that the run has parsed. DM's development set stands in for its test sets."""
    config = (run.with_name("full-1") if run.name.startswith("ensemble") else run) / CONFIG
    if not config.exists():
        return {}
    development, corpora = json.loads(config.read_bytes())["validation_data_path"], {}

    def add(name: str, task: str, source: Source) -> None:
        if Corpus(task, source).predictions(run).exists():
            corpora[name] = Corpus(task, source)

    if "frames" in development:
        add("frames", "frames", Source(Source.parse(development["frames"]).path, split))
    if "dm" in development:
        for name, source in dm_tests.items() if split == "test" else ():
            add(name, "dm", source)
        if corpora.keys().isdisjoint(dm_tests):
            add("dev", "dm", Source.parse(development["dm"]))
    return corpora


def _comparisons(results: _Results) -> Iterator[dict[str, Any]]:
    """FULL against each simpler system: over the first runs' sentences, and over seeds."""
    for system in results:
        if "full" not in results or system in ("full", "ensemble"):
            continue
        sides = results["full"], results[system]
        for corpus in filter(sides[0][0].__contains__, sides[1][0]):
            f1 = ([run[corpus].figures["f1"] for run in runs if corpus in run] for runs in sides)
            yield {
                "system": "full",
                "baseline": system,
                "corpus": corpus,
                **paired_bootstrap(sides[0][0][corpus].counts, sides[1][0][corpus].counts),
                "over_seeds": welch_test(*f1),
            }


def summarize(folder: Path, split: str, dm_tests: Mapping[str, Source]) -> dict[str, Any]:
    results: _Results = {}
    release = None
    for system in NAMES:
        for run in _run_folders(folder, system):
            if corpora := _predicted_corpora(run, split, dm_tests):
                scores = {name: corpus.score(run) for name, corpus in corpora.items()}
                results.setdefault(system, []).append(scores)
            if release is None and "frames" in corpora:
                release = RELEASES.get(len(read_ontology(corpora["frames"].source.path).roles))
    return {
        "release": release,
        "split": split,
        "dm_tests": {name: str(source) for name, source in dm_tests.items()},
        "results": {
            system: [{name: scores.figures for name, scores in run.items()} for run in runs]
            for system, runs in results.items()
        },
        "comparisons": list(_comparisons(results)),
    }
