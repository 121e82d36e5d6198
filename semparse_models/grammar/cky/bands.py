"""The rules of a grammar with no substates, arranged so that pruning tests many at once."""

from typing import NamedTuple

import numpy as np

from semparse_models import lanes
from semparse_models.grammar.chains import Chains
from semparse_models.grammar.grammar import Grammar
from semparse_models.structures.parts import Doubles, Floats, Indices

#: How many neighbouring symbols are tested at once, each giving one bit of an integer.
BAND = 64


class Bands(NamedTuple):
    """A sparse matrix with a column for each symbol. A row keeps only the bands with a weight."""

    starts: Indices  # (rows + 1,): each row's first band
    symbols: Indices  # (bands,): each band's first symbol
    weights: Floats  # (bands, BAND)
    targets: Indices  # (bands, BAND): the rule, or the row of another matrix, for each weight


class BandedRules(NamedTuple):
    """A chain's rule is numbered after the binary rules."""

    phrases: int
    symbols: int
    #: The most bands of `rights` that one row of `lefts` leads to.
    most_bands: int
    #: Each parent's largest weight for each left child, with its row of `rights` for a target.
    #: The first `symbols` rows are for a right child of several words, and the rest for one word.
    lefts: Bands
    #: A row for each entry of `lefts`, with the rule for each right child.
    rights: Bands
    #: A row for each top symbol, with the chains to its bottom symbols.
    chains: Bands


def _bands(
    count: int, rows: Indices, symbols: Indices, weights: Doubles, targets: Indices
) -> Bands:
    """A matrix of `count` rows, from its entries."""
    per_row = symbols.max(initial=0) // BAND + 1
    keys, owners = np.unique(rows * per_row + symbols // BAND, return_inverse=True)
    bands = Bands(
        np.searchsorted(keys // per_row, np.arange(count + 1)),
        keys % per_row * BAND,
        lanes.aligned((len(keys), BAND), np.float32, 0),
        np.zeros((len(keys), BAND), np.int32),
    )
    bands.weights[owners, symbols % BAND], bands.targets[owners, symbols % BAND] = weights, targets
    return bands


def banded_rules(grammar: Grammar, chains: Chains) -> BandedRules:
    count, binary = len(grammar.symbols), grammar.binary
    of_phrases = np.flatnonzero(binary.symbols[:, 2] < grammar.phrases)
    rules = np.concatenate([of_phrases, np.arange(len(binary))])
    (parents, lefts, rights), weights = binary.symbols[rules].T, binary.weights[rules]
    parents[len(of_phrases) :] += count
    pairs, pair_of = np.unique(parents * count + lefts, return_inverse=True)
    largest = np.zeros(len(pairs))
    np.maximum.at(largest, pair_of, weights)
    right_bands = _bands(len(pairs), pair_of, rights, weights, rules)
    tops, _, bottoms = chains.rules.symbols.T
    return BandedRules(
        grammar.phrases,
        count,
        int(np.bincount(pairs // count, np.diff(right_bands.starts)).max(initial=0)),
        _bands(2 * count, pairs // count, pairs % count, largest, np.arange(len(pairs))),
        right_bands,
        _bands(count, tops, bottoms, chains.rules.weights, len(binary) + np.arange(len(tops))),
    )
