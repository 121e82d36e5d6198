"""Splits raw text into sentences and tokens, by spaCy's rules. No model is downloaded."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, islice
from typing import Any

from semparse_models.errors import InputError
from semparse_models.structures import Sentence
from semparse_models.structures.records import MAX_SENTENCE_LENGTH
from semparse_models.text.words import ENGLISH, composed

_Span = tuple[int, int]

_CHUNK = re.compile(r"\S+")
# spaCy's rules take quadratic time on a long run with no space, so such a run stays one token.
# Languages that are written without spaces have other tokenizers.
_MAX_CHUNK_LENGTH = 100
_TERMINAL = re.compile(r"[.!?…]+|[。！？]+")
_CLOSER = re.compile(r"""["'”’)\]}»]+""")
_BLANK_LINE = re.compile(r"\n\s*\n")
# spaCy takes these for contractions that lack their apostrophe.
_ENGLISH_WORDS = {"id", "Id", "wed", "Wed"}
#: spaCy remembers every word that it sees, so a tokenizer is made anew after this many.
_MAX_VOCABULARY = 50_000


@cache
def tokenizer_for(language: str) -> Any:
    import spacy

    try:
        tokenizer = spacy.blank(language).tokenizer
    except ImportError as error:
        remedy = "give a code such as en or de, or xx for rules that fit most languages"
        raise InputError(
            f"no tokenizer for the language {language!r} ({error}); {remedy}"
        ) from None
    if language == ENGLISH:
        tokenizer.rules = {
            word: rule for word, rule in tokenizer.rules.items() if word not in _ENGLISH_WORDS
        }
    return tokenizer


def _decomposed_offsets(text: str) -> list[int]:
    """The offset of each character in the text's decomposed (NFD) form.

    Texts that differ only in how accents are encoded have the same decomposed form, so these
    offsets align them.
    """
    return list(accumulate((len(unicodedata.normalize("NFD", char)) for char in text), initial=0))


@lru_cache(maxsize=2**15)
def _tokenize_chunk(chunk: str, language: str) -> tuple[_Span, ...]:
    chunk = chunk.encode(errors="replace").decode()
    tokens = tokenizer_for(language)(composed(chunk))
    if len(tokens.vocab) > _MAX_VOCABULARY:
        tokenizer_for.cache_clear()
    spans = tuple((token.idx, token.idx + len(token)) for token in tokens)
    if composed(chunk) == chunk:
        return spans
    in_original, in_composed = map(_decomposed_offsets, (chunk, composed(chunk)))
    moved = (
        (bisect_left(in_original, in_composed[start]), bisect_left(in_original, in_composed[end]))
        for start, end in spans
    )
    return tuple((start, end) for start, end in moved if start < end)


def _token_spans(text: str, language: str) -> Iterator[_Span]:
    for chunk in _CHUNK.finditer(text):
        offset, is_long = chunk.start(), len(chunk[0]) > _MAX_CHUNK_LENGTH
        if is_long and hasattr(tokenizer_for(language), "rules"):
            yield chunk.span()
        else:
            tokenize = _tokenize_chunk.__wrapped__ if is_long else _tokenize_chunk
            yield from (
                (offset + start, offset + end) for start, end in tokenize(chunk[0], language)
            )


def sentence_over(text: str, spans: Sequence[_Span]) -> Sentence:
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
    spans = list(islice(_token_spans(text, language), MAX_SENTENCE_LENGTH + 1))
    check_length(len(spans))
    return [sentence_over(text, spans)] if spans else []


def split_sentences(text: str, language: str = ENGLISH) -> list[Sentence]:
    return [
        sentence_over(text, spans) for spans in group_tokens(text, _token_spans(text, language))
    ]


def group_tokens(text: str, spans: Iterable[_Span]) -> list[list[_Span]]:
    """Groups the spans of tokens into sentences.

    A sentence ends at a blank line, at the limit on length, or where final punctuation is followed
    by a token that can start a sentence.
    """
    groups: list[list[_Span]] = []
    after_terminal = False
    for start, end in spans:
        word = text[start:end]
        gap = text[groups[-1][-1][1] : start] if groups else ""
        closes = after_terminal and not gap and _CLOSER.fullmatch(word)
        opens = word[0].isalnum() or (gap and word[0] not in ".,;:!?")
        if (
            not groups
            or len(groups[-1]) == MAX_SENTENCE_LENGTH
            or _BLANK_LINE.search(gap)
            or (after_terminal and opens and not _continues(text[slice(*groups[-1][-1])], word))
        ):
            groups.append([])
        groups[-1].append((start, end))
        after_terminal = bool(closes or _TERMINAL.fullmatch(word))
    return groups


def _continues(previous: str, word: str) -> bool:
    """Whether the sentence goes on, as after the quotation in `"Why?" she asked`."""
    return word[0].islower() and previous not in (".", "!", "?")
