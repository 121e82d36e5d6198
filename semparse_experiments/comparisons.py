"""A significance test as the cells of a table, which `analyze` and `reproduce` both write."""

from typing import Any

COMPARISON_HEADINGS = ("difference in F1", "95% interval", "p")


def _points(difference: float) -> str:
    """In percentage points. The `z` keeps a minus off a difference that rounds to zero."""
    return f"{100 * difference:+z.2f}"


def comparison_cells(comparison: dict[str, Any]) -> list[str]:
    """The result of `paired_bootstrap`, in the order of `COMPARISON_HEADINGS`."""
    return [
        _points(comparison["difference"]),
        f"{_points(comparison['low'])} to {_points(comparison['high'])}",
        f"{comparison['p']:.4f}",
    ]
