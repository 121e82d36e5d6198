"""A grammar's entries, sorted for the loops that read them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from semparse_models.grammar.chains import Chains
from semparse_models.grammar.cky.semirings import Maxima, Semiring, lifted
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import NONE, Rules
from semparse_models.structures.parts import Indices

#: How many spans are filled at once.
LANES = 32
#: A strip pairs one left child with this many right children. Its products stay in registers.
STRIP = 4
#: A block has this many strips, whose products stay in the first-level cache.
BLOCK = 32
#: Viterbi's blocks stay in the second-level cache. Its grammars have many rules for each pair of
#: children, and it gains more from longer runs of rules than it loses on the slower cache.
_VITERBI_BLOCK = 256
#: The bits of a block's kind. A tag spans one word, so it fixes the split.
LEFT_IS_TAG, RIGHT_IS_TAG = 2, 1
#: The blocks of unary entries: chains over one word, chains over longer spans, and single rules.
OF_WORDS, OF_PHRASES, UNCLOSED = range(3)

#: Strips are sorted by their right children first, in bands of this many, to reuse them.
_BAND = 32


class Runs(NamedTuple):
    """Entries that share a head and a label form a run, and runs are grouped into blocks."""

    blocks: Indices  # (blocks + 1,): the first run of each
    starts: Indices  # (runs + 1,): the first entry of each
    heads: Indices  # (runs,)
    labels: Indices  # (runs,)
    sources: Indices  # (entries,)
    weights: NDArray[Any]  # (entries,)
    origins: Indices  # (entries,): their indices in the grammar's weights


class Tables(NamedTuple):
    """The rules, arranged for filling a chart.

    In these runs, a head is a parent state, and a source is the offset of the vector that a weight
    multiplies.
    """

    phrases: int
    states: int
    kinds: Indices  # (blocks,)
    first_strips: Indices  # (blocks + 1,)
    strips: Indices  # (strips, 1 + STRIP): the places of the children's vectors
    binary: Runs
    unary: Runs


class Expansions(NamedTuple):
    """The rules, arranged for going down a chart.

    In these runs, a block is a parent state, a head is a left child, and a source is a right or
    only child.
    """

    phrases: int
    binary: Runs
    chains: Runs


def changes(*columns: Indices) -> Indices:
    """Where each run of equal rows starts."""
    return np.flatnonzero(np.diff(np.stack(columns), prepend=-2).any(axis=0))


def _runs(
    count: int, keys: list[Any], weights: NDArray[Any], origins: Indices, dtype: DTypeLike
) -> Runs:
    """`keys` has each entry's block, head, label and source. There are `count` blocks."""
    columns = np.stack(np.broadcast_arrays(*keys)).astype(np.int32)
    order = np.lexsort(columns[::-1])
    blocks, heads, labels, sources = (column[order] for column in columns)
    starts, weights = changes(blocks, heads, labels), weights[order].astype(dtype)
    return Runs(
        np.searchsorted(blocks[starts], np.arange(count + 1)),
        np.append(starts, len(order)),
        heads[starts],
        labels[starts],
        sources,
        weights,
        origins[order],
    )


def live_entries(ring: Semiring, rules: Rules) -> tuple[Indices, Indices, NDArray[Any]]:
    """The entries whose weight is not zero, their states, and their weights in the semiring."""
    entries, _, states, weights = rules.live()
    return entries, states, lifted(ring, weights)


def places_in_groups(starts: Indices, count: int, size: int) -> tuple[Indices, Indices]:
    """Cuts runs into groups of at most `size`. Returns each item's group, and its place there."""
    places = (np.arange(count) - np.repeat(starts, np.diff(starts, append=count))) % size
    return np.cumsum(places == 0) - 1, places


def tables_of(ring: Semiring, grammar: Grammar, chains: Chains, dtype: DTypeLike) -> Tables:
    block = _VITERBI_BLOCK if isinstance(ring, Maxima) else BLOCK
    phrases, count = grammar.phrases, len(grammar.states)
    entries, (parents, lefts, rights), weights = live_entries(ring, grammar.binary)
    kinds = LEFT_IS_TAG * (lefts >= phrases) + RIGHT_IS_TAG * (rights >= phrases)
    shape = 4, count, count, count
    keys = np.ravel_multi_index((kinds, rights // _BAND, lefts, rights), shape)
    pairs, pair_of = np.unique(keys, return_inverse=True)
    kinds, bands, lefts, rights = np.unravel_index(pairs, shape)

    strip_of, columns = places_in_groups(changes(kinds, bands, lefts), len(pairs), STRIP)
    firsts = np.flatnonzero(columns == 0)
    strips = np.column_stack([lefts[firsts], *[rights[firsts]] * STRIP])
    strips[strip_of, 1 + columns] = rights
    block_of, rows = places_in_groups(changes(kinds[firsts]), len(firsts), block)
    first_strips = np.flatnonzero(rows == 0)

    sources = (rows[strip_of] * STRIP + columns) * LANES
    sorting = [block_of[strip_of][pair_of], parents, NONE, sources[pair_of]]
    return Tables(
        phrases,
        count,
        kinds[firsts][first_strips],
        np.append(first_strips, len(strips)),
        strips * LANES,
        _runs(len(first_strips), sorting, weights, entries, dtype),
        _unary_runs(ring, grammar, chains, dtype),
    )


def _unary_runs(ring: Semiring, grammar: Grammar, chains: Chains, dtype: DTypeLike) -> Runs:
    entries, (tops, _, bottoms), weights = live_entries(ring, chains.rules)
    closed = [tops, chains.labels[chains.rules.owners[entries]], bottoms * LANES, weights, entries]
    of_phrases = [column[bottoms < grammar.phrases] for column in closed]
    entries, (tops, _, bottoms), weights = live_entries(ring, grammar.unary)
    blocks = [
        closed,
        of_phrases,
        [tops, np.full_like(tops, NONE), bottoms * LANES, weights, entries],
    ]
    *keys, weights, entries = map(np.concatenate, zip(*blocks, strict=True))
    numbers = np.repeat([OF_WORDS, OF_PHRASES, UNCLOSED], [len(block[0]) for block in blocks])
    return _runs(len(blocks), [numbers, *keys], weights, entries, dtype)


def expansions_of(ring: Semiring, grammar: Grammar, chains: Chains) -> Expansions:
    count = len(grammar.states)
    entries, (parents, lefts, rights), weights = live_entries(ring, grammar.binary)
    binary = _runs(count, [parents, lefts, NONE, rights], weights, entries, np.float32)
    entries, (tops, _, bottoms), weights = live_entries(ring, chains.rules)
    keys = [tops, NONE, chains.labels[chains.rules.owners[entries]], bottoms]
    return Expansions(grammar.phrases, binary, _runs(count, keys, weights, entries, np.float32))
