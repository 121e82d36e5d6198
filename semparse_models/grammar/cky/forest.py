"""A sparse forest: the edges of charts that survive pruning, or the gold trees of a treebank.

As in the chart, each node's values share a power of two, and outside values are derivatives.
"""

from typing import NamedTuple

import numpy as np

from semparse_models.grammar.rules import Rules
from semparse_models.structures.parts import Flags, Floats, Indices

#: The columns of an edge. Node 0 stands for the left child that a unary rule lacks.
PARENT, LEFT, RIGHT, RULE = range(4)
COLUMNS = 4

#: No kernel reads a longer vector of weights than this.
_LONGEST_READ = 16


class Forest(NamedTuple):
    """All the edges under a node come before the edges under its children.

    A forest has no substates, so it suits any grammar with the same rules.
    """

    nodes: int
    edges: Indices  # (edges, columns), of 32 bits
    leaves: Indices  # (leaves, 3): a node, its token and its symbol
    roots: Indices  # each sentence's node


class Tensors(NamedTuple):
    """Rules in single precision, padded so that kernels may read past the end."""

    sizes: Indices
    shapes: Indices
    offsets: Indices
    weights: Floats


def tensors_of(rules: Rules) -> Tensors:
    weights = np.zeros(len(rules.weights) + 4 * rules.sizes.max() ** 2 + _LONGEST_READ, np.float32)
    weights[: len(rules.weights)] = rules.weights
    return Tensors(rules.sizes, rules.shapes, rules.offsets, weights)


def subforest(forest: Forest, keeps_edge: Flags, keeps_leaf: Flags) -> tuple[Forest, Indices]:
    """The chosen edges and leaves, with their nodes renumbered, and each new node's old number.

    The arrays may be CuPy's.
    """
    edges, leaves = forest.edges.take(np.flatnonzero(keeps_edge), axis=0), forest.leaves[keeps_leaf]
    is_used = np.zeros_like(keeps_edge, shape=forest.nodes)
    for nodes in (0, edges[:, :RULE], leaves[:, 0], forest.roots):
        is_used[nodes] = True
    old, numbers = np.flatnonzero(is_used), is_used.cumsum() - 1
    edges[:, :RULE], leaves[:, 0] = numbers[edges[:, :RULE]], numbers[leaves[:, 0]]
    return Forest(len(old), edges, leaves, numbers[forest.roots]), old
