"""Estimates from rare words: the weights of unknown words, and a prior for words' substates."""

from collections import Counter
from collections.abc import Callable, Container
from functools import partial
from itertools import pairwise

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.lexicon import Lexicon
from semparse_models.grammar.rules import first_states, symbols_of_states
from semparse_models.grammar.signatures import signatures
from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles, Indices

#: A word that is seen at most this often is rare. Rare words stand in for unknown words.
_RARE = 5
#: How many rare words a signature needs, and the pseudo-count from the next wider signature.
_SIGNATURE_WORDS, _WIDER_WEIGHT = 3, 4.0
#: A signature drops a tag that is less likely than this.
_UNLIKELY = 1e-4
#: The prior comes from words that were seen with their tag at most this often.
_UNCOMMON = 20


class WordClasses:
    """The signatures of a treebank's words. `counts` is its lexicon, with no substates."""

    def __init__(self, counts: Lexicon, initial: Container[str]) -> None:
        frequencies, known = np.bincount(counts.rows, counts.rules.weights), set(counts.words)
        is_rare = frequencies <= max(_RARE, frequencies.min())
        classes = [signatures(word, word in initial, known) for word in counts.words]
        sizes = Counter(name for word in np.flatnonzero(is_rare) for name in classes[word])
        self._names = sorted({"UNK", *(name for name in sizes if sizes[name] >= _SIGNATURE_WORDS)})
        rows = {name: row for row, name in enumerate(self._names)}
        paths = [[rows[name] for name in names if name in rows] for names in classes]

        members, words = np.array(
            [(row, word) for word, path in enumerate(paths) for row in path]
        ).T
        # Each rare word counts once, however often it was seen.
        self._members = csr_array(((is_rare / frequencies)[words], (members, words)))
        self._steps = sorted({step for path in paths for step in enumerate(pairwise(path))})
        plain = [[row for row in path if "~" not in self._names[row]][-1] for path in paths]
        self._plain, self._seen = np.array(plain)[counts.rows], counts.rules.weights

    def smoother(self, grammar: Grammar, strength: float) -> Callable[[Doubles], Doubles]:
        """A function from the expected counts of the grammar's words to smoothed ones."""
        rules = grammar.lexicon.rules
        groups = self._plain[rules.owners] * len(grammar.states) + rules.states[0]
        return partial(_toward_signatures, rules.offsets, groups, self._seen, strength)

    def unknown_words(self, grammar: Grammar, counts: Doubles) -> Lexicon:
        """A lexicon of signatures, each with the expected counts of an average rare word."""
        shape = self._members.shape[1], len(grammar.states)
        rows = (self._members @ csr_array((counts, grammar.lexicon.places), shape=shape)).toarray()
        rows[0] /= rows[0].sum()
        for _, (wider, narrower) in self._steps:
            rows[narrower] += _WIDER_WEIGHT * rows[wider]
            rows[narrower] /= rows[narrower].sum()
        tags = np.add.reduceat(rows, first_states(grammar.sizes)[:-1], axis=1)
        row, state = np.nonzero(tags[:, symbols_of_states(grammar.sizes)] >= _UNLIKELY)
        return Lexicon.from_entries([], self._names, grammar.sizes, (row, state), rows[row, state])


@cached(njit)
def _toward_signatures(
    offsets: Indices, groups: Indices, seen: Doubles, strength: float, counts: Doubles
) -> Doubles:
    """Smooths each word's counts of substates toward its signature's, and keeps their total."""
    pooled, smoothed = np.zeros(groups.max() + 1), np.empty_like(counts)
    for rule in range(len(seen)):
        for entry in range(offsets[rule], offsets[rule + 1]):
            pooled[groups[entry]] += counts[entry] * (1.0 if seen[rule] <= _UNCOMMON else 1e-6)
    for rule in range(len(seen)):
        total = 0.0
        for entry in range(offsets[rule], offsets[rule + 1]):
            total += pooled[groups[entry]]
        for entry in range(offsets[rule], offsets[rule + 1]):
            prior = strength * pooled[groups[entry]] / total
            smoothed[entry] = (counts[entry] + prior) * seen[rule] / (seen[rule] + strength)
    return smoothed
