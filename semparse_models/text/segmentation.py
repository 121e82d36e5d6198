"""Splits raw text into sentences of tokens. No model is downloaded."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby, islice, pairwise

from more_itertools import sliced, split_when

from semparse_models.errors import InputError
from semparse_models.structures import Sentence
from semparse_models.structures.records import MAX_SENTENCE_LENGTH
from semparse_models.text.boundaries import sentence_starts
from semparse_models.text.tokenizer import Span, token_spans
from semparse_models.text.visible import VisibleText
from semparse_models.text.words import ENGLISH

_BLANK_LINE = re.compile(r"\n\s*\n")


def sentence_over(text: str, spans: Sequence[Span]) -> Sentence:
    """The sentence whose tokens have these character offsets in the text."""
    offset = spans[0][0]
    words = tuple(text[start:end] for start, end in spans)
    starts = tuple(start - offset for start, _ in spans)
    return Sentence(text[offset : spans[-1][1]], words, starts, offset)


def check_length(tokens: int) -> None:
    if tokens > MAX_SENTENCE_LENGTH:
        raise InputError(
            f"a sentence is over the limit of {MAX_SENTENCE_LENGTH} tokens; "
            "split it, or give it as `text`"
        )


def as_one_sentence(text: str, language: str = ENGLISH) -> list[Sentence]:
    """The text's one sentence, or none if it has no token. Reading stops just past the limit."""
    visible = VisibleText(text)
    spans = list(islice(token_spans(visible.text, language), MAX_SENTENCE_LENGTH + 1))
    check_length(len(spans))
    return [sentence_over(text, visible.written_spans(spans))] if spans else []


def split_sentences(text: str, language: str = ENGLISH) -> list[Sentence]:
    """Tokens and sentences are found in the visible text, and keep the written text's offsets."""
    visible = VisibleText(text)
    groups = _group_tokens(visible.text, token_spans(visible.text, language), language)
    return [sentence_over(text, visible.written_spans(spans)) for spans in groups]


def split_at(text: str, starts: Sequence[int], language: str = ENGLISH) -> list[Sentence]:
    """The sentences that start at these offsets. A token belongs to the one in which it starts."""
    visible = VisibleText(text)
    spans = visible.written_spans(list(token_spans(visible.text, language)))
    groups = groupby(spans, lambda span: bisect_right(starts, span[0]))
    pieces = (piece for _, tokens in groups for piece in sliced(list(tokens), MAX_SENTENCE_LENGTH))
    return [sentence_over(text, piece) for piece in pieces]


def _group_tokens(text: str, spans: Iterable[Span], language: str) -> list[list[Span]]:
    """Groups the spans of tokens into sentences. A blank line or the limit on length ends one."""
    groups: list[list[Span]] = []
    for paragraph in split_when(spans, lambda a, b: bool(_BLANK_LINE.search(text, a[1], b[0]))):
        edges = [*sentence_starts(text, paragraph, language), len(paragraph)]
        for start, end in pairwise(edges):
            groups += sliced(paragraph[start:end], MAX_SENTENCE_LENGTH)
    return groups
