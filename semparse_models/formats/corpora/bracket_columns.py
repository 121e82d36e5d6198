"""Labelled spans as a column of a CoNLL file, with a cell for each token: `(S(NP*`, `*`, `*))`."""

import re
import sys
from collections.abc import Iterable

from semparse_models.errors import InputError
from semparse_models.formats.corpora.brackets import MAX_DEPTH, escape
from semparse_models.structures import Bracket

EMPTY_CELL = "*"

_CELL = re.compile(r"((?:\([^()*\x00-\x1f]+)*)\*(\)*)")


def read_column(cells: Iterable[tuple[int, str]], column_number: int) -> list[Bracket]:
    """The spans, in the order in which they open. Each cell comes with the number of its line."""
    spans: list[Bracket] = []
    unclosed: list[tuple[int, int]] = []  # Each has an index in `spans` and the line that opens it.
    for token, (line, cell) in enumerate(cells):
        if cell == EMPTY_CELL:
            continue
        if not (match := _CELL.fullmatch(cell)):
            problem = f"expected brackets around a *, as in (ARG0* or *), and found {cell[:40]!r}"
            raise InputError(f"column {column_number}: {problem}", line=line)
        for label in match[1].split("(")[1:]:
            unclosed.append((len(spans), line))
            spans.append(Bracket(sys.intern(label), token, token))
        if len(unclosed) > MAX_DEPTH:
            problem = f"the brackets are over the limit of {MAX_DEPTH:,} levels"
            raise InputError(f"column {column_number}: {problem}", line=line)
        for _ in match[2]:
            if not unclosed:
                raise InputError(f"column {column_number}: a ) closes nothing", line=line)
            index, _ = unclosed.pop()
            spans[index] = spans[index]._replace(end=token + 1)
    if unclosed:
        index, line = unclosed[-1]
        problem = f"({spans[index].label[:40]} is never closed; a ) is missing"
        raise InputError(f"column {column_number}: {problem}", line=line)
    return spans


def format_column(spans: Iterable[Bracket], length: int) -> list[str]:
    """The cells for spans that may nest but not cross. Of two equal spans, the first is outside."""
    openings, closings = [""] * length, [""] * length
    enclosing: list[Bracket] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        while enclosing and enclosing[-1].end <= span.start:
            enclosing.pop()
        if enclosing and enclosing[-1].end < span.end:
            raise InputError(f"{enclosing[-1].label} and {span.label} cross, which brackets cannot")
        enclosing.append(span)
        openings[span.start] += "(" + escape(span.label).replace(EMPTY_CELL, "_")
        closings[span.end - 1] += ")"
    return [
        opening + EMPTY_CELL + closing for opening, closing in zip(openings, closings, strict=True)
    ]
