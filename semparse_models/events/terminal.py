"""Events laid out for a terminal: each sentence, and under it a small table."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import IO

from semparse_models.events.event import Event
from semparse_models.events.rows import EventTable
from semparse_models.events.view import EventView, Part
from semparse_models.formats.terminal import BOLD, DIM, printable, styled, wrapped
from semparse_models.structures import Document, Sentence
from semparse_models.structures.statuses import ASSERTED, NEGATED, UNCERTAIN

_HEADER = ("status", "agent", "predicate", "patient", "details")
#: A terminal's codes for green, red and yellow.
_COLOURS = {ASSERTED: "32", NEGATED: "31", UNCERTAIN: "33"}
#: A longer agent or patient is cut, since the sentence is shown above it.
_WIDEST_CELL = 26


def _short_cell(part: Part | None) -> str:
    cell = part.words + part.antecedent if part else ""
    is_long = len(cell) > _WIDEST_CELL
    return textwrap.shorten(cell, _WIDEST_CELL, placeholder="…") if is_long else cell


def _cells(view: EventView, shows_roles: bool) -> list[str]:
    parts = view.roles.values() if shows_roles else (view.time, view.place, *view.others)
    details = "; ".join(f"{part.name}: {part.words}{part.antecedent}" for part in parts if part)
    if view.event.source:
        details = "; ".join(filter(None, [details, f"source: {view.event.source}"]))
    status = (view.event.modality or view.event.status) + (f" ({view.cue})" if view.cue else "")
    agent, patient = _short_cell(view.agent), _short_cell(view.patient)
    return list(map(printable, [status, agent, view.event.predicate, patient, details]))


def _lines(
    sentence: Sentence, events: list[Event], shows_roles: bool, stream: IO[str]
) -> Iterator[str]:
    yield styled(wrapped(printable(sentence.text), 0, stream), BOLD, stream)
    rows = [list(_HEADER), *(_cells(EventView(sentence, event), shows_roles) for event in events)]
    widths = [max(len(row[column]) for row in rows) + 2 for column in range(len(_HEADER) - 1)]
    for event, (*cells, details) in zip([None, *events], rows, strict=True):
        status, *others = (cell.ljust(width) for cell, width in zip(cells, widths, strict=True))
        rest = ("".join(others) + wrapped(details, sum(widths) + 2, stream)).rstrip()
        if event:
            yield f"  {styled(status, _COLOURS[event.status], stream)}{rest}"
        else:
            yield f"  {styled(status + rest, DIM, stream)}"


def is_table_of_events(text: str) -> bool:
    """Whether the text starts as `write` starts a file."""
    return bool(re.match(rf".+\n  {' +'.join(_HEADER)}\r?\n", text))


def write(documents: Iterable[Document], stream: IO[str], table: EventTable) -> None:
    """A sentence with no event is left out."""
    for document in documents:
        for sentence in document.sentences:
            if events := table.events(sentence):
                lines = _lines(sentence, events, bool(table.roles), stream)
                stream.write("\n".join(lines) + "\n\n")
