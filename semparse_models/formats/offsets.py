"""The short form of a `jsonl` entry: a text, and frames that are marked by offsets or by words."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from semparse_models.errors import InputError
from semparse_models.formats import schema
from semparse_models.formats.source import Report
from semparse_models.structures import Argument, Document, Frame, Sentence
from semparse_models.structures.records import FRAMES
from semparse_models.text.prefixes import hyphens_after_prefixes
from semparse_models.text.segmentation import sentence_over, split_sentences
from semparse_models.text.tokens import tokens_under


class _Span(NamedTuple):
    start: int
    end: int


class _PlacedFrame(NamedTuple):
    """A marked frame, with the offsets of each piece of its target and of each argument."""

    entry: schema.MarkedFrameObject
    target: list[_Span]
    arguments: list[tuple[_Span, str]]

    def edges(self) -> set[int]:
        spans = [*self.target, *(span for span, _ in self.arguments)]
        return {edge for span in spans for edge in span}


def find_once(words: str, text: str, what: str) -> tuple[int, int]:
    """The offsets of their only occurrence. Whole words count first: "he" is not in "the"."""
    literal = re.escape(words.strip())
    whole, anywhere = (
        [match.start() for match in re.finditer(f"(?={pattern})", text)] if literal else []
        for pattern in (rf"(?<!\w){literal}(?!\w)", literal)
    )
    if not (starts := whole or anywhere):
        raise InputError(f"{what} is {words[:60]!r}, which is not in the text")
    if len(starts) > 1:
        problem = f"{what} is {words[:60]!r}, which the text has {len(starts)} times"
        raise InputError(f"{problem}; give its `start` and `end` too")
    return starts[0], starts[0] + len(words.strip())


def _placed(span: schema.OffsetsObject, text: str, what: str) -> _Span:
    if span.start is None and span.end is None and span.text is not None:
        return _Span(*find_once(span.text, text, what))
    if span.start is None or span.end is None:
        raise InputError(f"{what} needs `start` and `end`, or only its `text`")
    found = text[span.start : span.end]
    if span.end > len(text) or not found.strip():
        extent = f"runs from {span.start} to {span.end}"
        raise InputError(f"{what} {extent}, which is no words of a text of {len(text)} characters")
    if span.text not in (None, found):
        remedy = "offsets count code points from 0, and `end` is exclusive"
        raise InputError(f"{what} is {span.text[:60]!r}, but covers {found[:60]!r}; {remedy}")
    return _Span(span.start, span.end)


def _placed_frame(entry: schema.MarkedFrameObject, text: str) -> _PlacedFrame:
    target = [_placed(piece, text, f"the target of {entry.frame}") for piece in entry.target]
    arguments = [
        (_placed(argument, text, f"the argument {argument.role}"), argument.role)
        for argument in entry.arguments
    ]
    return _PlacedFrame(entry, target, sorted(arguments, key=lambda pair: pair[0].start))


def _token_spans(sentence: Sentence, edges: set[int]) -> Iterator[tuple[int, int]]:
    """A prefixed word is split if its parts are marked apart, as in `[Degree: over]-[*paid]`."""
    for word, start in zip(sentence.words, sentence.starts, strict=True):
        start += sentence.offset
        hyphens = ({start + at, start + at + 1} for at in hyphens_after_prefixes(word))
        cuts = (cut for hyphen in hyphens if hyphen & edges for cut in hyphen)
        yield from pairwise(sorted({start, *cuts, start + len(word)}))


def _sentences(text: str, frames: list[_PlacedFrame], language: str) -> list[Sentence]:
    """Splits the text into sentences, and joins any two that one frame runs across."""
    extents = [(min(frame.edges()), max(frame.edges())) for frame in frames]
    edges = {edge for frame in frames for edge in frame.edges()}
    groups: list[list[tuple[int, int]]] = []  # The character spans of each sentence's tokens.
    for sentence in split_sentences(text, language):
        offset = sentence.offset
        previous_end = groups[-1][-1][1] if groups else 0
        is_crossed = any(start < previous_end and offset < end for start, end in extents)
        if not groups or not is_crossed:
            groups.append([])
        groups[-1] += _token_spans(sentence, edges)
    return [sentence_over(text, spans) for spans in groups]


def _frame(placed: _PlacedFrame, sentence: Sentence, report: Report) -> Frame | None:
    """The frame with token positions for its offsets, or `None` if it is in another sentence."""

    def tokens(span: _Span) -> range:
        start, end = span.start - sentence.offset, span.end - sentence.offset
        covered = tokens_under(sentence, start, end)
        if covered and sentence.characters(covered.start, covered.stop) != (start, end):
            report.note("spans moved to the edges of their tokens", repr(sentence.text[:60]))
        return covered

    if not (target := sorted({token for piece in placed.target for token in tokens(piece)})):
        return None
    spans = [(role, tokens(span)) for span, role in placed.arguments]
    arguments = tuple(Argument(role, span.start, span.stop) for role, span in spans)
    return Frame(tuple(target), placed.entry.frame, placed.entry.lexical_unit, arguments)


def document_of(entry: schema.MarkedTextObject, language: str, report: Report) -> Document:
    placed = [_placed_frame(frame, entry.text) for frame in entry.frames]
    sentences = []
    for sentence in _sentences(entry.text, placed, language):
        frames = filter(None, (_frame(frame, sentence, report) for frame in placed))
        annotated = sentence.with_annotation(FRAMES, tuple(frames))
        sentences.append(annotated.marked_partial(FRAMES, entry.partial))
    return Document(entry.text, tuple(sentences), entry.id, entry.meta)
