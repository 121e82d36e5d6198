"""A paragraph as its reader sees it: runs of tokens with spaces between them, on lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from semparse_models.text.marks import (
    CLOSING_BRACKETS,
    CLOSING_QUOTES,
    OPENING_BRACKETS,
    OPENING_QUOTES,
)
from semparse_models.text.tokenizer import FOOTNOTE_MARK, Span
from semparse_models.text.visible import HYPHENATION
from semparse_models.text.words import normalize

_OPENING, _CLOSING = OPENING_QUOTES | OPENING_BRACKETS, CLOSING_QUOTES | CLOSING_BRACKETS
_PAIRED = {*_OPENING, *_CLOSING, '"'}
#: The straight mark that closes each of these.
_STRAIGHT_CLOSER = {'"': '"', "`": "'"}
_CLOSING_CHARACTERS = re.escape("".join(sorted({*_CLOSING, *_STRAIGHT_CLOSER.values()})))
_CLOSER = re.compile(f"[{_CLOSING_CHARACTERS}]+")

#: Final punctuation at the end of a run, with any closing quotation marks and brackets.
STOP = re.compile(f"[.!?。][{_CLOSING_CHARACTERS}]*$")

_TERMINAL = re.compile(r"[.!?…。！？]+")
_SPACES = {" ", "\u00a0", "\u202f", "\u2009"}
_FOOTNOTES = re.compile(
    rf"(?: ?(?:{FOOTNOTE_MARK}|\[[a-z]+ (?:needed|\d+)\]))+|(?<=[a-z]{{3}}\.)\d{{1,3}}(?=\s+[A-Z])"
)
_LINE_BREAK = re.compile(r"[\n\r\v\f\x85\u2028\u2029]")
_BULLET = re.compile(r"[•‣◦▪■●○►➢✓\uf0b7]")
_LIST_MARKER = re.compile(r"[*+·–—-]|\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)]")
#: Only so many of a run's first and last characters matter.
_EDGE = 30


class Run(NamedTuple):
    """Tokens that no sentence ends between, such as `(late),`. Footnote marks are left out."""

    first_token: int
    start: int
    text: str
    last_word: str
    starts_line: bool

    @property
    def ends_with_abbreviation(self) -> bool:
        """The tokenizer leaves its stop on an abbreviation that it knows."""
        return self.last_word.endswith(".") and self.last_word[0].isalpha()


class Line(NamedTuple):
    """Lines that a hyphenated word joins count as one line, with the width of the last of them."""

    first_run: int
    runs: Sequence[Run]
    width: int
    indent: int

    @property
    def starts_in_lower_case(self) -> bool:
        return self.runs[0].text[0].islower()

    @property
    def ends_with_stop(self) -> bool:
        return bool(STOP.search(self.runs[-1].text))

    @property
    def is_in_capitals(self) -> bool:
        """Whether it has three words or more, and nearly all of its letters are capitals."""
        letters = [letter for run in self.runs for letter in run.text if letter.isalpha()]
        return len(self.runs) > 2 and sum(map(str.isupper, letters)) > 0.8 * len(letters)


def _run(first_token: int, start: int, words: Sequence[str], starts_line: bool) -> Run:
    text = "".join(words)
    text = text if len(text) <= 2 * _EDGE else text[:_EDGE] + text[-_EDGE:]
    return Run(first_token, start, text, words[-1][-_EDGE:], starts_line)


def _spaces_inside_marks(text: str, spans: Sequence[Span]) -> Iterator[int]:
    """The offsets of the spaces that part a mark from what it encloses, as in `( late )`.

    French has them, and so does text that was tokenized before. Straight double marks open and
    close in turn. A straight single mark may be an apostrophe, so it only closes a backtick.
    """
    awaited: set[str] = set()
    for start, end in spans:
        mark = text[start:end]
        if mark not in _PAIRED and mark not in awaited:
            continue
        opens = mark not in _CLOSING and mark not in awaited
        awaited.discard(mark)
        if opens and mark in _STRAIGHT_CLOSER:
            awaited.add(_STRAIGHT_CLOSER[mark])
        if text[max(start - 1, 0) : end + 1].strip() == mark:
            yield end if opens else start - 1


def runs_of(text: str, spans: Sequence[Span]) -> Iterator[Run]:
    """A run ends at white space, and where a word follows final punctuation with no space."""
    in_footnotes = {
        offset
        for mark in _FOOTNOTES.finditer(text, spans[0][0], spans[-1][1])
        if mark.start() > spans[0][0] and not text[mark.start() - 1].isspace()
        for offset in range(*mark.span())
    }
    inside_marks = set(_spaces_inside_marks(text, spans))
    words: list[str] = []
    first_token, starts_line, after_terminal, previous_end = 0, True, False, spans[0][0]
    for token, (start, end) in enumerate(spans):
        is_after_hyphen = HYPHENATION.match(text, previous_end - 1)
        is_inside_mark = previous_end in inside_marks and text[previous_end:start] in _SPACES
        gap = "" if is_after_hyphen or is_inside_mark else text[previous_end:start]
        previous_end = end
        if start in in_footnotes:
            continue
        word = normalize(text[start:end])
        if end - 1 in in_footnotes:  # The tokenizer left the mark on its word.
            word = text[start : next(at for at in range(start, end) if at in in_footnotes)]
        if words and (gap or (after_terminal and word[0].isalnum() and not word[0].islower())):
            yield _run(first_token, spans[first_token][0], words, starts_line)
            first_token, starts_line, words = token, bool(_LINE_BREAK.search(gap)), []
        words.append(word)
        closes = after_terminal and not gap and _CLOSER.fullmatch(word)
        after_terminal = bool(closes or _TERMINAL.fullmatch(word))
    yield _run(first_token, spans[first_token][0], words, starts_line)


def _last_line(text: str) -> str:
    return _LINE_BREAK.split(text)[-1]


def _width(text: str, runs: Sequence[Run]) -> int:
    return len(_last_line(text[runs[0].start : runs[-1].start + len(runs[-1].text) - 1])) + 1


def _indent(text: str, runs: Sequence[Run], first_run: int) -> int:
    """It is 0 for a paragraph's first line."""
    before = text[runs[max(first_run - 1, 0)].start : runs[first_run].start]
    return len(_last_line(before).expandtabs())


def lines_of(text: str, runs: Sequence[Run]) -> list[Line]:
    starts = [index for index, run in enumerate(runs) if run.starts_line]
    return [
        Line(start, runs[start:end], _width(text, runs[start:end]), _indent(text, runs, start))
        for start, end in pairwise([*starts, len(runs)])
    ]


def list_markers(runs: Sequence[Run], lines: Sequence[Line]) -> set[int]:
    """The runs that open the items of a list.

    A dash or a number may also start a line of wrapped prose. So a paragraph's only marker counts
    only if it starts the paragraph, or follows a stop or a colon.
    """
    marked = [
        line.first_run
        for line in lines
        if len(line.runs) > 1 and _LIST_MARKER.fullmatch(line.runs[0].text)
    ]
    if len(marked) == 1 and marked[0] and runs[marked[0] - 1].text[-1] not in ".!?:":
        marked = []
    return {*marked, *(index for index, run in enumerate(runs) if _BULLET.match(run.text))}
