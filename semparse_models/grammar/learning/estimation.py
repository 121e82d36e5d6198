"""From counts to probabilities: the M step, with smoothing, and a model of unknown words."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.lexicon import Lexicon
from semparse_models.grammar.rules import Rules, first_states, symbols_of_states
from semparse_models.grammar.signatures import signatures
from semparse_models.structures.parts import Doubles, Flags, Indices

#: No weight falls below this in training, which keeps derivatives within single precision.
_FLOOR = 1e-25
#: A trained grammar leaves out weights below this.
_NEGLIGIBLE = 1e-15
#: Words seen at most this often are taken to be like the unknown ones.
_RARE = 5
#: A signature needs this many such words. Its tags are smoothed toward those of the next wider one.
_SIGNATURE_WORDS, _WIDER_WEIGHT = 3, 4.0


@dataclass(frozen=True)
class Smoothing:
    """`rules` and `words` are the shares of a state's weights that it takes from its kin.

    A word's substates are smoothed toward its signature's, as if seen `signature` more times.
    """

    rules: float = 0.01
    words: float = 0.1
    signature: float = 5.0


def state_totals(grammar: Grammar, counts: Sequence[Doubles]) -> Doubles:
    totals = np.zeros(grammar.sizes.sum())
    for rules, own in zip(grammar.tables, counts, strict=True):
        _add_rows(rules.symbols, rules.offsets, first_states(grammar.sizes), own, totals)
    return totals


@njit(cache=True)
def _add_rows(
    symbols: Indices, offsets: Indices, firsts: Indices, counts: Doubles, totals: Doubles
) -> None:
    for rule in range(len(symbols)):
        first, size = (
            firsts[symbols[rule, 0]],
            firsts[symbols[rule, 0] + 1] - firsts[symbols[rule, 0]],
        )
        row = (offsets[rule + 1] - offsets[rule]) // size
        for substate in range(size):
            total = 0.0
            for entry in range(
                offsets[rule] + substate * row, offsets[rule] + (substate + 1) * row
            ):
                total += counts[entry]
            totals[first + substate] += total


@njit(cache=True)
def _normalised(
    symbols: Indices,
    offsets: Indices,
    firsts: Indices,
    counts: Doubles,
    scales: Doubles,
    branches: Indices,
    share: float,
) -> Doubles:
    """Scales each state's counts, and mixes in the mean of its kin: the others in its branch."""
    weights, sums = np.empty_like(counts), np.empty((2, np.diff(firsts).max() ** 2))
    for rule in range(len(symbols)):
        first, size = (
            firsts[symbols[rule, 0]],
            firsts[symbols[rule, 0] + 1] - firsts[symbols[rule, 0]],
        )
        row, in_second = (offsets[rule + 1] - offsets[rule]) // size, 0
        for column in range(row):
            sums[0, column] = sums[1, column] = 0
        for substate in range(size):
            start, branch = offsets[rule] + substate * row, branches[first + substate]
            in_second += branch
            for column in range(row):
                sums[branch, column] += counts[start + column] * scales[first + substate]
        for substate in range(size):
            start, branch = offsets[rule] + substate * row, branches[first + substate]
            kin = (in_second if branch else size - in_second) - 1
            each = share / kin if kin else 0.0
            kept = (1 - each * (kin + 1)) * scales[first + substate]
            for column in range(row):
                weight = kept * counts[start + column] + each * sums[branch, column]
                weights[start + column] = max(weight, _FLOOR)
    return weights


def normalised(
    grammar: Grammar, counts: Sequence[Doubles], totals: Doubles, smoothing: Smoothing | None
) -> list[Doubles]:
    """A branch is what came of one half of a symbol's first split."""
    branches = grammar.ancestors[1] if grammar.cycles > 1 else np.arange(len(totals)) % 1
    shares = [0.0] * 3
    if smoothing and grammar.cycles > 1:
        shares = [smoothing.rules, smoothing.rules, smoothing.words]
    firsts, scales = first_states(grammar.sizes), 1 / totals.clip(_FLOOR)
    return [
        _normalised(rules.symbols, rules.offsets, firsts, own, scales, branches, share)
        for rules, own, share in zip(grammar.tables, counts, shares, strict=True)
    ]


