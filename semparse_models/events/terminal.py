"""Events laid out for a terminal: each sentence, and under it a small table."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import IO

from semparse_models.events.cues import ASSERTED, NEGATED, UNCERTAIN
from semparse_models.events.finding import Event
from semparse_models.events.participants import Participant
from semparse_models.events.rows import EventTable, head_words, words_at, words_of
from semparse_models.formats.table import BOLD, DIM, printable, styled, wrapped
from semparse_models.structures import Document, Sentence

_HEADER = ("status", "agent", "predicate", "patient", "details")
#: A terminal's codes for green, red and yellow.
_COLOURS = {ASSERTED: "32", NEGATED: "31", UNCERTAIN: "33"}
#: A longer agent or patient is cut, since the sentence is shown above it.
_WIDEST_CELL = 26


def _participant(sentence: Sentence, participant: Participant | None) -> str:
    """Its words, and for a pronoun the head that it stands for."""
    if participant is None:
        return ""
    words = words_of(sentence, participant) or ""
    if participant.is_named_elsewhere:
        return f"{words} ({head_words(sentence, participant)})"
    return words


def _cut(cell: str) -> str:
    return (
        textwrap.shorten(cell, _WIDEST_CELL, placeholder="…") if len(cell) > _WIDEST_CELL else cell
    )


def _cells(sentence: Sentence, event: Event, shows_roles: bool) -> list[str]:
    named = [("time", event.time), ("place", event.place), *event.others]
    details = [
        f"{name}: {_participant(sentence, participant)}"
        for name, participant in (event.roles.items() if shows_roles else named)
        if participant
    ]
    cue = f" ({words_at(sentence, event.cue)})" if event.cue else ""
    agent, patient = (_participant(sentence, who) for who in (event.agent, event.patient))
    cells = [event.status + cue, _cut(agent), event.predicate, _cut(patient), "; ".join(details)]
    return list(map(printable, cells))


def _lines(
    sentence: Sentence, events: list[Event], shows_roles: bool, stream: IO[str]
) -> Iterator[str]:
    yield styled(wrapped(printable(sentence.text), 0, stream), BOLD, stream)
    rows = [list(_HEADER), *(_cells(sentence, event, shows_roles) for event in events)]
    widths = [max(len(row[column]) for row in rows) + 2 for column in range(len(_HEADER) - 1)]
    for event, (*cells, details) in zip([None, *events], rows, strict=True):
        status, *others = (cell.ljust(width) for cell, width in zip(cells, widths, strict=True))
        rest = ("".join(others) + wrapped(details, sum(widths) + 2, stream)).rstrip()
        if event:
            yield f"  {styled(status, _COLOURS[event.status], stream)}{rest}"
        else:
            yield f"  {styled(status + rest, DIM, stream)}"


def write(documents: Iterable[Document], stream: IO[str], table: EventTable) -> None:
    """A sentence with no event is left out."""
    for document in documents:
        for sentence in document.sentences:
            if events := table.events(sentence):
                lines = _lines(sentence, events, bool(table.roles), stream)
                stream.write("\n".join(lines) + "\n\n")
