"""Raw text into sentences and tokens, by spaCy's rules. No model is downloaded."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from semparse_models.structures import Sentence
from semparse_models.structures.records import MAX_SENTENCE_LENGTH

_Span = tuple[int, int]

_CHUNK = re.compile(r"\S+")
# spaCy's rules take quadratic time on a long run with no space, so such a run stays one token.
_MAX_CHUNK_LENGTH = 100
_TERMINAL = re.compile(r"[.!?…]+|[。！？]+")
_CLOSER = re.compile(r"""["'”’)\]}»]+""")
_BLANK_LINE = re.compile(r"\n\s*\n")


@cache
def _tokenizer() -> Any:
    import spacy

    return spacy.blank("en").tokenizer


def _token_spans(text: str) -> Iterator[_Span]:
    tokenizer = _tokenizer()
    for chunk in _CHUNK.finditer(text):
        if len(chunk[0]) > _MAX_CHUNK_LENGTH:
            yield chunk.span()
            continue
        for token in tokenizer(chunk[0].encode(errors="replace").decode()):
            yield chunk.start() + token.idx, chunk.start() + token.idx + len(token)


def _sentence(text: str, spans: list[_Span]) -> Sentence:
    offset = spans[0][0]
    words = tuple(text[start:end] for start, end in spans)
    return Sentence(text[offset : spans[-1][1]], words, tuple(s - offset for s, _ in spans), offset)


def as_one_sentence(text: str) -> list[Sentence]:
    """The text's one sentence, or none if it has no token. Reading stops just past the limit."""
    spans = list(islice(_token_spans(text), MAX_SENTENCE_LENGTH + 1))
    return [_sentence(text, spans)] if spans else []


def split_sentences(text: str) -> list[Sentence]:
    """A sentence ends at a blank line, at the limit of length, or at a stop before a new start."""
    groups: list[list[_Span]] = []
    stopped = False
    for start, end in _token_spans(text):
        word = text[start:end]
        gap = text[groups[-1][-1][1] : start] if groups else ""
        closes = stopped and not gap and _CLOSER.fullmatch(word)
        opens = word[0].isalnum() or (gap and word[0] not in ".,;:!?")
        if (
            not groups
            or len(groups[-1]) == MAX_SENTENCE_LENGTH
            or _BLANK_LINE.search(gap)
            or (stopped and opens and not _continues(text[slice(*groups[-1][-1])], word))
        ):
            groups.append([])
        groups[-1].append((start, end))
        stopped = bool(closes or _TERMINAL.fullmatch(word))
    return [_sentence(text, spans) for spans in groups]


def _continues(previous: str, word: str) -> bool:
    """Whether the sentence goes on, as after the quotation in `"Why?" she asked`."""
    return word[0].islower() and previous not in (".", "!", "?")
