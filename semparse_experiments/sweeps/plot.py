"""A study's plot, as SVG. It has a panel for each metric on each data set."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from semparse_experiments.sweeps.summary import Row
from semparse_experiments.sweeps.tables import is_share

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "",  # The same numbers give the same file.
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_MARKERS = "os^Dv"
_COLUMNS = 3


def _draw_system(
    axes: Axes, places: Sequence[float], rows: Sequence[Row], metric: str, number: int
) -> Any:
    """A line through the means, with bars of one standard deviation and a dot for each seed."""
    scale, colour = 100 if is_share(metric) else 1, f"C{number % 10}"
    scores = [row["metrics"][metric] for row in rows]
    for place, score in zip(places, scores, strict=True):
        values = scale * np.array(score["values"])
        axes.plot([place] * len(values), values, ".", color=colour, alpha=0.4)
    means = [scale * score["mean"] for score in scores]
    bars = [scale * (score["deviation"] or 0) for score in scores]
    marker = _MARKERS[number % len(_MARKERS)]
    return axes.errorbar(places, means, bars, color=colour, marker=marker, capsize=3)


def figure_of(summary: dict[str, Any]) -> Figure:
    """A learning curve has a line for each system. Otherwise the systems stand side by side."""
    scores = summary["scores"]
    systems = list(dict.fromkeys(row["system"] for row in scores))
    sizes = sorted({row["size"] for row in scores} - {None})
    panels: dict[tuple[str, str], list[Row]] = {}
    for row in scores:
        for metric in filter(row["metrics"].__contains__, summary["metrics"]):
            panels.setdefault((row["data"], metric), []).append(row)

    columns = min(len(panels), _COLUMNS)
    lines = -(-len(panels) // columns)
    figure, handles = Figure((1 + 4 * columns, 3.8 * lines), layout="constrained"), {}
    for place, ((data_set, metric), rows) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(lines, columns, place, title=data_set, ylabel=metric)
        for number, system in enumerate(systems):
            if own := [row for row in rows if row["system"] == system]:
                places = [row["size"] for row in own] if len(sizes) > 1 else [number]
                handles[system] = _draw_system(axes, places, own, metric, number)
        if len(sizes) > 1:
            axes.set(xscale="log", xlabel=f"share of {summary['curve']}")
            axes.set_xticks(sizes, [f"{100 * size:g}%" for size in sizes])
            axes.minorticks_off()
        else:
            axes.set_xticks(range(len(systems)), systems, rotation=20, ha="right")
            axes.set_xlim(-0.5, len(systems) - 0.5)
        axes.grid(axis="y", alpha=0.3)
    if len(sizes) > 1:
        figure.legend(handles.values(), handles, loc="outside upper center", ncols=4, frameon=False)
    return figure


def svg(summary: dict[str, Any]) -> str:
    with matplotlib.rc_context(_STYLE):
        metadata = {"Date": None, "Creator": None}
        figure_of(summary).savefig(text := io.StringIO(), format="svg", metadata=metadata)
    return text.getvalue()
