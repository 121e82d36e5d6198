"""Inside and outside values over a treebank, with the edges of one rule along the vector lanes.

An edge has a fifth column, its level. All edges of a node have the same level, which is higher than
the levels of its children's edges. Edges are sorted by descending level, and then by rule.
"""

from typing import NamedTuple

import numpy as np

from semparse_models import lanes
from semparse_models.grammar.cky.forest import LEFT, PARENT, RIGHT, RULE, Forest, Tensors
from semparse_models.lanes import at, inlined, kernel
from semparse_models.structures.parts import Doubles, Floats, Indices

_LEVEL, _COLUMNS = 4, 5

#: How many edges of one rule are worked on at once.
_LANES = 16
_load, _store, _spread = lanes.accessors(_LANES)


class Values(NamedTuple):
    inside: Floats  # (nodes, substates)
    outside: Floats
    scales: Floats  # (nodes, 2): the binary exponent that a node's values share, and their sum


class _Batch(NamedTuple):
    """Scratch space for a batch of edges that share a rule. Each row is a vector over the edges."""

    factors: Floats  # (2,): they scale the left child to about 1, and the right to the parent
    parents: Floats  # (substates,)
    lefts: Floats
    rights: Floats
    pairs: Floats  # (substates²,)
    row: Floats  # (1,)


def inside_outside(
    forest: Forest, tensors: Tensors, words: Doubles, places: Indices, counts: Floats | None = None
) -> Values:
    """Computes the forest's inside and outside values.

    `places` says where each leaf's weights start in `words`. If `counts` is given, it is laid out
    like the tensors' weights, and each entry's expected count divided by its weight is added to it.
    """
    size = int(tensors.sizes.max())
    inside, outside = np.zeros((2, forest.nodes, size), np.float32)
    scales = np.zeros((forest.nodes, 2), np.float32)
    values = Values(inside, outside, scales)
    rows = 2, size + 4, size, size, size**2 + _LANES, 1
    batch = _Batch(*(lanes.aligned((count, _LANES), np.float32, 0) for count in rows))
    with lanes.flushing_to_zero():
        _inside(forest, tensors, words, places, values, batch)
        if counts is None:
            counts = np.empty(0, np.float32)  # Given an empty array, the kernel skips counts.
        _outside(forest, tensors, values, batch, counts)
    return values


@inlined
def _edge_field(edges: Indices, edge: int, column: int) -> int:
    return int(at(edges, edge * _COLUMNS + column))


@inlined
def _end_of_batch(edges: Indices, first: int, stop: int) -> int:
    edge, rule, level = first, _edge_field(edges, first, RULE), _edge_field(edges, first, _LEVEL)
    while (
        edge < min(stop, first + _LANES)
        and _edge_field(edges, edge, RULE) == rule
        and _edge_field(edges, edge, _LEVEL) == level
    ):
        edge += 1
    return edge


@inlined
def _magnitude(values: Values, node: int) -> float:
    return at(values.scales, 2 * node) + lanes.exponent_of(at(values.scales, 2 * node + 1))


@inlined
def _gather(
    edges: Indices, first: int, end: int, column: int, source: Floats, size: int, into: Floats
) -> None:
    for lane in range(end - first):
        row = _edge_field(edges, first + lane, column) * source.shape[1]
        for substate in range(size):
            lanes.put(into, substate * _LANES + lane, at(source, row + substate))


@inlined
def _scatter(
    edges: Indices, first: int, end: int, column: int, source: Floats, size: int, into: Floats
) -> None:
    for lane in range(end - first):
        row = _edge_field(edges, first + lane, column) * into.shape[1]
        for substate in range(size):
            lanes.add_to(into, row + substate, at(source, substate * _LANES + lane))


@inlined
def _scale(vectors: Floats, count: int, factor: float) -> None:
    for place in range(0, count * _LANES, _LANES):
        _store(vectors, place, lanes.multiply(_load(vectors, place), factor))


