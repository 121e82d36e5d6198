"""What `tables.json` holds: a study's scores by seed, and tests of their differences."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import mean, stdev
from typing import Any

from semparse_experiments.sweeps.runs import Run
from semparse_experiments.sweeps.scores import read_scores
from semparse_experiments.sweeps.study import DEVELOPMENT, Study
from semparse_models.metrics.significance import welch_test

Row = dict[str, Any]


def _statistics(by_seed: dict[int, float]) -> dict[str, Any]:
    values = list(by_seed.values())
    deviation = stdev(values) if len(values) > 1 else None
    return {"mean": mean(values), "deviation": deviation, "seeds": list(by_seed), "values": values}


def _row(runs: Sequence[Run], data_set: str) -> Row | None:
    """The scores of runs that differ only in their seeds, if any is scored on this set."""
    by_metric: dict[str, dict[int, float]] = defaultdict(dict)
    main: list[str] = []
    for run in runs:
        if data_set in run.data_sets and (scores := read_scores(run, data_set)):
            main = scores["main"]
            for metric, value in scores["metrics"].items():
                if isinstance(value, int | float) and math.isfinite(value):
                    by_metric[metric][run.seed] = value
    if not by_metric:
        return None
    metrics = {metric: _statistics(by_seed) for metric, by_seed in by_metric.items()}
    place = {"data": data_set, "size": runs[0].size, "system": runs[0].system}
    return place | {"main": main, "metrics": metrics}


def _comparisons(
    rows: Sequence[Row], metrics: Sequence[str], baseline: str | None
) -> Iterator[Row]:
    """The baseline's row must come before the others of its data and size."""
    for metric in metrics:
        for first, second in combinations([row for row in rows if metric in row["metrics"]], 2):
            is_alike = (first["data"], first["size"]) == (second["data"], second["size"])
            if is_alike and baseline in (None, first["system"]):
                place = {key: second[key] for key in ("data", "size", "system")}
                test = welch_test(*(row["metrics"][metric]["values"] for row in (second, first)))
                yield place | {"baseline": first["system"], "metric": metric} | test


def summarize(study: Study, runs: Sequence[Run]) -> dict[str, Any]:
    """It has whatever is scored so far, by this command or by another."""
    groups: dict[tuple[float, int], list[Run]] = defaultdict(list)
    for run in runs:
        if run.system is not None:
            groups[run.size or 1, study.names.index(run.system)].append(run)
    rows = [
        row
        for data_set in [DEVELOPMENT, *study.test]
        for _, group in sorted(groups.items())
        if (row := _row(group, data_set))
    ]
    main = list(dict.fromkeys(metric for row in rows for metric in row.pop("main")))
    reported = {metric for row in rows for metric in row["metrics"]}
    metrics = [metric for metric in study.metrics if metric in reported] or main
    return {
        "metrics": metrics,
        "unreported_metrics": [metric for metric in study.metrics if metric not in reported],
        "curve": study.curve and study.curve.corpus,
        "scores": rows,
        "comparisons": list(_comparisons(rows, metrics, study.baseline)),
        "unfinished": [run.name for run in runs if not run.is_made()],
    }
