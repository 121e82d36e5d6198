"""The report's two plots, as SVG."""

from typing import Any

from matplotlib.figure import Figure

from semparse_experiments.plotting import add_legend, svg_of, system_style

_Line = tuple[list[float], list[float]]


def _figure(panels: dict[str, dict[str, _Line]], diagonal: bool, axis: dict[str, Any]) -> Figure:
    names = list(dict.fromkeys(name for lines in panels.values() for name in lines))
    figure, handles = Figure((9, 3.8), layout="constrained"), {}
    for place, (title, lines) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(1, len(panels), place, ylabel=title, ylim=(0, 1.03))
        axes.grid(alpha=0.3)
        if diagonal:
            axes.axline((0, 0), slope=1, color="grey", linestyle=":")
        for name, line in lines.items():
            (handles[name],) = axes.plot(*line, markersize=4, **system_style(names.index(name)))
        axes.set(**axis)
        if "xticklabels" in axis:  # Ten ranges do not fit side by side.
            axes.tick_params("x", labelrotation=60)
    add_legend(figure, handles)
    return figure


def _plot(panels: dict[str, dict[str, _Line]], diagonal: bool = False, **axis: Any) -> str:
    """Each panel has its name on its vertical axis, and a line for each system."""
    return svg_of(lambda: _figure(panels, diagonal, axis))


def lengths(systems: dict[str, Any]) -> str:
    bins = sorted(
        {
            (row["shortest"], row["longest"])
            for entry in systems.values()
            for row in entry["by_length"]
        }
    )

    def line(entry: dict[str, Any], measure: str) -> _Line:
        known = [row for row in entry["by_length"] if row[measure] is not None]
        places = [float(bins.index((row["shortest"], row["longest"]))) for row in known]
        return places, [row[measure] for row in known]

    return _plot(
        {
            measure: {name: line(entry, measure) for name, entry in systems.items()}
            for measure in ("precision", "recall")
        },
        xlabel="tokens in the argument",
        xticks=range(len(bins)),
        xticklabels=[str(low) if low == high else f"{low}–{high}" for low, high in bins],
    )


def calibration(systems: dict[str, Any]) -> str | None:
    """Plots accuracy against confidence, or returns `None` if no system gives confidences."""
    panels: dict[str, dict[str, _Line]] = {}
    for name, entry in systems.items():
        for kind, figures in entry["calibration"].items():
            bins = figures["bins"]
            line = [row["confidence"] for row in bins], [row["accuracy"] for row in bins]
            panels.setdefault(f"share of {kind} that are right", {})[name] = line
    return _plot(panels, diagonal=True, xlabel="confidence", xlim=(0, 1.03)) if panels else None
