"""Tokens that are already marked in a text, by white space or by offsets."""

import re
import sys
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from semparse_models.structures import Sentence
from semparse_models.text.visible import one_line

_WORD = re.compile(r"\S+")
_NOT_A_LETTER_OR_DIGIT = re.compile(r"-[LR][RSC]B-|[\W_]")


def split_on_spaces(text: str, cuts: Iterable[int] = (), **fields: Any) -> Sentence:
    """The sentence whose tokens end at white space, and at the offsets in `cuts`."""
    edges = sorted({0, len(text), *cuts})
    words = [word for start, end in pairwise(edges) for word in _WORD.finditer(text, start, end)]
    return Sentence(
        text,
        tuple([sys.intern(word[0]) for word in words]),
        tuple([word.start() for word in words]),
        **fields,
    )


def tokens_under(sentence: Sentence, start: int, end: int) -> range:
    """The tokens that overlap the characters from `start` to `end` of the sentence's text."""
    first = max(bisect_right(sentence.starts, start) - 1, 0)
    if first < len(sentence) and sentence.characters(first, first + 1)[1] <= start:
        first += 1
    return range(first, bisect_left(sentence.starts, end)) if start < end else range(0)


def fingerprint(text: str) -> str:
    """What two copies of a sentence share, whatever their case, spacing and punctuation."""
    return _NOT_A_LETTER_OR_DIGIT.sub("", unicodedata.normalize("NFKC", text)).casefold()


def as_written(sentence: Sentence, tokens: range) -> str:
    """The tokens as a reader of the text sees them, on one line."""
    start, end = sentence.characters(tokens.start, tokens.stop)
    return one_line(sentence.text[start:end])
