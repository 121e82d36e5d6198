"""Finds the stretches of a document that are between quotation marks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semparse_models.structures import Sentence
from semparse_models.text.marks import CLOSING_QUOTES, OPENING_QUOTES
from semparse_models.text.words import normalize

_DOUBLE, _SINGLE = {'"', "«", "»"}, {"'"}
#: Newswire opens a quotation with these, which other tokenizers and stored analyses have apart.
_BACKTICKS = ("`", "`")
#: A quotation that is still open after this many tokens had a stray mark.
_MAX_TOKENS = 600


class Quoted(NamedTuple):
    """Its first and last tokens, counted from the start of the document."""

    first: int
    last: int


class _Mark(NamedTuple):
    token: int
    is_double: bool
    may_open: bool
    may_close: bool


def _mark(sentence: Sentence, token: int, place: int) -> _Mark:
    """A straight mark opens if it touches only the next word, and closes if only the last."""
    word, (start, end) = sentence.words[token], sentence.characters(token, token + 1)
    before, after = sentence.text[max(start - 1, 0) : start], sentence.text[end : end + 1]
    touches_last, touches_next = bool(before.strip()), bool(after.strip())
    if touches_last and touches_next:  # As in `said:"Go` and `go",`.
        touches_last = not after.isalnum()
        touches_next = not touches_last
    may_open = word in OPENING_QUOTES or (word not in CLOSING_QUOTES and not touches_last)
    may_close = word in CLOSING_QUOTES or (word not in OPENING_QUOTES and not touches_next)
    if normalize(word) in _DOUBLE:
        return _Mark(place, True, may_open, may_close)
    # A single mark after a letter may be an apostrophe, as in "the boys' room".
    follows_word = token > 0 and sentence.words[token - 1][-1].isalnum()
    is_spaced = may_open and may_close
    return _Mark(place, False, may_open and not (is_spaced and follows_word), may_close)


def _marks(sentences: Sequence[Sentence]) -> Iterator[_Mark]:
    offset = 0
    for sentence in sentences:
        for token, word in enumerate(sentence.words):
            if sentence.words[token : token + 2] == _BACKTICKS:
                yield _Mark(offset + token, is_double=True, may_open=True, may_close=False)
            elif sentence.words[max(token - 1, 0) : token + 1] == _BACKTICKS:
                continue
            elif not word.isalnum() and normalize(word) in _DOUBLE | _SINGLE:
                yield _mark(sentence, token, offset + token)
        offset += len(sentence)


def find_quotations(sentences: Sequence[Sentence]) -> list[Quoted]:
    """The outermost quotations, with their marks.

    A speech of several paragraphs opens each with a mark and closes only the last, so a second
    opening mark ends a quotation too.
    """
    words = [word for sentence in sentences for word in sentence.words]
    found: list[Quoted] = []
    opening: _Mark | None = None
    for mark in _marks(sentences):
        if opening and mark.token - opening.token > _MAX_TOKENS:
            opening = None
        if opening is None:
            opening = mark if mark.may_open else None
        elif mark.is_double != opening.is_double:
            continue
        elif mark.may_close and _can_end(words, opening, mark):
            found.append(Quoted(opening.token, mark.token))
            opening = None
        elif mark.may_open and not mark.may_close:
            if mark.is_double:
                found.append(Quoted(opening.token, mark.token - 1))
            opening = mark
    return found


def _can_end(words: Sequence[str], opening: _Mark, mark: _Mark) -> bool:
    """Speech in single marks ends in punctuation. Only a few words, such as a title, need none."""
    is_short = mark.token - opening.token <= 5
    return mark.is_double or is_short or not words[mark.token - 1][-1].isalnum()
