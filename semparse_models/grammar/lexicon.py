"""The weight of each word under each state."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from semparse_models.grammar.rules import NONE, Rules, symbols_of_states
from semparse_models.grammar.signatures import signatures
from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles, Indices
from semparse_models.structures.spellings import Spellings
from semparse_models.text.visible import unbroken, visible

#: Under a tag that a known word was never seen with, it gets this share of its signature's weight.
_UNSEEN_TAG = 0.1


def _plain(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word
    return unicodedata.normalize("NFKC", unbroken(visible(word)))


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The rules that produce words.

    There is a row for each word, and then one for each signature. `rows` gives each rule's row, and
    is sorted.
    """

    words: Sequence[str]
    signatures: Sequence[str]
    rows: Indices
    rules: Rules

    @classmethod
    def from_entries(
        cls,
        words: Sequence[str],
        signatures: Sequence[str],
        sizes: Indices,
        places: tuple[Indices, Indices],
        weights: Doubles,
    ) -> "Lexicon":
        """`places` has each weight's row and its state."""
        keys = places[0] * len(sizes) + symbols_of_states(sizes)[places[1]]
        pairs, owners = np.unique(keys, return_inverse=True)
        symbols, states = np.full((len(pairs), 3), NONE), np.full((3, len(keys)), NONE)
        symbols[:, 0], states[0] = pairs % len(sizes), places[1]
        rules = Rules(sizes, symbols)
        np.add.at(rules.weights, rules.entries(owners, states), weights)
        return cls(words, signatures, pairs // len(sizes), rules)

    @property
    def places(self) -> tuple[Indices, Indices]:
        """Each entry's row and its state."""
        return self.rows[self.rules.owners], self.rules.states[0]

    @cached_property
    def _word_rows(self) -> dict[str, int]:
        """Each word's row. A word is also listed under its normalised (NFKC) spelling."""
        rows = {word: row for row, word in enumerate(self.words)}
        return {unicodedata.normalize("NFKC", word): row for word, row in rows.items()} | rows

    @cached_property
    def spellings(self) -> Spellings:
        totals = np.bincount(self.places[0], self.rules.weights, minlength=len(self.words))
        likeliest_first = np.argsort(-totals[: len(self.words)], kind="stable")
        return Spellings(self.words[row] for row in likeliest_first.tolist())

    @cached_property
    def _signature_rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.signatures, len(self.words))}

    @cached_property
    def first_entries(self) -> Indices:
        """The offsets at which the rows' entries start. They include an empty row, and the end."""
        rows = np.arange(len(self.words) + len(self.signatures) + 2)
        return self.rules.offsets[np.searchsorted(self.rows, rows)]

    @cached_property
    def _looked_up(self) -> dict[tuple[str, bool], tuple[int, int]]:
        """A cache of `_rows_of` for known words."""
        return {}

    def _rows_of(self, word: str, is_first: bool) -> tuple[int, int]:
        empty = len(self.words) + len(self.signatures)
        classes = signatures(word, is_first, self._word_rows) if self.signatures else []
        narrowest = next((name for name in reversed(classes) if name in self._signature_rows), "")
        rows = self._word_rows.get(word, empty), self._signature_rows.get(narrowest, empty)
        if rows[0] != empty:
            self._looked_up[word, is_first] = rows
        elif self.signatures:
            return self._word_rows.get(word.lower(), empty), rows[1]
        return rows

    def respell(self, words: Sequence[str]) -> list[str]:
        """A sentence's words as the lexicon spells them. Unknown words lose their markup first."""
        known = self._word_rows
        return self.spellings.respell([word if word in known else _plain(word) for word in words])

    def look_up(self, sentences: Sequence[Sequence[str]]) -> Indices:
        """(tokens, 2): the rows of each token's word and of its signature."""
        spelled = map(self.respell, sentences)
        keys = ((word, not place) for words in spelled for place, word in enumerate(words))
        rows = [self._looked_up.get(key) or self._rows_of(*key) for key in keys]
        return np.array(rows, np.int64).reshape(-1, 2)

    def signature_shares(self, rows: Indices) -> Doubles:
        return np.where(rows[:, 0] < len(self.words), _UNSEEN_TAG, 1)

    def weights(self, rows: Indices) -> Doubles:
        """(tokens, states), for the rows that `look_up` gave."""
        weights = np.zeros((len(rows), self.rules.sizes.sum()))
        shares = self.signature_shares(rows)
        # The signature's weights are written first, so that the word's overwrite them.
        for chosen_rows, share in ((rows[:, 1], shares), (rows[:, 0], np.ones(len(rows)))):
            starts, stops = self.first_entries[chosen_rows], self.first_entries[chosen_rows + 1]
            _write_rows(starts, stops, self.rules.states[0], self.rules.weights, share, weights)
        return weights


@cached(njit, nogil=True)
def _write_rows(
    starts: Indices,
    stops: Indices,
    states: Indices,
    weights: Doubles,
    shares: Doubles,
    into: Doubles,
) -> None:
    for token in range(len(starts)):
        for entry in range(starts[token], stops[token]):
            if weights[entry]:
                into[token, states[entry]] = shares[token] * weights[entry]