class WordClasses:
    """The signatures of a treebank's words. `counts` is its lexicon, with no substates."""

    def __init__(self, counts: Lexicon, initial: Container[str]) -> None:
        frequencies, known = np.bincount(counts.rows, counts.rules.weights), set(counts.words)
        self._counts = counts
        self._is_rare = frequencies <= max(_RARE, frequencies.min())
        classes = [signatures(word, word in initial, known) for word in counts.words]
        sizes = Counter(
            name for own, rare in zip(classes, self._is_rare, strict=True) if rare for name in own
        )
        classes = [
            [n for n in own if sizes[n] >= _SIGNATURE_WORDS or n == "UNK"] for own in classes
        ]
        self.names = sorted({name for own in classes for name in own})
        rows = {name: row for row, name in enumerate(self.names)}
        pairs = np.array([(rows[name], word) for word, own in enumerate(classes) for name in own])
        # Each rare word counts once, however often it was seen.
        shares = (self._is_rare / frequencies)[pairs[:, 1]]
        self._members = csr_array((shares, tuple(pairs.T)), shape=(len(rows), len(classes)))
        steps = {
            (depth, rows[b], rows[a])
            for own in classes
            for depth, (a, b) in enumerate(pairwise(own))
        }
        self._steps = np.array(sorted(steps), np.int64).reshape(-1, 3)
        self._plain = np.array([rows[[n for n in own if "~" not in n][-1]] for own in classes])

    def smoother(self, grammar: Grammar, strength: float) -> "_WordSmoother":
        rules, rows = grammar.lexicon.rules, self._counts.rows
        groups = self._plain[rows][rules.owners] * grammar.sizes.sum() + rules.states[0]
        seen = self._counts.rules.weights
        return _WordSmoother(rules, groups, seen, (seen <= 4 * _RARE)[rules.owners], strength)

    def unknown_words(self, grammar: Grammar, counts: Doubles, totals: Doubles) -> Lexicon:
        """A lexicon of signatures, each with the expected counts of one word of its kind."""
        matrix = csr_array(
            (counts, grammar.lexicon.places), shape=(self._members.shape[1], len(totals))
        )
        rows = (self._members @ matrix).toarray()
        rows[0] /= rows[0].sum()
        for _, own, wider in self._steps:
            rows[own] += _WIDER_WEIGHT * rows[wider]
            rows[own] /= rows[own].sum()
        tags = np.add.reduceat(rows, first_states(grammar.sizes)[:-1], axis=1)
        rows[tags[:, symbols_of_states(grammar.sizes)] < 1e-4] = 0
        row, state = np.nonzero(rows)
        return Lexicon.from_entries([], self.names, grammar.sizes, (row, state), rows[row, state])


@dataclass(frozen=True)
class _WordSmoother:
    rules: Rules
    groups: Indices
    seen: Doubles
    is_rare: Flags
    strength: float

    def __call__(self, counts: Doubles) -> Doubles:
        if not self.strength:
            return counts
        return _toward_signatures(
            self.rules.offsets, self.groups, self.seen, self.is_rare, counts, self.strength
        )


@njit(cache=True)
def _toward_signatures(
    offsets: Indices,
    groups: Indices,
    seen: Doubles,
    is_rare: Flags,
    counts: Doubles,
    strength: float,
) -> Doubles:
    """Each rule keeps its count, and shares it among substates more as its signature does."""
    pooled, smoothed = np.zeros(groups.max() + 1), np.empty_like(counts)
    for entry in range(len(counts)):
        pooled[groups[entry]] += counts[entry] * (1.0 if is_rare[entry] else 1e-6)
    for rule in range(len(seen)):
        total = 0.0
        for entry in range(offsets[rule], offsets[rule + 1]):
            total += pooled[groups[entry]]
        for entry in range(offsets[rule], offsets[rule + 1]):
            prior = strength * pooled[groups[entry]] / total
            smoothed[entry] = (counts[entry] + prior) * seen[rule] / (seen[rule] + strength)
    return smoothed


def finished(
    grammar: Grammar, unknown: Lexicon, totals: Doubles, smoothing: Smoothing | None
) -> Grammar:
    """The grammar with its unknown words, and without its negligible weights."""
    guessing = replace(grammar, lexicon=unknown)
    weights = normalised(guessing, [rules.weights for rules in guessing.tables], totals, smoothing)
    grammar = grammar.with_signatures(guessing.reweighted(weights).lexicon)
    return grammar.reweighted([r.weights * (r.weights > _NEGLIGIBLE) for r in grammar.tables])