@inlined
def _gather_children(
    edges: Indices, first: int, end: int, values: Values, batch: _Batch, lefts: int, rights: int
) -> None:
    """Copies the children's inside values into the batch, scaled. Unused lanes become zero."""
    _store(batch.factors, 0, 0)
    _store(batch.factors, _LANES, 0)
    for lane in range(end - first):
        left, right = (
            _edge_field(edges, first + lane, LEFT),
            _edge_field(edges, first + lane, RIGHT),
        )
        exponent = lanes.exponent_of(at(values.scales, 2 * left + 1))
        scale = at(values.scales, 2 * left) + exponent + at(values.scales, 2 * right)
        scale -= at(values.scales, 2 * _edge_field(edges, first + lane, PARENT))
        lanes.put(batch.factors, lane, lanes.power_of_two(-exponent))
        lanes.put(batch.factors, _LANES + lane, lanes.power_of_two(scale))
    _gather(edges, first, end, LEFT, values.inside, lefts, batch.lefts)
    _gather(edges, first, end, RIGHT, values.inside, rights, batch.rights)
    _scale(batch.lefts, lefts, _load(batch.factors, 0))
    _scale(batch.rights, rights, _load(batch.factors, _LANES))


@inlined
def _multiply(
    weights: Floats,
    start: int,
    rows: int,
    row_step: int,
    columns: int,
    column_step: int,
    vectors: Floats,
    into: Floats,
) -> None:
    """Multiplies a matrix of weights by a column of vectors.

    It works on four rows at a time, so it may write up to three rows past the last.
    """
    for row in range(0, rows, 4):
        a = b = c = d = _spread(into, 0)
        for column in range(columns):
            vector, place = (
                _load(vectors, column * _LANES),
                start + row * row_step + column * column_step,
            )
            a = lanes.add(a, lanes.multiply(vector, at(weights, place)))
            b = lanes.add(b, lanes.multiply(vector, at(weights, place + row_step)))
            c = lanes.add(c, lanes.multiply(vector, at(weights, place + 2 * row_step)))
            d = lanes.add(d, lanes.multiply(vector, at(weights, place + 3 * row_step)))
        _store(into, row * _LANES, a)
        _store(into, (row + 1) * _LANES, b)
        _store(into, (row + 2) * _LANES, c)
        _store(into, (row + 3) * _LANES, d)


@inlined
def _pass_up(
    edges: Indices, first: int, end: int, tensors: Tensors, values: Values, batch: _Batch
) -> None:
    rule = _edge_field(edges, first, RULE)
    parents, lefts, rights = (
        tensors.shapes[rule, 0],
        tensors.shapes[rule, 1],
        tensors.shapes[rule, 2],
    )
    _gather_children(edges, first, end, values, batch, lefts, rights)
    for left in range(lefts):
        for right in range(rights):
            pair = lanes.multiply(
                _load(batch.lefts, left * _LANES), _load(batch.rights, right * _LANES)
            )
            _store(batch.pairs, (left * rights + right) * _LANES, pair)
    pairs = lefts * rights
    _multiply(
        tensors.weights, tensors.offsets[rule], parents, pairs, pairs, 1, batch.pairs, batch.parents
    )
    total = _spread(batch.row, 0)
    for parent in range(parents):
        total = lanes.add(total, _load(batch.parents, parent * _LANES))
    _store(batch.row, 0, total)
    _scatter(edges, first, end, PARENT, batch.parents, parents, values.inside)
    for lane in range(end - first):
        lanes.add_to(
            values.scales, 2 * _edge_field(edges, first + lane, PARENT) + 1, at(batch.row, lane)
        )


@kernel
def _inside(
    forest: Forest, tensors: Tensors, words: Doubles, places: Indices, values: Values, batch: _Batch
) -> None:
    edges, scales = forest.edges, values.scales
    scales[:, 0] = lanes.EMPTY
    values.inside[0, 0], scales[0, 0], scales[0, 1] = 1, 0, 1
    for leaf in range(len(places)):
        node, total = forest.leaves[leaf, 0], 0.0
        for substate in range(tensors.sizes[forest.leaves[leaf, 2]]):
            lanes.put(
                values.inside,
                node * values.inside.shape[1] + substate,
                at(words, places[leaf] + substate),
            )
            total += at(words, places[leaf] + substate)
        scales[node, 0], scales[node, 1] = 0, total
    stop = len(edges)
    while stop:
        start = stop
        while start and _edge_field(edges, start - 1, _LEVEL) == _edge_field(
            edges, stop - 1, _LEVEL
        ):
            start -= 1
            place = 2 * _edge_field(edges, start, PARENT)
            scale = _magnitude(values, _edge_field(edges, start, LEFT)) + _magnitude(
                values, _edge_field(edges, start, RIGHT)
            )
            lanes.put(scales, place, max(at(scales, place), scale))
        first = start
        while first < stop:
            end = _end_of_batch(edges, first, stop)
            _pass_up(edges, first, end, tensors, values, batch)
            first = end
        stop = start


