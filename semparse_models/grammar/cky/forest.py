"""A sparse forest: the edges of charts that survive pruning, or the gold trees of a treebank.

As in the chart, each node's values share a power of two, and outside values are derivatives.
"""

from typing import NamedTuple

import numpy as np

from semparse_models.grammar.cky import lanes
from semparse_models.grammar.cky.lanes import at, kernel
from semparse_models.grammar.rules import Rules
from semparse_models.structures.parts import Doubles, Floats, Indices

#: The columns of an edge. Node 0 stands for the left child that a unary rule lacks.
PARENT, LEFT, RIGHT, RULE, LEVEL = range(5)
COLUMNS = 5

#: How many edges of one rule are worked on at once.
EDGE_LANES = 16


class Forest(NamedTuple):
    """Edges are sorted by descending level, and then by rule.

    All edges of a node have the same level, which is higher than the levels of its children's
    edges. A forest has no substates, so it suits any grammar with the same rules.
    """

    nodes: int
    edges: Indices  # (edges, COLUMNS), of 32 bits
    leaves: Indices  # (leaves, 3): a node, its token and its symbol
    roots: Indices  # each sentence's node


class Tensors(NamedTuple):
    """Rules in single precision, padded so that kernels may read past the end."""

    sizes: Indices
    shapes: Indices
    offsets: Indices
    weights: Floats


class Values(NamedTuple):
    inside: Floats  # (nodes, substates)
    outside: Floats
    scales: Floats  # (nodes, 2): the binary exponent that a node's values share, and their sum
    posteriors: Floats  # (edges,)


def tensors_of(rules: Rules) -> Tensors:
    weights = np.zeros(len(rules.weights) + 4 * rules.sizes.max() ** 2 + EDGE_LANES, np.float32)
    weights[: len(rules.weights)] = rules.weights
    return Tensors(rules.sizes, rules.shapes, rules.offsets, weights)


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
