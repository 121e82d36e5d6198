"""The marks on one line of the marked format, and which of them belong to one event."""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

_CLAUSE_BREAK = re.compile(r"[,;:.!?]|\b(and|or|but|then|while)\b", re.IGNORECASE)
_FINAL_CONJUNCTION = re.compile(r"(\b(and|but|then)|^\W*or)\s+$", re.IGNORECASE)


class Mark(NamedTuple):
    start: int
    end: int
    is_target: bool
    label: str
    #: Whether it has two stars, which say that it is a piece of the target before it.
    continues: bool = False


def _start_of_second_event(earlier: Mark, later: Mark, text: str, marks: list[Mark]) -> int | None:
    """An offset between two starred pieces, or `None` if they seem to be one target with a gap.

    They are two events if a conjunction comes just before the later piece. Otherwise it takes two
    signs, since a target with a gap may show any one: a role that each piece has an argument for,
    the same word twice, or a break between clauses.
    """
    if later.continues or not text[earlier.end : later.start].strip():
        return None
    arguments = [mark for mark in marks if not mark.is_target]
    before = {mark.label for mark in arguments if mark.end <= earlier.start}
    after = {mark.label for mark in arguments if later.end <= mark.start}
    between = [mark for mark in arguments if earlier.end <= mark.start and mark.end <= later.start]
    repeated_roles = ({mark.label for mark in between} & (before | after)) | (before & after)
    unmarked = [(left.end, right.start) for left, right in pairwise([earlier, *between, later])]
    breaks = [found.end() for span in unmarked for found in _CLAUSE_BREAK.finditer(text, *span)]
    first_word, second_word = (text[mark.start : mark.end].lower() for mark in (earlier, later))
    signs = len(repeated_roles) + bool(breaks) + (first_word == second_word)
    if signs < 2 and not _FINAL_CONJUNCTION.search(text[slice(*unmarked[-1])]):
        return None
    repeats = (mark.start for mark in between if mark.label in before)
    return breaks[-1] if breaks else next(repeats, later.start)


def events_of(text: str, marks: list[Mark]) -> list[list[Mark]]:
    """The marks of each event. They are given, and returned, in the order of the text."""
    pieces = pairwise(mark for mark in marks if mark.is_target)
    starts = [start for pair in pieces if (start := _start_of_second_event(*pair, text, marks))]
    events: list[list[Mark]] = [[] for _ in range(len(starts) + 1)]
    for mark in marks:
        events[bisect_right(starts, mark.start)].append(mark)
    return events
