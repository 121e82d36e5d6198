"""The short form of a `jsonl` entry: a text, and frames that are marked by character offsets."""

from dataclasses import replace
from itertools import pairwise

from semparse_models.errors import InputError
from semparse_models.formats import schema
from semparse_models.formats.source import Report
from semparse_models.structures import Argument, Document, Frame, Sentence
from semparse_models.text.segmentation import sentence_over, split_sentences
from semparse_models.text.tokens import tokens_under


def _check(span: schema.OffsetsObject, text: str, what: str) -> None:
    found = text[span.start : span.end]
    if span.end > len(text) or not found.strip():
        extent = f"runs from {span.start} to {span.end}"
        raise InputError(f"{what} {extent}, which is no words of a text of {len(text)} characters")
    if span.text not in (None, found):
        remedy = "offsets count code points from 0, and `end` is exclusive"
        raise InputError(f"{what} is {span.text[:60]!r}, but covers {found[:60]!r}; {remedy}")


def _extent(frame: schema.MarkedFrameObject) -> tuple[int, int]:
    spans = [*frame.target, *frame.arguments]
    return min(span.start for span in spans), max(span.end for span in spans)


def _sentences(entry: schema.MarkedTextObject, language: str) -> list[Sentence]:
    """Splits the text into sentences, and joins any two that one frame runs across."""
    extents = [_extent(frame) for frame in entry.frames]
    groups: list[list[tuple[int, int]]] = []  # The character spans of each sentence's tokens.
    for sentence in split_sentences(entry.text, language):
        offset = sentence.offset
        previous_end = groups[-1][-1][1] if groups else 0
        is_crossed = any(start < previous_end and offset < end for start, end in extents)
        if not groups or not is_crossed:
            groups.append([])
        tokens = (sentence.characters(*span) for span in pairwise(range(len(sentence) + 1)))
        groups[-1] += [(offset + start, offset + end) for start, end in tokens]
    return [sentence_over(entry.text, spans) for spans in groups]


def _frame(entry: schema.MarkedFrameObject, sentence: Sentence, report: Report) -> Frame | None:
    """The frame with token positions for its offsets, or `None` if it is in another sentence."""

    def tokens(span: schema.OffsetsObject) -> range:
        start, end = span.start - sentence.offset, span.end - sentence.offset
        covered = tokens_under(sentence, start, end)
        if covered and sentence.characters(covered.start, covered.stop) != (start, end):
            report.note("spans moved to the edges of their tokens", repr(sentence.text[:60]))
        return covered

    if not (target := sorted({token for piece in entry.target for token in tokens(piece)})):
        return None
    in_order = sorted(entry.arguments, key=lambda argument: argument.start)
    spans = [(argument.role, tokens(argument)) for argument in in_order]
    arguments = tuple(Argument(role, span.start, span.stop) for role, span in spans)
    return Frame(tuple(target), entry.frame, entry.lexical_unit, arguments)


def document_of(entry: schema.MarkedTextObject, language: str, report: Report) -> Document:
    for frame in entry.frames:
        for piece in frame.target:
            _check(piece, entry.text, f"the target of {frame.frame}")
        for argument in frame.arguments:
            _check(argument, entry.text, f"the argument {argument.role}")
    sentences = []
    for sentence in _sentences(entry, language):
        frames = filter(None, (_frame(frame, sentence, report) for frame in entry.frames))
        sentences.append(replace(sentence, frames=tuple(frames), partial=entry.partial))
    return Document(entry.text, tuple(sentences), entry.id, entry.meta)
