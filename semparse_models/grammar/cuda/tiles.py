"""A grammar's binary rules, partitioned by their children.

A *tile* pairs a few neighbouring left states with a few right ones, so that a thread gets many
products from few loads. Its *cells* are those pairs, row after row.
"""

from typing import NamedTuple

import numpy as np

from semparse_models.grammar.cky.semirings import Maxima
from semparse_models.grammar.cky.tables import LEFT_IS_TAG, RIGHT_IS_TAG, live_entries
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import first_states, symbols_of_states
from semparse_models.structures.parts import Floats, Indices


class Tiles(NamedTuple):
    """The tiles, sorted by kind and then by their symbols, so that neighbours share parents."""

    kinds: Indices  # (tiles,)
    children: Indices  # (tiles, 2, side): left and right states. A short side repeats its last.
    first_rules: Indices  # (tiles + 1,)
    parents: Indices  # (rules,)
    cells: Indices  # (rules,)
    weights: Floats  # (rules,)


def _bands(grammar: Grammar, side: int) -> Indices:
    """Where each run of states starts. A large symbol is cut evenly, and small ones share a run."""
    starts: list[int] = []
    is_shared = False
    for first, size in zip(first_states(grammar.sizes), grammar.sizes, strict=False):
        if not (is_shared and first + size - starts[-1] <= side and first != grammar.phrases):
            pieces = -(-size // side)
            starts += (first + np.arange(pieces) * size // pieces).tolist()
        is_shared = size <= side
    return np.array([*starts, len(grammar.states)])


def tiles_of(grammar: Grammar, side: int) -> Tiles:
    _, states, weights = live_entries(Maxima(), grammar.binary)
    starts = _bands(grammar, side)
    bands = np.repeat(np.arange(len(starts) - 1), np.diff(starts))[states[1:]]
    kinds = np.array([LEFT_IS_TAG, RIGHT_IS_TAG]) @ (states[1:] >= grammar.phrases)
    symbols = symbols_of_states(grammar.sizes)[starts[bands]]
    keys = np.ravel_multi_index((kinds, *symbols, *bands), (4, *[len(grammar.states)] * 4))
    order = np.lexsort((states[0], keys))
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    tile_bands = bands.T[order[firsts], :, None]
    return Tiles(
        kinds[order[firsts]],
        np.minimum(starts[tile_bands] + np.arange(side), starts[tile_bands + 1] - 1),
        np.append(firsts, len(order)),
        states[0, order],
        (np.array([side, 1]) @ (states[1:] - starts[bands]))[order],
        weights[order].astype(np.float32),
    )
