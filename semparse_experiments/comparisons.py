"""A significance test as the cells of a table, for `analyze`, `sweep` and `reproduce`."""

from typing import Any

COMPARISON_HEADINGS = ("difference in F1", "95% interval", "p")


def comparison_cells(comparison: dict[str, Any], is_share: bool = True) -> list[str]:
    """The result of `paired_bootstrap` or `welch_test`, in the order of `COMPARISON_HEADINGS`.

    A difference between shares, such as two F1 scores, is in percentage points.
    """

    def signed(key: str) -> str:
        # The `z` keeps a minus off a difference that rounds to zero.
        return f"{100 * comparison[key]:+z.2f}" if is_share else f"{comparison[key]:+z.3f}"

    if "p" not in comparison:
        return [signed("difference"), "", ""]
    return [signed("difference"), f"{signed('low')} to {signed('high')}", f"{comparison['p']:.4f}"]
