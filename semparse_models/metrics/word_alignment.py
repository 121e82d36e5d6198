"""Aligns the words of two analyses of one text, which may differ in their tokens and sentences.

As in the CoNLL 2018 shared task, two words are the same if they cover the same characters. The
words of a multiword token have no characters of their own, and are matched by their forms.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple
from unicodedata import normalize

from semparse_models.errors import InputError
from semparse_models.structures import Sentence


class Place(NamedTuple):
    """The gold sentence in which a system's word starts, and the gold token that it is, if any."""

    sentence: int
    token: int | None


class _Word(NamedTuple):
    """Its offsets are in the text without white space, and are its multiword token's, if any."""

    sentence: int
    token: int
    form: str
    start: int
    end: int
    is_in_multiword: bool


def _unspaced(form: str) -> str:
    return normalize("NFC", "".join(form.split()))


def _text_and_words(sentences: Sequence[Sentence]) -> tuple[str, list[_Word]]:
    pieces, words, start, end = [], [], 0, 0
    for number, sentence in enumerate(sentences):
        multiwords = {
            token: multiword
            for multiword in sentence.multiword_tokens
            for token in range(multiword.start, multiword.end)
        }
        for token, form in enumerate(sentence.words):
            multiword = multiwords.get(token)
            if multiword is None or multiword.start == token:
                pieces.append(_unspaced(multiword.form if multiword else form))
                start, end = end, end + len(pieces[-1])
            words.append(_Word(number, token, _unspaced(form).lower(), start, end, bool(multiword)))
    return "".join(pieces), words


def _matches(gold: Sequence[_Word], system: Sequence[_Word]) -> Iterator[tuple[_Word, _Word]]:
    """Of the words between two neighbouring boundaries that both analyses have."""
    if any(word.is_in_multiword for word in (*gold, *system)):
        gold_forms, forms = ([word.form for word in words] for words in (gold, system))
        for first, second, size in SequenceMatcher(None, gold_forms, forms).get_matching_blocks():
            yield from zip(gold[first : first + size], system[second : second + size], strict=True)
    elif len(gold) == len(system) == 1:
        yield gold[0], system[0]


def aligned_words(gold: Sequence[Sentence], system: Sequence[Sentence]) -> list[list[Place]]:
    """For each of the system's sentences, the place of each of its words."""
    (gold_text, gold_words), (text, words) = _text_and_words(gold), _text_and_words(system)
    if text != gold_text:
        agreeing = takewhile(lambda pair: pair[0] == pair[1], zip(text, gold_text, strict=False))
        start = max(len(list(agreeing)) - 10, 0)
        ours, theirs = (each[start : start + 40] for each in (text, gold_text))
        raise InputError(f"without its spaces, this has {ours!r} where the gold has {theirs!r}")
    boundaries = sorted({word.end for word in gold_words} & {word.end for word in words})
    stretches = defaultdict[int, tuple[list[_Word], list[_Word]]](lambda: ([], []))
    for side, of_side in enumerate((gold_words, words)):
        for word in of_side:
            stretches[bisect_left(boundaries, word.end)][side].append(word)
    same = {ours: theirs for sides in stretches.values() for theirs, ours in _matches(*sides)}
    gold_starts = [word.start for word in gold_words]
    places: list[list[Place]] = [[] for _ in system]
    for word in words:
        near = same.get(word) or gold_words[bisect_right(gold_starts, word.start) - 1]
        places[word.sentence].append(Place(near.sentence, near.token if word in same else None))
    return places