@inlined
def _count(
    edges: int, parents: int, lefts: int, rights: int, batch: _Batch, counts: Floats, start: int
) -> None:
    """Adds a batch of edges to their rule's counts.

    Here a right child's substates lie along the lanes, so that no sum has to cross lanes.
    """
    for column in range(0, rights, _LANES):
        for lane in range(edges):
            _store(batch.pairs, lane * _LANES, 0)
            for right in range(min(_LANES, rights - column)):
                lanes.put(
                    batch.pairs,
                    lane * _LANES + right,
                    at(batch.rights, (column + right) * _LANES + lane),
                )
        for parent in range(parents):
            for left in range(lefts):
                above = _load(batch.parents, parent * _LANES)
                _store(batch.row, 0, lanes.multiply(above, _load(batch.lefts, left * _LANES)))
                total = _spread(counts, 0)
                for lane in range(edges):
                    total = lanes.add(
                        total,
                        lanes.multiply(_load(batch.pairs, lane * _LANES), at(batch.row, lane)),
                    )
                place = start + (parent * lefts + left) * rights + column
                _store(counts, place, lanes.add(_load(counts, place), total))


@inlined
def _contract(
    batch: _Batch,
    rows: int,
    row_step: int,
    columns: int,
    column_step: int,
    other: Floats,
    factor: float,
) -> None:
    """One child's outside values, from the pairs' outside and its sibling's inside values."""
    for row in range(rows):
        total = _spread(other, 0)
        for column in range(columns):
            pair = _load(batch.pairs, (row * row_step + column * column_step) * _LANES)
            total = lanes.add(total, lanes.multiply(pair, _load(other, column * _LANES)))
        _store(batch.parents, row * _LANES, lanes.multiply(total, factor))


@kernel
def _outside(
    forest: Forest, tensors: Tensors, values: Values, batch: _Batch, counts: Floats
) -> None:
    edges, first = forest.edges, 0
    for root in forest.roots:
        if values.inside[root, 0] > 0:
            values.outside[root, 0] = 1 / values.inside[root, 0]
    while first < len(edges):
        rule, end = _edge_field(edges, first, RULE), _end_of_batch(edges, first, len(edges))
        parents, lefts, rights = (
            tensors.shapes[rule, 0],
            tensors.shapes[rule, 1],
            tensors.shapes[rule, 2],
        )
        start, pairs = tensors.offsets[rule], lefts * rights
        _gather_children(edges, first, end, values, batch, lefts, rights)
        _gather(edges, first, end, PARENT, values.outside, parents, batch.parents)
        if len(counts):
            _count(end - first, parents, lefts, rights, batch, counts, start)
        _multiply(tensors.weights, start, pairs, 1, parents, pairs, batch.parents, batch.pairs)
        _contract(batch, rights, 1, lefts, rights, batch.lefts, _load(batch.factors, _LANES))
        _scatter(edges, first, end, RIGHT, batch.parents, rights, values.outside)
        _contract(batch, lefts, rights, rights, 1, batch.rights, 1)
        _scale(batch.parents, lefts, _load(batch.factors, 0))
        _scatter(edges, first, end, LEFT, batch.parents, lefts, values.outside)
        first = end


def log_weights(forest: Forest, values: Values) -> Doubles:
    """The log of each sentence's summed weight."""
    with np.errstate(divide="ignore"):
        logs: Doubles = np.log(values.inside[forest.roots, 0], dtype=float)
    return logs + values.scales[forest.roots, 0].astype(float) * np.log(2)


@kernel
def count_leaves(forest: Forest, values: Values, offsets: Indices, counts: Doubles) -> None:
    """Adds each leaf's posteriors to the counts that `offsets` gives for its token."""
    for leaf in range(len(forest.leaves)):
        node, token = forest.leaves[leaf, 0], forest.leaves[leaf, 1]
        for substate in range(offsets[token + 1] - offsets[token]):
            place = node * values.inside.shape[1] + substate
            lanes.add_to(
                counts,
                offsets[token] + substate,
                at(values.inside, place) * at(values.outside, place),
            )
