"""Collapses sequences of unary rules into chains, so that each span has exactly one chain."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from semparse_models.errors import InputError
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import NONE, Rules
from semparse_models.structures.parts import Doubles, Indices
from semparse_models.structures.tree import ROOTS

#: A chain's symbols from the top down. For a span with no unary rule, the path has one symbol.
Path = tuple[int, ...]


class Chains(NamedTuple):
    """For each path: one unary rule from its top to its bottom, and the label of its span."""

    rules: Rules
    paths: Sequence[Path]
    labels: Indices


def unweighted(sizes: Indices, paths: Sequence[Path]) -> Rules:
    symbols = [(path[0], NONE, path[-1]) for path in paths]
    return Rules(sizes, np.array(symbols, np.int64).reshape(-1, 3))


def _unary_matrix(grammar: Grammar) -> tuple[Indices, Doubles]:
    """The states that occur in unary rules, and the rules' weights as a (parent, child) matrix."""
    parents, _, children = grammar.unary.states
    states, ends = np.unique(np.stack([parents, children]), return_inverse=True)
    steps = np.zeros((len(states), len(states)))
    steps[tuple(ends)] = grammar.unary.weights
    return states, steps


def _middles(steps: Doubles) -> Iterator[tuple[int, tuple[Indices, ...]]]:
    """Yields each state that a path can pass through, with its parents and its children."""
    for middle in range(len(steps)):
        tops, bottoms = np.flatnonzero(steps[:, middle]), np.flatnonzero(steps[middle])
        if len(tops) and len(bottoms):
            yield middle, np.ix_(tops, bottoms)


def _sums(grammar: Grammar) -> tuple[Indices, Doubles]:
    """The summed weight of all paths, by Kleene's algorithm."""
    states, steps = _unary_matrix(grammar)
    for middle, (tops, bottoms) in _middles(steps):
        if steps[middle, middle] > 1 - 1e-12:
            name = grammar.states[states[middle]][0]
            raise InputError(f"the unary rules of {name} lead to a cycle whose weight is 1 or more")
        steps[tops, bottoms] += (
            steps[tops, middle] * steps[middle, bottoms] / (1 - steps[middle, middle])
        )
    return states, steps + np.eye(len(steps))


def _maxima(grammar: Grammar) -> tuple[Indices, Doubles, Indices]:
    """The best paths' weights, by Floyd-Warshall, and the state after the top on each path."""
    states, steps = _unary_matrix(grammar)
    seconds = np.tile(np.arange(len(steps)), (len(steps), 1))
    for middle, (tops, bottoms) in _middles(steps):
        through = steps[tops, middle] * steps[middle, bottoms]
        is_better = through > steps[tops, bottoms]
        seconds[tops, bottoms] = np.where(is_better, seconds[tops, middle], seconds[tops, bottoms])
        steps[tops, bottoms] = np.maximum(through, steps[tops, bottoms])
    np.fill_diagonal(steps, 1)
    return states, steps, seconds


def check_cycles(grammar: Grammar) -> None:
    _sums(grammar)


def best_paths(grammar: Grammar) -> list[Path]:
    """The best unary path between each connected pair of symbols, ignoring substates."""
    symbols, weights, seconds = _maxima(grammar.projected(0))
    paths: list[Path] = [(symbol,) for symbol in range(len(grammar.symbols))]
    for top, bottom in np.argwhere(weights - np.eye(len(weights))):
        path = [top]
        while path[-1] != bottom:
            path.append(seconds[path[-1], bottom])
        paths.append(tuple(symbols[path].tolist()))
    return paths


def closure(grammar: Grammar, paths: Sequence[Path], best: bool) -> Chains:
    """The closure of the unary rules, with one chain for each of the paths.

    A path stands for all the paths between its two ends. Its weight is the sum of theirs, or with
    `best` their maximum.
    """
    rules = unweighted(grammar.sizes, paths)
    tops, _, bottoms = rules.states
    states, matrix = _maxima(grammar)[:2] if best else _sums(grammar)
    weights, has_rules = (tops == bottoms).astype(float), np.isin(tops, states)
    places = (np.searchsorted(states, ends[has_rules]) for ends in (tops, bottoms))
    weights[has_rules] = matrix[tuple(places)]
    return Chains(rules.reweighted(weights), paths, np.full(len(paths), NONE))


def labelled_chains(grammar: Grammar, labels: Sequence[str]) -> Chains:
    """The chains whose brackets form one of the labels or are empty, with their best weights.

    A label is a chain's brackets, joined by spaces. It leaves out roots and words' tags.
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
        # A symbol with no binary rule is a tag, which is not part of a label.
        brackets = shown if path[-1] in branching else above
        if brackets in numbers:
            yield path, numbers[brackets]
        if shown in prefixes and (shown != above or path[-1] not in path[:-1]):
            children = grammar.unary.symbols[grammar.unary.symbols[:, 0] == path[-1], 2]
            pending += [((*path, child), shown) for child in children.tolist()]
