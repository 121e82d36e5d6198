"""A study's summary as Markdown."""

import re
from collections.abc import Iterator, Sequence
from statistics import mean, stdev
from typing import Any

from semparse_experiments.comparisons import comparison_cells
from semparse_experiments.sweeps.study import DEVELOPMENT, UNNAMED_TEST
from semparse_experiments.sweeps.summary import Row

PLOT = "plot.svg"

_SHARE = re.compile(r"(.*_)?(f1|precision|recall|accuracy|las|uas|match|share)")
_LEVEL = 0.05
_TITLES = {DEVELOPMENT: "Development data", UNNAMED_TEST: "Test set"}


def is_share(metric: str) -> bool:
    """Whether the metric is shown in per cent."""
    return bool(_SHARE.fullmatch(metric))


def _escaped(text: str) -> str:
    """A plugin may give its metrics any names."""
    return re.sub(r"[\\|<`*\[&]", r"\\\g<0>", text)


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """One table under its heading, or none if it has no rows."""
    if rows:
        lines = header, ["---"] * len(header), *rows
        body = "\n".join(f"| {' | '.join(map(_escaped, line))} |" for line in lines)
        yield f"## {title}\n\n{body}"


def mean_cell(values: Sequence[float], in_per_cent: bool = True) -> str:
    """The mean, and the standard deviation if there are several values."""
    if not values:
        return ""
    figures = [mean(values), stdev(values)] if len(values) > 1 else values
    return " ± ".join(f"{100 * each:.1f}" if in_per_cent else f"{each:.3f}" for each in figures)


def _verdict(comparison: Row) -> str:
    if "p" not in comparison:
        return "no test"
    if comparison["p"] >= _LEVEL:
        return "no clear difference"
    return "higher" if comparison["difference"] > 0 else "lower"


def _size_cells(row: Row) -> list[str]:
    return [] if row["size"] is None else [f"{100 * row['size']:g}%"]


def _score_cells(row: Row, metrics: Sequence[str]) -> list[str]:
    values = {metric: figures["values"] for metric, figures in row["metrics"].items()}
    means = [mean_cell(values.get(metric, ()), is_share(metric)) for metric in metrics]
    return [*_size_cells(row), row["system"], str(max(map(len, values.values()))), *means]


def _difference_cells(row: Row) -> list[str]:
    test = comparison_cells(row, is_share(row["metric"]))
    return [*_size_cells(row), row["system"], row["baseline"], row["metric"], *test, _verdict(row)]


def _tables_of(data_set: str, summary: dict[str, Any]) -> Iterator[str]:
    title = _TITLES.get(data_set, f"Test set {data_set}")
    size = [f"share of {summary['curve']}"] if summary["curve"] else []
    rows = [row for row in summary["scores"] if row["data"] == data_set]
    metrics = [name for name in summary["metrics"] if any(name in row["metrics"] for row in rows)]
    cells = [_score_cells(row, metrics) for row in rows]
    yield from table(title, [*size, "system", "seeds", *metrics], cells)
    header = [*size, "system", "against", "metric", "difference", "95% interval", "p", "verdict"]
    cells = [_difference_cells(row) for row in summary["comparisons"] if row["data"] == data_set]
    yield from table(f"{title}, differences", header, cells)


def markdown(summary: dict[str, Any], has_plot: bool) -> str:
    parts = ["# Results", "A score is the mean over seeds, ± the standard deviation."]
    for data_set in dict.fromkeys(row["data"] for row in summary["scores"]):
        parts += _tables_of(data_set, summary)
    if summary["comparisons"]:
        parts.append(
            f"The test is Welch's t-test over seeds, and a verdict needs p < {_LEVEL}. There is no "
            "test if a system has one seed, or if neither system's scores vary."
        )
    if names := summary["unreported_metrics"]:
        parts.append(f"No finished run reports {_escaped(', '.join(names))}.")
    if names := summary["unfinished"]:
        parts.append(f"Not finished: {', '.join(names)}.")
    if has_plot:
        parts.append(f"![The scores of each system]({PLOT})")
    return "\n\n".join(parts) + "\n"
