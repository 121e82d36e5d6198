"""Treebanks have their own spellings of brackets and quotation marks, such as `-LRB-`."""

import re
from collections.abc import Iterable, Iterator, Sequence

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile("|".join(_BRACKETS))

_OPENING, _CLOSING, _STRAIGHT = "``", "''", '"'
_CURLY_MARKS = {"“": _OPENING, "”": _CLOSING, "‘": "`"}


def with_plain_brackets(word: str) -> str:
    """`f-LRB-x-RRB-` is `f(x)`."""
    return _ESCAPE.sub(lambda match: _BRACKETS[match[0]], word) if "B-" in word else word


def _standard(word: str) -> str:
    """The canonical spelling, which all the spellings of a word share."""
    if word.isalnum():
        return word
    return _CURLY_MARKS.get(word) or with_plain_brackets(word).replace("’", "'")


def _standard_words(words: Sequence[str]) -> Iterator[str]:
    """A straight `"` closes a quotation if one is open or the sentence ends, and else opens one."""
    is_in_quotation = False
    for place, word in enumerate(map(_standard, words), start=1):
        if word == _STRAIGHT:
            word = _CLOSING if is_in_quotation or place == len(words) else _OPENING
        if word in (_OPENING, _CLOSING):
            is_in_quotation = word == _OPENING
        yield word


class Spellings:
    """How a lexicon spells brackets, quotation marks and apostrophes.

    A treebank often has a mark in several spellings. The first of them in `known_words` is used
    for them all, so those words should come with the commonest first.
    """

    def __init__(self, known_words: Iterable[str]) -> None:
        self._usual: dict[str, str] = {}
        for word in known_words:
            for standard in (_OPENING, _CLOSING) if word == _STRAIGHT else (_standard(word),):
                self._usual.setdefault(standard, word)
        if "'" in self._usual:  # Some treebanks open a quotation with the apostrophe.
            self._usual.setdefault("`", self._usual["'"])

    def respell(self, words: Sequence[str]) -> list[str]:
        """The words of a sentence, as the lexicon has them."""
        return [self._usual.get(word, word) for word in _standard_words(words)]
