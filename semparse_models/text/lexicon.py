"""Finds the lexical units that words may be."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from semparse_models.structures import Sentence
from semparse_models.text.inflections import INFLECTED_PARTS, possible_bases
from semparse_models.text.words import lemmatize, normalize

_NOTES = re.compile(r"\[.*?\]|\(+.*?\)+")
_PIECES = re.compile(r"[^\s_-]+")
# The suffixes of lexical units that fit a Penn tag, by its first two letters, most usual first.
_SUFFIXES = {
    "NN": ("n",),
    "VB": ("v",),
    "MD": ("v",),
    "JJ": ("a",),
    "RB": ("adv", "prep"),
    "RP": ("prep", "adv"),
    "IN": ("prep", "scon", "c"),
    "TO": ("prep",),
    "CD": ("num", "n"),
    "CC": ("c",),
}


@lru_cache(maxsize=2**16)
def _spellings(piece: str) -> frozenset[tuple[str, str]]:
    """What a piece of a word may stand for, each with the suffix that it needs, or none."""
    lower = piece.lower()
    plain = {(form, "") for form in (lower, lemmatize(piece).lower(), lemmatize(lower))}
    inflected = {(base, part) for part in INFLECTED_PARTS for base in possible_bases(lower, part)}
    return frozenset(plain | inflected)


def _spells(word: str, piece: str, unit: str) -> bool:
    return not _spellings(word).isdisjoint([(piece, ""), (piece, unit.rpartition(".")[2])])


def _suffixes(sentence: Sentence, token: int) -> tuple[str, ...]:
    return _SUFFIXES.get(((sentence.tags and sentence.tags[token]) or "")[:2], ())


def name_unit(sentence: Sentence, target: Sequence[int]) -> str:
    """A name in FrameNet's style for a target that the lexicon lacks."""
    tags = sentence.tags or (None,) * len(sentence)
    lemma = " ".join(lemmatize(sentence.words[token], tags[token]).lower() for token in target)
    return ".".join([lemma, *_suffixes(sentence, target[0])[:1]])


class Lexicon:
    """Matches by lemma, and takes hyphens for spaces. Tags, if any, choose among homographs."""

    def __init__(self, lexical_units: Iterable[str]) -> None:
        self._entries: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for unit in lexical_units:
            lemma = _NOTES.sub(" ", unit.rpartition(".")[0] or unit)
            if pieces := _PIECES.findall(normalize(lemma).lower()):
                self._entries[pieces[0]].append((pieces, unit))

    def _matches(self, words: Sequence[str]) -> dict[range, list[str]]:
        parts = [(i, p) for i, word in enumerate(words) for p in _PIECES.findall(normalize(word))]
        found = defaultdict(list)
        for first, (start, word) in enumerate(parts):
            for form in {form for form, _ in _spellings(word)}:
                for pieces, unit in self._entries.get(form, ()):
                    run = parts[first : first + len(pieces)]
                    if len(run) == len(pieces) and all(
                        _spells(run[i][1], piece, unit) for i, piece in enumerate(pieces)
                    ):
                        found[range(start, run[-1][0] + 1)].append(unit)
        return found

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        """Every run of tokens that spells a lexical unit, from left to right."""
        return sorted(map(tuple, self._matches(sentence.words)))

    def units(self, sentence: Sentence, target: Sequence[int]) -> list[str]:
        """The lexical units that the target's tokens spell."""
        words = [sentence.words[token] for token in target]
        units = sorted(set(self._matches(words).get(range(len(words)), ())))
        suffixes = _suffixes(sentence, target[0])
        return [unit for unit in units if unit.rpartition(".")[2] in suffixes] or units
