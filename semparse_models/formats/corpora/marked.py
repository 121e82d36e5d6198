"""Frames marked in brackets, one sentence a line: `[Mechanic: Kim] [*Repair: fixed] the pump.`

The star marks the target, and a target with a gap has it on each piece. A sentence with several
events is repeated, once for each. Starred pieces that look like two events are read as two, unless
the later has two stars. A line with no bracket has no frame, and one that ends with `[partial]` may
have frames that are not marked. A backslash makes the next character plain text.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import IO, NamedTuple

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats import offsets, schema
from semparse_models.formats.corpora.marks import Mark, events_of
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Frame, Sentence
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


class _Line(NamedTuple):
    number: int
    text: str
    frames: list[schema.MarkedFrameObject]
    is_partial: bool


def _text_and_marks(line: str) -> tuple[str, list[Mark]]:
    text, opened, marks = "", list[Mark](), list[Mark]()
    for piece in _PIECE.finditer(line):
        if piece["label"]:
            label = _ESCAPED.sub(r"\1", piece["label"]).strip()
            stars = len(piece["stars"])
            opened.append(Mark(len(text), len(text), stars > 0, label, continues=stars == 2))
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


def _frame_name(marks: list[Mark]) -> str:
    names = sorted({mark.label for mark in marks if mark.is_target})
    if not names:
        raise InputError("the line has roles and no target; mark that as [*Frame: word]")
    if len(names) > 1:
        raise InputError(f"the line has {' and '.join(names)}; repeat the sentence for each frame")
    return names[0]


def _frame(name: str, marks: list[Mark]) -> schema.MarkedFrameObject:
    spans = [(mark, {"start": mark.start, "end": mark.end}) for mark in marks]
    entry = {
        "frame": name,
        "target": [span for mark, span in spans if mark.is_target],
        "arguments": [span | {"role": mark.label} for mark, span in spans if not mark.is_target],
    }
    return schema.validated(schema.MarkedFrameObject, entry)


def _frames(
    text: str, marks: list[Mark], place: str, report: Report
) -> list[schema.MarkedFrameObject]:
    if not marks:
        return []
    name, events = _frame_name(marks), events_of(text, marks)
    if len(events) > 1:
        logger.warning(
            f"{place}: read as {len(events)} events of {name}, which share no argument; repeat the "
            f"sentence for each event, or write [**{name}: …] on the later pieces of one target"
        )
    for event in events:
        pieces = pairwise(mark for mark in event if mark.is_target)
        if any(text[left.end : right.start].strip() for left, right in pieces):
            report.note("targets with a gap, each read as one event", place)
    return [_frame(name, event) for event in events]


def _lines(source: Source, report: Report) -> Iterator[_Line]:
    for number, line in read_lines(source.path, source.encoding):
        if line := line.strip():
            with located(source.path, number):
                text, marks = _text_and_marks(line.removesuffix(_PARTIAL).rstrip())
                frames = _frames(text, marks, f"{source.path}:{number}", report)
                yield _Line(number, text, frames, line.endswith(_PARTIAL))


def read(source: Source, report: Report, language: str = ENGLISH) -> Iterator[Document]:
    source.allow_selectors()
    for text, copies in groupby(_lines(source, report), lambda line: line.text):
        lines = list(copies)
        distinct = {frame.model_dump_json(): frame for line in lines for frame in line.frames}
        is_partial = any(line.is_partial for line in lines)
        entry = schema.MarkedTextObject(text=text, frames=[*distinct.values()], partial=is_partial)
        with located(source.path, lines[0].number):
            document = offsets.document_of(entry, language, report)
        yield document


def _marks_of(frame: Frame, sentence: Sentence) -> list[Mark]:
    """Brackets must nest, so the target is cut wherever an argument starts or ends inside it."""
    cuts = {edge for _, start, end in frame.arguments for edge in (start, end)}
    starts = [token for token in frame.target if token - 1 not in frame.target or token in cuts]
    ends = [
        token + 1 for token in frame.target if token + 1 not in frame.target or token + 1 in cuts
    ]
    pieces = [
        Mark(*sentence.characters(start, end), True, frame.name or "?")
        for start, end in zip(starts, ends, strict=True)
    ]
    arguments = [
        Mark(*sentence.characters(start, end), False, role) for role, start, end in frame.arguments
    ]
    events = events_of(sentence.text, sorted([*arguments, *pieces]))
    pieces = [piece._replace(continues=piece not in events[0]) for piece in pieces]
    return sorted([*arguments, *pieces], key=lambda mark: (mark.start, -mark.end, mark.is_target))


def _marked(text: str, marks: list[Mark]) -> str:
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
