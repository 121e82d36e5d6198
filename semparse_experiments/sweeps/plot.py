"""A study's plot, as SVG. It has a panel for each metric on each data set."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from semparse_experiments.plotting import add_legend, svg_of, system_style
from semparse_experiments.sweeps.summary import Row
from semparse_experiments.sweeps.tables import is_share

_COLUMNS = 3


def _draw_system(
    axes: Axes, places: Sequence[float], rows: Sequence[Row], metric: str, number: int
) -> Any:
    """A line through the means, with bars of one standard deviation and a dot for each seed."""
    scale, style = 100 if is_share(metric) else 1, system_style(number)
    scores = [row["metrics"][metric] for row in rows]
    for place, score in zip(places, scores, strict=True):
        values = scale * np.array(score["values"])
        axes.plot([place] * len(values), values, ".", color=style["color"], alpha=0.4)
    means = [scale * score["mean"] for score in scores]
    bars = [scale * (score["deviation"] or 0) for score in scores]
    return axes.errorbar(places, means, bars, capsize=3, **style)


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
        add_legend(figure, handles)
    return figure


def svg(summary: dict[str, Any]) -> str:
    return svg_of(lambda: figure_of(summary))
