"""The posteriors of a forest's edges, by the inside-outside algorithm, one edge at a time.

A pruned forest has few edges with the same rule and width, so the vector lanes hold substates.
A *narrow* grammar has at most four substates a symbol, so that a rule fits in four vectors. It
prunes the largest forests, and has routines of its own with no loop.
"""

from typing import Any, NamedTuple

import numpy as np

from semparse_models import lanes
from semparse_models.grammar.cky.forest import (
    COLUMNS,
    LEFT,
    PARENT,
    RIGHT,
    RULE,
    Forest,
    Tensors,
    tensors_of,
)
from semparse_models.grammar.rules import Rules
from semparse_models.lanes import add, at, inlined, kernel, multiply, put
from semparse_models.structures.parts import Doubles, Floats, Indices

_NARROW, _WIDE = 4, 16
_CUBE = _NARROW**3

_load_narrow, _store_narrow, _ = lanes.accessors(_NARROW)
_load, _store, _spread = lanes.accessors(_WIDE)
_repeat_each = lanes.shuffler(lane // _NARROW for lane in range(_WIDE))
_first_half, _second_half = lanes.shuffler(range(8)), lanes.shuffler(range(8, 16))
_first_quarter, _second_quarter = lanes.shuffler(range(4)), lanes.shuffler(range(4, 8))


class _Values(NamedTuple):
    inside: Floats  # (nodes, substates), padded with zeros to whole vectors
    outside: Floats
    scales: Floats  # (nodes,): the binary exponent that a node's values share
    edge_scales: (
        Floats  # (edges,): the sum of the children's scales, or `EMPTY` if it has no weight
    )
    posteriors: Floats  # (edges,)
    sums: Floats  # (substates,): scratch space


class Posteriors:
    """Computes posteriors under one grammar, whose `rules` are numbered as the edges' rules are."""

    def __init__(self, rules: Rules) -> None:
        self._tensors, size = tensors_of(rules), int(rules.sizes.max())
        self._width = _NARROW if size <= _NARROW else -(-size // _WIDE) * _WIDE
        if self._width == _NARROW:
            self._tensors = self._tensors._replace(weights=_cubes(rules))

    def __call__(self, forest: Forest, words: Doubles, places: Indices) -> tuple[Floats, Floats]:
        """The posteriors of the edges and of the leaves.

        `places` says where each leaf's weights start in `words`.
        """
        values = _Values(
            lanes.aligned((forest.nodes, self._width), np.float32, 0),
            lanes.aligned((forest.nodes, self._width), np.float32, 0),
            np.full(forest.nodes, lanes.EMPTY, np.float32),
            np.empty(len(forest.edges), np.float32),
            np.zeros(len(forest.edges), np.float32),
            np.zeros(self._width, np.float32),
        )
        of_leaves = np.empty(len(places), np.float32)
        with lanes.flushing_to_zero():
            _inside_outside(forest, self._tensors, words, places, values, of_leaves)
        return values.posteriors, of_leaves


def _cubes(rules: Rules) -> Floats:
    """Three padded copies of each rule's tensor, with the axis `PARENT`, `LEFT` or `RIGHT` last."""
    padded = np.zeros((len(rules), _NARROW, _NARROW, _NARROW), np.float32)
    padded[(np.indices(padded.shape[1:]) < rules.shapes[:, :, None, None, None]).all(axis=1)] = (
        rules.weights
    )
    cubes = lanes.aligned((3, *padded.shape), np.float32)
    for axis in (PARENT, LEFT, RIGHT):
        cubes[axis] = np.moveaxis(padded, 1 + axis, -1)
    return cubes.ravel()


@inlined
def _contract(tensors: Tensors, rule: int, axis: int, first: Floats, row: int, second: Any) -> Any:
    """A narrow rule's tensor, summed over the two axes other than `axis`.

    The first of them is weighted by a `row` of `first`, and the second by the vector `second`.
    """
    weights, place = tensors.weights, (axis * len(tensors.shapes) + rule) * _CUBE
    total = multiply(_load(weights, place), at(first, row * _NARROW))
    for substate in range(1, _NARROW):
        plane = _load(weights, place + substate * _WIDE)
        total = add(total, multiply(plane, at(first, row * _NARROW + substate)))
    total = multiply(total, _repeat_each(second))
    halves = add(_first_half(total), _second_half(total))
    return add(_first_quarter(halves), _second_quarter(halves))


@inlined
def _rescale(
    values: _Values, edge: int, parent: int, scale: float, total: float
) -> tuple[Any, Any]:
    """Raises the parent's scale to suit an edge's values, which have this `scale` and `total`.

    Returns the factors that bring the parent's old values and the edge's values to the new scale.
    """
    old = at(values.scales, parent)
    new = max(old, scale + lanes.exponent_of(total))
    put(values.scales, parent, new)
    put(values.edge_scales, edge, scale if total > 0 else np.float32(2 * lanes.EMPTY))
    return lanes.power_of_two(old - new), lanes.power_of_two(scale - new)


@inlined
def _fields(edges: Indices, edge: int) -> tuple[int, int, int, int]:
    place = edge * COLUMNS
    parent, left = at(edges, place + PARENT), at(edges, place + LEFT)
    return parent, left, at(edges, place + RIGHT), at(edges, place + RULE)


@inlined
def _narrow_up(edges: Indices, edge: int, tensors: Tensors, values: _Values) -> None:
    (parent, left, right, rule), inside = _fields(edges, edge), values.inside
    sums = _contract(tensors, rule, PARENT, inside, left, _load_narrow(inside, right * _NARROW))
    scale = at(values.scales, left) + at(values.scales, right)
    for_old, for_new = _rescale(values, edge, parent, scale, lanes.total(sums))
    old = multiply(_load_narrow(inside, parent * _NARROW), for_old)
    _store_narrow(inside, parent * _NARROW, add(old, multiply(sums, for_new)))


@inlined
def _narrow_down(edges: Indices, edge: int, tensors: Tensors, values: _Values) -> None:
    (parent, left, right, rule), outside = _fields(edges, edge), values.outside
    factor = lanes.power_of_two(at(values.edge_scales, edge) - at(values.scales, parent))
    lefts = _load_narrow(values.inside, left * _NARROW)
    rights = _load_narrow(values.inside, right * _NARROW)
    to_left = multiply(_contract(tensors, rule, LEFT, outside, parent, rights), factor)
    to_right = multiply(_contract(tensors, rule, RIGHT, outside, parent, lefts), factor)
    _store_narrow(outside, left * _NARROW, add(_load_narrow(outside, left * _NARROW), to_left))
    _store_narrow(outside, right * _NARROW, add(_load_narrow(outside, right * _NARROW), to_right))
    put(values.posteriors, edge, lanes.total(multiply(to_right, rights)))


@inlined
def _weighted_rows(
    weights: Floats, place: int, step: int, count: int, factors: Floats, first: int
) -> Any:
    """The sum of `count` vectors of weights that are `step` apart, each times its factor."""
    total = _spread(weights, 0)
    for row in range(count):
        total = add(total, multiply(_load(weights, place + row * step), at(factors, first + row)))
    return total


@inlined
def _wide_up(edges: Indices, edge: int, tensors: Tensors, values: _Values) -> None:
    """The lanes hold the right child's substates. Its zeros cancel the weights past a row's end."""
    (parent, left, right, rule), inside = _fields(edges, edge), values.inside
    scale, total = at(values.scales, left) + at(values.scales, right), np.float32(0)
    parents, lefts, rights = (
        tensors.shapes[rule, 0],
        tensors.shapes[rule, 1],
        tensors.shapes[rule, 2],
    )
    width = inside.shape[1]
    for substate in range(parents):
        start, products = at(tensors.offsets, rule) + substate * lefts * rights, _spread(inside, 0)
        for lane in range(0, rights, _WIDE):
            rows = _weighted_rows(
                tensors.weights, start + lane, rights, lefts, inside, left * width
            )
            products = add(products, multiply(rows, _load(inside, right * width + lane)))
        put(values.sums, substate, lanes.total(products))
        total += at(values.sums, substate)
    for_old, for_new = _rescale(values, edge, parent, scale, total)
    for substate in range(parents):
        place = parent * width + substate
        put(inside, place, at(inside, place) * for_old + at(values.sums, substate) * for_new)


@inlined
def _wide_down(edges: Indices, edge: int, tensors: Tensors, values: _Values) -> None:
    """It leaves arbitrary outside values past the right child's last substate."""
    (parent, left, right, rule), inside = _fields(edges, edge), values.inside
    factor = lanes.power_of_two(at(values.edge_scales, edge) - at(values.scales, parent))
    parents, lefts, rights = (
        tensors.shapes[rule, 0],
        tensors.shapes[rule, 1],
        tensors.shapes[rule, 2],
    )
    outside, width, posterior = values.outside, inside.shape[1], np.float32(0)
    for lane in range(0, rights if factor else 0, _WIDE):
        of_right, to_right = _load(inside, right * width + lane), _spread(inside, 0)
        for substate in range(lefts):
            start, step = at(tensors.offsets, rule) + substate * rights + lane, lefts * rights
            rows = _weighted_rows(tensors.weights, start, step, parents, outside, parent * width)
            rows, place = multiply(rows, factor), left * width + substate
            to_left = lanes.total(multiply(rows, of_right))
            lanes.add_to(outside, place, to_left)
            posterior += to_left * at(inside, place)
            to_right = add(to_right, multiply(rows, at(inside, place)))
        _store(outside, right * width + lane, add(_load(outside, right * width + lane), to_right))
    put(values.posteriors, edge, posterior)


@kernel
def _inside_outside(
    forest: Forest,
    tensors: Tensors,
    words: Doubles,
    places: Indices,
    values: _Values,
    of_leaves: Floats,
) -> None:
    edges, inside, outside = forest.edges, values.inside, values.outside
    inside[0, 0], values.scales[0] = 1, 0
    for leaf in range(len(places)):
        node = forest.leaves[leaf, 0]
        values.scales[node] = 0
        for substate in range(tensors.sizes[forest.leaves[leaf, 2]]):
            put(inside, node * inside.shape[1] + substate, at(words, places[leaf] + substate))
    is_narrow = inside.shape[1] == _NARROW
    for edge in range(len(edges) - 1, -1, -1):
        if is_narrow:
            _narrow_up(edges, edge, tensors, values)
        else:
            _wide_up(edges, edge, tensors, values)
    for root in forest.roots:
        if inside[root, 0] > 0:
            outside[root, 0] = 1 / inside[root, 0]
    for edge in range(len(edges)):
        if is_narrow:
            _narrow_down(edges, edge, tensors, values)
        else:
            _wide_down(edges, edge, tensors, values)
    for leaf in range(len(places)):
        node, posterior = forest.leaves[leaf, 0], 0.0
        for substate in range(tensors.sizes[forest.leaves[leaf, 2]]):
            posterior += inside[node, substate] * outside[node, substate]
        of_leaves[leaf] = posterior
