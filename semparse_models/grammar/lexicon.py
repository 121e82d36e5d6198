"""The weight of each word under each state."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, csr_array

from semparse_models.grammar.rules import NONE, Rules, symbols_of_states
from semparse_models.grammar.signatures import signatures
from semparse_models.structures.parts import Doubles, Indices

#: The part of its signature's weight that a known word gets under a tag that it was not seen with.
_UNSEEN_TAG = 0.1


@dataclass(frozen=True, eq=False)
class Lexicon:
    """It has a row for each word, and then one for each signature. `rows` gives each rule's."""

    words: Sequence[str]
    signatures: Sequence[str]
    rows: Indices
    rules: Rules

    @classmethod
    def from_matrix(
        cls, words: Sequence[str], signatures: Sequence[str], sizes: Indices, matrix: coo_array
    ) -> "Lexicon":
        """`matrix` is (rows, states)."""
        keys = matrix.row.astype(np.int64) * len(sizes) + symbols_of_states(sizes)[matrix.col]
        pairs, owners = np.unique(keys, return_inverse=True)
        symbols, states = np.full((len(pairs), 3), NONE), np.full((3, len(keys)), NONE)
        symbols[:, 0], states[0] = pairs % len(sizes), matrix.col
        rules = Rules(sizes, symbols)
        np.add.at(rules.weights, rules.entries(owners, states), matrix.data)
        return cls(words, signatures, pairs // len(sizes), rules)

    @cached_property
    def _word_rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def _signature_rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.signatures, len(self.words))}

    @cached_property
    def matrix(self) -> csr_array:
        """(rows + 1, states). The last row is empty."""
        shape = len(self.words) + len(self.signatures) + 1, self.rules.sizes.sum()
        places = self.rows[self.rules.owners], self.rules.states[0]
        return csr_array((self.rules.weights, places), shape=shape)

    @cached_property
    def _found(self) -> dict[tuple[str, bool], tuple[int, int]]:
        """The rows of known words, as they are looked up."""
        return {}

    def _rows_of(self, word: str, is_first: bool) -> tuple[int, int]:
        empty = len(self.words) + len(self.signatures)
        classes = signatures(word, is_first, self._word_rows) if self.signatures else []
        narrowest = next((own for own in reversed(classes) if own in self._signature_rows), "")
        rows = self._word_rows.get(word, empty), self._signature_rows.get(narrowest, empty)
        if rows[0] != empty:
            self._found[word, is_first] = rows
        elif self.signatures:
            return self._word_rows.get(word.lower(), empty), rows[1]
        return rows

    def look_up(self, sentences: Sequence[Sequence[str]]) -> Indices:
        """(tokens, 2): the rows of each token's word and of its signature."""
        keys = ((word, not place) for words in sentences for place, word in enumerate(words))
        rows = [self._found.get(key) or self._rows_of(*key) for key in keys]
        return np.array(rows, np.int64).reshape(-1, 2)

    def weights(self, rows: Indices) -> Doubles:
        """(tokens, states), for the rows that `look_up` gave."""
        weights: Doubles = self.matrix[rows[:, 0]].toarray()
        if self.signatures:
            guesses = self.matrix[rows[:, 1]].tocoo()
            guesses.data *= np.where(rows[guesses.row, 0] < len(self.words), _UNSEEN_TAG, 1)
            seen = weights[guesses.coords]
            weights[guesses.coords] = np.where(seen > 0, seen, guesses.data)
        return weights
