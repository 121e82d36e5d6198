"""Unary rules, multiplied out beforehand, so that each span of a tree has exactly one chain."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_array, eye_array

from semparse_models.errors import InputError
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import NONE, Rules
from semparse_models.structures.parts import Doubles, Indices
from semparse_models.structures.tree import ROOTS

#: A chain's symbols from the top down. That of a span with no unary rule has one.
Path = tuple[int, ...]


class Chains(NamedTuple):
    """A unary rule from the top to the bottom of each path, and the label that scores its span."""

    rules: Rules
    paths: Sequence[Path]
    labels: Indices


def unweighted(sizes: Indices, paths: Sequence[Path]) -> Rules:
    symbols = [(path[0], NONE, path[-1]) for path in paths]
    return Rules(sizes, np.array(symbols, np.int64).reshape(-1, 3))


def _endless(grammar: Grammar, state: int) -> InputError:
    name = grammar.states[state][0]
    return InputError(f"the unary rules of {name} lead to a cycle whose weight is 1 or more")


def _steps(grammar: Grammar) -> csr_array:
    parents, _, children = grammar.unary.states
    return csr_array((grammar.unary.weights, (parents, children)), shape=[len(grammar.states)] * 2)


def _sums(grammar: Grammar) -> csr_array:
    """I + U + U² + …, by squaring. An inverse would lose the small weights to rounding."""
    power = _steps(grammar)
    total = eye_array(power.shape[0], format="csr")
    for _ in range(40):
        if (largest := power.max()) < 1e-30:
            return total
        if largest > 1e100:
            break
        total, power = total + total @ power, power @ power
    raise _endless(grammar, int(power.sum(axis=1).argmax()))


def _shortest(grammar: Grammar) -> tuple[Indices, Doubles, Indices]:
    """The states in unary rules; and between them, the best paths' costs and last steps."""
    parents, _, children = grammar.unary.states
    states, ends = np.unique([parents, children], return_inverse=True)
    # A weight of zero still makes a path, so that all projections of a grammar have the same ones.
    costs = np.full((len(states),) * 2, np.inf)
    costs[tuple(ends)] = -np.log(
        grammar.unary.weights, out=np.full(len(parents), -1e4), where=grammar.unary.weights > 0
    )
    if not len(states):
        return states, costs, costs.astype(np.int64)
    graph = csgraph.csgraph_from_dense(costs, null_value=np.inf)
    costs, previous = csgraph.shortest_path(graph, return_predecessors=True)
    return states, costs, previous


def best_closure(grammar: Grammar) -> csr_array:
    """(states, states): the weight of the best unary path, which from a state to itself is 1."""
    states, costs, _ = _shortest(grammar)
    np.fill_diagonal(costs, np.inf)
    tops, bottoms = np.nonzero(costs < np.inf)
    shape, weights = [len(grammar.states)] * 2, np.exp(-costs[tops, bottoms])
    return csr_array((weights, (states[tops], states[bottoms])), shape=shape) + eye_array(shape[0])


def check_cycles(grammar: Grammar) -> None:
    _sums(grammar)


def best_paths(grammar: Grammar) -> list[Path]:
    """The best path between each two symbols that have one, in the grammar with no substates."""
    symbols, costs, previous = _shortest(grammar.projected(0))
    paths: list[Path] = [(symbol,) for symbol in range(len(grammar.symbols))]
    for top, bottom in np.argwhere((costs < np.inf) & (previous >= 0)):
        path = [bottom]
        while path[-1] != top:
            path.append(previous[top, path[-1]])
        paths.append(tuple(symbols[path[::-1]].tolist()))
    return paths


def closure(grammar: Grammar, paths: Sequence[Path], best: bool) -> Chains:
    """Each path stands for all between its two ends, with their summed weight or the `best` one."""
    rules = unweighted(grammar.sizes, paths)
    tops, _, bottoms = rules.states
    weights = (best_closure(grammar) if best else _sums(grammar))[tops, bottoms]
    return Chains(rules.reweighted(weights), paths, np.full(len(paths), NONE))


def labelled_chains(grammar: Grammar, labels: Sequence[str]) -> Chains:
    """The paths that show one of the labels, or nothing, each with its best weight.

    A label is a chain's brackets, joined by spaces. Neither a root nor a word's tag is in it.
    """
    unary = grammar.unary
    tensors = np.split(unary.weights, unary.offsets[1:-1])
    steps = {
        (parent, child): tensor.reshape(grammar.sizes[parent], -1)
        for (parent, _, child), tensor in zip(unary.symbols.tolist(), tensors, strict=False)
    }
    found = list(_labelled_paths(grammar, labels))
    weights = []
    for path, _ in found:
        product = np.eye(grammar.sizes[path[0]])
        for step in pairwise(path):
            product = (product[:, :, None] * steps[step]).max(axis=1)
        weights.append(product.ravel())
    paths = [path for path, _ in found]
    rules = unweighted(grammar.sizes, paths).reweighted(np.concatenate([[], *weights]))
    return Chains(rules, paths, np.array([label for _, label in found], np.int64))


def _labelled_paths(grammar: Grammar, labels: Sequence[str]) -> Iterator[tuple[Path, int]]:
    numbers = {(): NONE} | {tuple(label.split(" ")): row for row, label in enumerate(labels)}
    prefixes = {chain[:length] for chain in numbers for length in range(len(chain) + 1)}
    branching = set(grammar.binary.symbols[:, 0].tolist())
    pending: list[tuple[Path, tuple[str, ...]]] = [
        ((top,), ()) for top in range(len(grammar.symbols))
    ]
    while pending:
        path, above = pending.pop()
        label = grammar.labels[path[-1]]
        shown = above if label is None or label in ROOTS else (*above, label)
        if (whole := shown if path[-1] in branching else above) in numbers:
            yield path, numbers[whole]
        if shown in prefixes and (shown != above or path[-1] not in path[:-1]):
            children = grammar.unary.symbols[grammar.unary.symbols[:, 0] == path[-1], 2]
            pending += [((*path, child), shown) for child in children.tolist()]
