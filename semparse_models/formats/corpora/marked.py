"""Frames marked in brackets, one sentence a line: `[Mechanic: Kim] [*Repair: fixed] the pump.`

The star marks the target, and the later pieces of a target with a gap have two stars. A sentence
with several events is repeated, once for each. A line with no bracket has no frame, and one that
ends with `[partial]` may have frames that are not marked. A backslash makes the next character
plain text.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import IO, NamedTuple

from more_itertools import all_equal, divide

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats import offsets, schema
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Frame, Sentence
from semparse_models.structures.records import FRAMES, PROPBANK
from semparse_models.text.words import ENGLISH

logger = logging.getLogger(__name__)

_PARTIAL = "[partial]"
_PIECE = re.compile(
    r"""
    \[ (?P<stars>\*{0,2}) (?P<label>(?:\\.|[^\\\[\]:])+) : \s*
    | (?P<close>\])
    | (?P<stray>\[)
    | \\(?P<escaped>.)
    | (?P<plain>[^\\\[\]]+|\\)
    """,
    re.VERBOSE,
)
_ESCAPED = re.compile(r"\\(.)")
_TO_ESCAPE_IN_TEXT = re.compile(r"[\\\[\]]")
_TO_ESCAPE_IN_LABELS = re.compile(r"[\\\[\]:*]")
_REMEDY = r"mark a span as [Role: words] or [*Frame: words], and write \[ or \] for a plain bracket"


class _Mark(NamedTuple):
    start: int
    end: int
    is_target: bool
    label: str
    #: Whether it has two stars, which say that it is a piece of the target before it.
    continues: bool = False


class _Line(NamedTuple):
    number: int
    text: str
    frames: list[schema.MarkedFrameObject]
    is_partial: bool


def _text_and_marks(line: str) -> tuple[str, list[_Mark]]:
    text, opened, marks = "", list[_Mark](), list[_Mark]()
    for piece in _PIECE.finditer(line):
        if piece["label"]:
            label = _ESCAPED.sub(r"\1", piece["label"]).strip()
            stars = len(piece["stars"])
            opened.append(_Mark(len(text), len(text), stars > 0, label, continues=stars == 2))
        elif piece["close"] and opened:
            marks.append(opened.pop()._replace(end=len(text.rstrip())))
        elif piece["close"] or piece["stray"]:
            raise InputError(f"the bracket at column {piece.start() + 1} marks nothing; {_REMEDY}")
        else:
            text += piece["escaped"] or piece["plain"]
    if opened:
        raise InputError(f"the bracket of {opened[-1].label[:60]} is never closed")
    for mark in marks:
        if mark.end <= mark.start:
            raise InputError(f"the brackets of {mark.label[:60]} hold no words")
    return text, sorted(marks)


def _frame_name(marks: list[_Mark]) -> str:
    names = sorted({mark.label for mark in marks if mark.is_target})
    if not names:
        raise InputError("the line has roles and no target; mark that as [*Frame: word]")
    if len(names) > 1:
        raise InputError(f"the line has {' and '.join(names)}; repeat the sentence for each frame")
    return names[0]


def _frame(name: str, marks: list[_Mark]) -> schema.MarkedFrameObject:
    spans = [(mark, {"start": mark.start, "end": mark.end}) for mark in marks]
    entry = {
        "frame": name,
        "target": [span for mark, span in spans if mark.is_target],
        "arguments": [span | {"role": mark.label} for mark, span in spans if not mark.is_target],
    }
    return schema.validated(schema.MarkedFrameObject, entry)


def _parallel_events(marks: list[_Mark], count: int) -> list[list[_Mark]] | None:
    """That many events, if the line gives each the same roles, two or more, in the same order."""
    events = [list(event) for event in divide(count, marks)]
    patterns = [[(mark.is_target, mark.label) for mark in event] for event in events]
    return events if all_equal(patterns) and len(set(patterns[0])) > 2 else None


def _frames(text: str, marks: list[_Mark], place: str) -> list[schema.MarkedFrameObject]:
    """One star after a gap is ambiguous, since files from earlier releases have no second star."""
    if not marks:
        return []
    name, events = _frame_name(marks), [marks]
    pieces = pairwise(mark for mark in marks if mark.is_target)
    gaps = [text[left.end : right.start] for left, right in pieces if not right.continues]
    if count := sum(bool(gap.strip()) for gap in gaps):
        events = _parallel_events(marks, count + 1) or events
        reading = f"{len(events)} events" if len(events) > 1 else "one target with a gap"
        logger.warning(
            f"{place}: the starred words are read as {reading}; repeat the sentence for each "
            f"event, or write [**{name}: …] on the later pieces of one target"
        )
    return [_frame(name, event) for event in events]


def _lines(source: Source) -> Iterator[_Line]:
    for number, line in read_lines(source.path, source.encoding):
        if line := line.strip():
            with located(source.path, number):
                text, marks = _text_and_marks(line.removesuffix(_PARTIAL).rstrip())
                frames = _frames(text, marks, f"{source.path}:{number}")
                yield _Line(number, text, frames, line.endswith(_PARTIAL))


def read(source: Source, report: Report, language: str = ENGLISH) -> Iterator[Document]:
    source.allow_selectors()
    for text, copies in groupby(_lines(source), lambda line: line.text):
        lines = list(copies)
        distinct = {frame.model_dump_json(): frame for line in lines for frame in line.frames}
        is_partial = any(line.is_partial for line in lines)
        entry = schema.MarkedTextObject(text=text, frames=[*distinct.values()], partial=is_partial)
        with located(source.path, lines[0].number):
            document = offsets.document_of(entry, language, report)
        yield document


def read_propositions(source: Source, report: Report) -> Iterator[Document]:
    """The same format, with rolesets in place of frames. A folder stands for its `.txt` files."""

    def moved(sentence: Sentence) -> Sentence:
        renamed = sentence.with_annotations({FRAMES: None, PROPBANK: sentence.frames})
        return renamed.marked_partial(FRAMES, False).marked_partial(PROPBANK, sentence.partial)

    for path in source.files_with_suffix(".txt"):
        for document in read(source._replace(path=path), report):
            yield replace(document, sentences=tuple(map(moved, document.sentences)))


def _marks_of(frame: Frame, sentence: Sentence) -> list[_Mark]:
    """Brackets must nest, so the target is cut wherever an argument starts or ends inside it."""
    cuts = {edge for _, start, end in frame.arguments for edge in (start, end)}
    starts = [token for token in frame.target if token - 1 not in frame.target or token in cuts]
    ends = [
        token + 1 for token in frame.target if token + 1 not in frame.target or token + 1 in cuts
    ]
    pieces = [
        _Mark(*sentence.characters(start, end), True, frame.name or "?", start != starts[0])
        for start, end in zip(starts, ends, strict=True)
    ]
    arguments = [
        _Mark(*sentence.characters(start, end), False, role) for role, start, end in frame.arguments
    ]
    return sorted([*arguments, *pieces], key=lambda mark: (mark.start, -mark.end, mark.is_target))


def _marked(text: str, marks: list[_Mark]) -> str:
    written, open_ends = "", list[int]()
    for position, character in enumerate(text):
        for mark in (mark for mark in marks if mark.start == position):
            if open_ends and mark.end > open_ends[-1]:
                raise InputError(f"the argument {mark.label} crosses another, as no bracket can")
            label = _TO_ESCAPE_IN_LABELS.sub(r"\\\g<0>", mark.label)
            written += f"[{'*' * (mark.is_target + mark.continues)}{label}: "
            open_ends.append(mark.end)
        written += " " if character.isspace() else _TO_ESCAPE_IN_TEXT.sub(r"\\\g<0>", character)
        while open_ends and open_ends[-1] == position + 1:
            written += "]"
            open_ends.pop()
    return written


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    for document in documents:
        for sentence in (sentence for sentence in document.sentences if sentence.words):
            ending = f" {_PARTIAL}\n" if sentence.partial else "\n"
            for marks in [_marks_of(frame, sentence) for frame in sentence.frames or ()] or [[]]:
                stream.write(_marked(sentence.text, marks) + ending)
