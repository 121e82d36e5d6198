"""Books and wire stories indent the first line of a paragraph, and put no blank line before it.

This is a rule, as the blank line is. As a feature of the classifier it cuts twice as many sentences
of wire stories, since web text has too few paragraphs that end in an abbreviation to teach it.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from semparse_models.text.layout import Line

#: A line with less than this share of a wrapped line's width may be a heading.
_FULL = 0.7
#: A single space is more often a slip.
_MIN_INDENT = 2
#: No paragraph ends in a title, or in a mark that needs something after it, as a backslash does.
_UNFINISHED = re.compile(r"(\b(Dr|Gen|Gov|Messrs|Mrs?|Ms|Prof|Rep|Rev|Sen)\.|[\\([{=|&+/])$")


def _is_wrapped(line: Line, usual_width: float) -> bool:
    """Whether it is full, and ends in a letter or a comma. A row of a table ends in a number."""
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
        is_wrapped, is_after_first_indent = _is_wrapped(above, usual_width), bool(starts)
        is_unfinished = is_wrapped or _UNFINISHED.search(above.runs[-1].text)
        if line.indent >= margin + _MIN_INDENT and not is_unfinished:
            starts[line.first_run] = True
        elif is_after_first_indent and line.indent == margin and is_wrapped:
            starts[line.first_run] = False
    return starts
