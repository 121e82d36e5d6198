"""Books and wire stories indent the first line of a paragraph, and put no blank line before it."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from semparse_models.text.layout import Line

#: A line with less than this share of a wrapped line's width may be a heading.
_FULL = 0.7
#: A single space is more often a slip.
_MIN_INDENT = 2


def _is_wrapped(line: Line, usual_width: float) -> bool:
    """A line that ends in a number may be a row of a table."""
    ending = line.runs[-1].text[-1]
    return line.width >= _FULL * usual_width and (ending.isalpha() or ending == ",")


def starts_shown_by_indents(lines: Sequence[Line]) -> dict[int, bool]:
    """Whether a sentence starts at a line's first run, for the lines where indents settle it.

    A line that starts in lower case goes on with a sentence. All of those must be at the margin,
    or else the indents hang, as in a list. Lines before the first indent may be a title or byline.
    """
    margin = min((line.indent for line in lines[1:]), default=0)
    wraps = [(above, line) for above, line in pairwise(lines) if line.starts_in_lower_case]
    if {line.indent for _, line in wraps} != {margin}:
        return {}
    usual_width = median(above.width for above, _ in wraps)
    starts: dict[int, bool] = {}
    for above, line in pairwise(lines):
        is_wrapped = _is_wrapped(above, usual_width)
        if line.indent >= margin + _MIN_INDENT and not is_wrapped:
            starts[line.first_run] = True
        elif starts and line.indent == margin and is_wrapped:
            starts[line.first_run] = False
    return starts
