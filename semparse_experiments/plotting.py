"""What the plots of reports and of studies share: their look, and their saving as SVG."""

import io
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.figure import Figure

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "",  # The same numbers give the same file.
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_MARKERS = "os^Dv"


def system_style(number: int) -> dict[str, Any]:
    """A system has the same colour and marker in every panel."""
    return {"color": f"C{number % 10}", "marker": _MARKERS[number % len(_MARKERS)]}


def add_legend(figure: Figure, lines_by_system: dict[str, Any]) -> None:
    lines = lines_by_system.values()
    figure.legend(lines, lines_by_system, loc="outside upper center", ncols=4, frameon=False)


def svg_of(draw: Callable[[], Figure]) -> str:
    """It calls `draw` itself, since Matplotlib reads the style both in drawing and in saving."""
    with matplotlib.rc_context(_STYLE):
        draw().savefig(svg := io.StringIO(), format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()
