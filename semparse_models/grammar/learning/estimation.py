"""From counts to probabilities: the M step, with smoothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numba import njit

from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.lexicon import Lexicon
from semparse_models.grammar.rules import first_states
from semparse_models.kernel_cache import cached
from semparse_models.lanes import at, put
from semparse_models.structures.parts import Doubles, Indices

#: No weight falls below this in training, which keeps derivatives within single precision.
_FLOOR = 1e-25
#: A trained grammar leaves out weights below this.
_NEGLIGIBLE = 1e-15


@dataclass(frozen=True)
class Smoothing:
    """How strongly weights are smoothed.

    rules : How far a state's rule weights move toward the mean of its related substates.
    words : The same, for its word weights.
    signature : The pseudo-count that smooths a word's substates toward its signature's.
    """

    rules: float = 0.03
    words: float = 0.1
    signature: float = 3.0


def state_totals(grammar: Grammar, counts: Sequence[Doubles]) -> Doubles:
    totals = np.zeros(grammar.sizes.sum())
    for rules, table_counts in zip(grammar.tables, counts, strict=True):
        _add_rows(rules.symbols, rules.offsets, first_states(grammar.sizes), table_counts, totals)
    return totals


@cached(njit)
def _add_rows(
    symbols: Indices, offsets: Indices, firsts: Indices, counts: Doubles, totals: Doubles
) -> None:
    for rule in range(len(symbols)):
        first = firsts[symbols[rule, 0]]
        size = firsts[symbols[rule, 0] + 1] - first
        row = (offsets[rule + 1] - offsets[rule]) // size
        for substate in range(size):
            start, total = offsets[rule] + substate * row, 0.0
            for entry in range(start, start + row):
                total += counts[entry]
            totals[first + substate] += total


@cached(njit)
def _normalised(
    symbols: Indices,
    offsets: Indices,
    firsts: Indices,
    counts: Doubles,
    scales: Doubles,
    branches: Indices,
    share: float,
) -> Doubles:
    """Scales each state's counts, and mixes in the mean of the other substates in its branch."""
    weights, sums = np.empty_like(counts), np.empty((2, np.diff(firsts).max() ** 2))
    for rule in range(len(symbols)):
        first = firsts[symbols[rule, 0]]
        size = firsts[symbols[rule, 0] + 1] - first
        row, in_second = (offsets[rule + 1] - offsets[rule]) // size, 0
        for column in range(row):
            sums[0, column] = sums[1, column] = 0
        for substate in range(size if share else 0):  # Only smoothing needs these sums.
            start, branch = offsets[rule] + substate * row, branches[first + substate]
            in_second += branch
            scale = scales[first + substate]
            for column in range(row):
                sums[branch, column] += at(counts, start + column) * scale
        for substate in range(size):
            start, branch = offsets[rule] + substate * row, branches[first + substate]
            relatives = (in_second if branch else size - in_second) - 1
            share_each = share / relatives if relatives else 0.0
            kept = (1 - share_each * (relatives + 1)) * scales[first + substate]
            for column in range(row):
                weight = kept * at(counts, start + column) + share_each * sums[branch, column]
                put(weights, start + column, max(weight, _FLOOR))
    return weights


def normalised(
    grammar: Grammar, counts: Sequence[Doubles], totals: Doubles, smoothing: Smoothing | None
) -> list[Doubles]:
    """Turns counts into probabilities, with an array for each of the grammar's `tables`.

    Smoothing stays within a branch: the substates that descend from one half of a symbol's first
    split.
    """
    branches, shares = np.zeros(len(totals), np.int64), [0.0] * 3
    if smoothing and grammar.cycles > 1:
        branches = np.ascontiguousarray(grammar.ancestors[1])
        shares = [smoothing.rules, smoothing.rules, smoothing.words]
    firsts, scales = first_states(grammar.sizes), 1 / totals.clip(_FLOOR)
    return [
        _normalised(rules.symbols, rules.offsets, firsts, table_counts, scales, branches, share)
        for rules, table_counts, share in zip(grammar.tables, counts, shares, strict=True)
    ]


def finished(
    grammar: Grammar, unknown: Lexicon, totals: Doubles, smoothing: Smoothing | None
) -> Grammar:
    """Adds the signatures for unknown words, and sets negligible weights to zero."""
    guessing = replace(grammar, lexicon=unknown)
    weights = normalised(guessing, [rules.weights for rules in guessing.tables], totals, smoothing)
    grammar = grammar.with_signatures(guessing.reweighted(weights).lexicon)
    return grammar.reweighted(
        [rules.weights * (rules.weights > _NEGLIGIBLE) for rules in grammar.tables]
    )
