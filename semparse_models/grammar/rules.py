"""Rules over symbols that have substates.

A *state* is one substate of one symbol. States are numbered symbol after symbol.
"""

from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles, Indices

#: The symbol and the state of a child that a rule does not have.
NONE = -1


def first_states(sizes: Indices) -> Indices:
    """Each symbol's first state, and then the number of states."""
    return np.concatenate([[0], np.cumsum(sizes)])


def symbols_of_states(sizes: Indices) -> Indices:
    return np.repeat(np.arange(len(sizes)), sizes)


@cached(njit, nogil=True)
def _list_states(firsts: Indices, shapes: Indices, states: Indices) -> None:
    entry = 0
    for rule in range(len(shapes)):
        for substates in np.ndindex(shapes[rule, 0], shapes[rule, 1], shapes[rule, 2]):
            for axis in range(3):
                states[axis, entry] = firsts[rule, axis] + substates[axis]
            entry += 1


@cached(njit, nogil=True)
def _list_live(
    firsts: Indices,
    shapes: Indices,
    weights: Doubles,
    entries: Indices,
    owners: Indices,
    states: Indices,
) -> None:
    entry = count = 0
    for rule in range(len(shapes)):
        for parent in range(firsts[rule, 0], firsts[rule, 0] + shapes[rule, 0]):
            for left in range(firsts[rule, 1], firsts[rule, 1] + shapes[rule, 1]):
                for right in range(firsts[rule, 2], firsts[rule, 2] + shapes[rule, 2]):
                    if weights[entry]:
                        entries[count], owners[count] = entry, rule
                        states[0, count], states[1, count], states[2, count] = parent, left, right
                        count += 1
                    entry += 1


@cached(njit, nogil=True)
def _find_entries(
    firsts: Indices,
    shapes: Indices,
    offsets: Indices,
    owners: Indices,
    states: Indices,
    entries: Indices,
) -> None:
    for index, rule in enumerate(owners):
        place = 0
        for axis in range(3):
            place = place * shapes[rule, axis] + states[axis, index] - firsts[rule, axis]
        entries[index] = offsets[rule] + place


class LiveEntries(NamedTuple):
    """The entries whose weight is not zero. In a latent grammar they may be one in twenty."""

    entries: Indices
    owners: Indices
    states: Indices  # (3, entries)
    weights: Doubles


class Rules:
    """Each rule has a tensor of weights, by the substates of its parent, left and right child.

    `symbols` is (rules, 3). A unary rule has no left child, and a word's rule has neither.
    `weights` holds the tensors end to end; an *entry* is an index into it.
    """

    def __init__(self, sizes: Indices, symbols: Indices, weights: Doubles | None = None) -> None:
        self.sizes, self.symbols = sizes, symbols
        self.shapes: Indices = np.append(sizes, 1)[symbols]
        self.offsets = first_states(self.shapes.prod(axis=1))
        self.weights = np.zeros(self.offsets[-1]) if weights is None else weights

    @classmethod
    def from_entries(cls, sizes: Indices, states: Indices, weights: Doubles) -> "Rules":
        """`states` is (3, entries). The weights of repeated entries add up."""
        symbols = np.append(symbols_of_states(sizes), NONE)[states]
        keys = np.ravel_multi_index(tuple(symbols + 1), (len(sizes) + 1,) * 3)
        _, firsts, owners = np.unique(keys, return_index=True, return_inverse=True)
        rules = cls(sizes, np.ascontiguousarray(symbols.T[firsts]))
        np.add.at(rules.weights, rules.entries(owners, states), weights)
        return rules

    def __len__(self) -> int:
        return len(self.symbols)

    def __add__(self, other: "Rules") -> "Rules":
        symbols = np.concatenate([self.symbols, other.symbols])
        return Rules(self.sizes, symbols, np.concatenate([self.weights, other.weights]))

    def reweighted(self, weights: Doubles) -> "Rules":
        rules = copy(self)
        rules.weights = weights
        return rules

    @property
    def _starts_of_symbols(self) -> Indices:
        """(rules, 3): the first state of each rule's parent, left child and right child."""
        return np.append(first_states(self.sizes)[:-1], NONE)[self.symbols]

    @cached_property
    def owners(self) -> Indices:
        """Each entry's rule."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def states(self) -> Indices:
        """(3, entries): the parent, left and right state of each entry."""
        states: NDArray[Any] = np.empty((3, len(self.weights)), np.int32)
        _list_states(self._starts_of_symbols, self.shapes, states)
        return states

    def live(self) -> LiveEntries:
        count = np.count_nonzero(self.weights != 0)
        entries = np.empty(count, np.int64)
        owners: NDArray[Any] = np.empty(count, np.int32)
        states: NDArray[Any] = np.empty((3, count), np.int32)
        _list_live(self._starts_of_symbols, self.shapes, self.weights, entries, owners, states)
        return LiveEntries(entries, owners, states, self.weights[entries])

    def entries(self, owners: NDArray[Any], states: NDArray[Any]) -> Indices:
        """Finds entries by their rules and states, as the inverse of `owners` and `states`."""
        # One layout for all callers, so that the kernel is compiled once.
        owners, states = (np.ascontiguousarray(array, np.int32) for array in (owners, states))
        entries = np.empty(len(owners), np.int64)
        _find_entries(self._starts_of_symbols, self.shapes, self.offsets, owners, states, entries)
        return entries

    def merged(self, sizes: Indices, groups: Indices, shares: Doubles) -> "Rules":
        """Merges states.

        For each old state, `groups` gives its new state, and `shares` its relative frequency there.
        """
        coarse = Rules(sizes, self.symbols)
        _, owners, states, weights = self.live()
        entries = coarse.entries(owners, np.append(groups, NONE).astype(np.int32).take(states))
        np.add.at(coarse.weights, entries, weights * shares.take(states[0]))
        return coarse

    def split(self, sizes: Indices, groups: Indices) -> "Rules":
        """`groups` gives each new state's old state. A weight is divided evenly among children."""
        fine = Rules(sizes, self.symbols)
        pieces = np.append(np.bincount(groups)[groups], 1)
        weights = self.weights[
            self.entries(fine.owners, np.append(groups, NONE).astype(np.int32)[fine.states])
        ]
        return fine.reweighted(weights / (pieces[fine.states[1]] * pieces[fine.states[2]]))
