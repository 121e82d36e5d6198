"""Matches the words of a sentence to lexical units."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from semparse_models.structures import Sentence
from semparse_models.text.inflections import INFLECTED_PARTS, possible_bases
from semparse_models.text.prefixes import closed_up, split_prefix
from semparse_models.text.words import CACHED_WORDS, ENGLISH, lemmatize, normalize

#: How many words may come between the two parts of a separated target.
_MAX_GAP = 6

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

#: The lemmas that a piece of a word may have. Each maps to the parts of speech in which it is
#: possible, as suffixes of lexical units; "" stands for any part of speech.
_Spellings = dict[str, set[str]]
#: Each run of tokens, with the lexical units that it spells.
Matches = dict[tuple[int, ...], list[str]]


def _spellings(piece: str, language: str) -> _Spellings:
    lower = piece.lower()
    lemmas = (lemmatize(form, None, language).lower() for form in (piece, lower))
    found = {form: {""} for form in (lower, *lemmas)}
    if language == ENGLISH:
        for part in INFLECTED_PARTS:
            for base in possible_bases(lower, part):
                found.setdefault(base, set()).add(part)
    return found


@lru_cache(maxsize=CACHED_WORDS)
def _pieces(word: str, language: str) -> list[_Spellings]:
    """The last piece of "co-operated" also spells `cooperate.v`."""
    word = normalize(word)
    pieces = [_spellings(piece, language) for piece in _PIECES.findall(word)]
    if language == ENGLISH and (prefix := split_prefix(word.lower())[0]):
        closed = closed_up(prefix, pieces[-1])
        pieces[-1] |= {closed + base: parts for base, parts in pieces[-1].items()}
    return pieces


def suffix_of(unit: str) -> str:
    """The part of speech, as the `v` of `sell.v`."""
    return unit.rpartition(".")[2] if "." in unit else ""


def _spells(word: _Spellings, piece: str, unit: str) -> bool:
    return piece in word and ("" in word[piece] or suffix_of(unit) in word[piece])


def fitting_suffixes(sentence: Sentence, token: int) -> tuple[str, ...]:
    """The suffixes of lexical units that the token's tag allows."""
    tag = sentence.tags[token] if sentence.tags else None
    return _SUFFIXES.get((tag or "")[:2], ())


def fits_tags(sentence: Sentence, target: Sequence[int], unit: str) -> bool:
    """Whether the sentence's tags, if it has any, allow the target to be the unit.

    A unit with no suffix fits any part of speech. Only a particle may stand apart from its verb.
    """
    if not sentence.tags:
        return True
    has_gap = target[-1] - target[0] >= len(target)
    if has_gap and sentence.tags[target[-1]] != "RP":
        return False
    suffixes = {suffix for token in target for suffix in fitting_suffixes(sentence, token)}
    return suffix_of(unit) in {"", *suffixes}


def name_unit(sentence: Sentence, target: Sequence[int], language: str = ENGLISH) -> str:
    """A name in FrameNet's style for a target that the lexicon lacks."""
    tags = sentence.tags or (None,) * len(sentence)
    lemmas = (lemmatize(sentence.words[token], tags[token], language) for token in target)
    lemma = " ".join(word.lower() for word in lemmas)
    if suffixes := fitting_suffixes(sentence, target[0]):
        return f"{lemma}.{suffixes[0]}"
    # An empty suffix keeps what follows a full stop in the lemma from being read as the suffix.
    return f"{lemma}." if "." in lemma else lemma


class Lexicon:
    """Matches words to lexical units by lemma, and treats hyphens as spaces.

    If a sentence has tags, they choose among units that are spelt alike, such as `run.v` and
    `run.n`.
    """

    def __init__(self, lexical_units: Iterable[str], language: str = ENGLISH) -> None:
        self.language = language
        self._short: dict[str, list[str]] = {}
        #: The units that have several pieces (words, or parts of a hyphenated word), keyed by their
        #: first piece and then by their last.
        self._long: dict[str, dict[str, list[tuple[list[str], str]]]] = {}
        for unit in lexical_units:
            lemma = _NOTES.sub(" ", unit.rpartition(".")[0] or unit)
            if len(pieces := _PIECES.findall(normalize(lemma).lower())) == 1:
                self._short.setdefault(pieces[0], []).append(unit)
            elif pieces:
                by_last_piece = self._long.setdefault(pieces[0], {})
                by_last_piece.setdefault(pieces[-1], []).append((pieces, unit))
        sizes = [
            len(pieces)
            for by_last_piece in self._long.values()
            for units in by_last_piece.values()
            for pieces, _ in units
        ]
        self._longest = max(sizes, default=1)

    def _long_matches(
        self, words: Sequence[_Spellings], first: int, form: str, max_gap: int
    ) -> Iterator[tuple[list[int], str]]:
        for last in range(first + 1, min(first + self._longest + max_gap, len(words))):
            for ending in words[last]:
                for pieces, unit in self._long[form].get(ending, ()):
                    if not 0 <= (gap := last + 1 - first - len(pieces)) <= max_gap:
                        continue
                    for cut in range(1, len(pieces) if gap else 2):
                        places = [*range(first, first + cut), *range(first + cut + gap, last + 1)]
                        spelled = zip(places, pieces, strict=True)
                        if all(_spells(words[place], piece, unit) for place, piece in spelled):
                            yield places, unit

    def matches(self, words: Sequence[str], separated: bool = False) -> Matches:
        """Each run of tokens that spells a lexical unit, with its units, from left to right.

        With `separated`, a unit may have one gap, as in "picked it up".
        """
        of_words = [_pieces(word, self.language) for word in words]
        tokens = [token for token, of_word in enumerate(of_words) for _ in of_word]
        pieces = list(chain.from_iterable(of_words))
        found: dict[tuple[int, ...], set[str]] = defaultdict(set)
        for first, piece in enumerate(pieces):
            for form in piece:
                for unit in self._short.get(form, ()):
                    if _spells(piece, form, unit):
                        found[tokens[first],].add(unit)
                if form in self._long:
                    max_gap = _MAX_GAP if separated else 0
                    for places, unit in self._long_matches(pieces, first, form, max_gap):
                        # A match with no gap also takes in any hyphen tokens between its pieces.
                        has_gap = places[-1] - first >= len(places)
                        run = range(tokens[first], tokens[places[-1]] + 1)
                        target = sorted({tokens[place] for place in places}) if has_gap else run
                        found[tuple(target)].add(unit)
        return {target: sorted(found[target]) for target in sorted(found)}

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        """Every run of tokens that spells a lexical unit, from left to right."""
        return list(self.matches(sentence.words))

    def units(self, sentence: Sentence, target: Sequence[int]) -> list[str]:
        """The lexical units that the target's tokens spell."""
        words = [sentence.words[token] for token in target]
        units = self.matches(words).get(tuple(range(len(words))), [])
        suffixes = fitting_suffixes(sentence, target[0])
        return [unit for unit in units if suffix_of(unit) in suffixes] or units
