"""The best dependency tree, and the marginals of its arcs. Trees have one root, and arcs may cross.

A problem is an array of finite scores, (dependents, heads). A token that is its own head is the
root, so the diagonal has each token's score as the root.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from semparse_models.errors import NotFiniteError
from semparse_models.inference.packing import Packed, blank, item, pack_scores, solve_on_all_cores
from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles, Floats, Indices


def _finite(scores: Floats) -> Floats:
    if not np.isfinite(scores).all():
        raise NotFiniteError("a score is NaN or infinite")
    return scores


def best_heads(batch: Sequence[Floats]) -> list[Indices]:
    """Each token's head in the best tree, by the Chu-Liu-Edmonds algorithm, in O(tokens²)."""
    if not batch:
        return []
    heads = blank([len(scores) for scores in batch])
    solve_on_all_cores(_decode_batch, len(batch), pack_scores(list(map(_finite, batch))), heads)
    return heads.split()


def head_marginals(scores: Floats) -> tuple[float, Doubles]:
    """The log partition and each arc's probability, by the matrix-tree theorem, in O(tokens³)."""
    weights = _finite(scores).astype(np.float64)
    pivots = _eliminate(weights)
    return float(pivots.sum()), _differentiate(weights, pivots) * np.exp(scores - weights)


@cached(njit)
def _contract(scores: Floats) -> tuple[Indices, Indices, Indices]:
    """Contracts cycles of best incoming arcs, until one node holds every token.

    The nodes are the tokens, and then the cycles in the order in which they were contracted. Only
    the last node may take an arc from the root, and so the tree has just one. For each node, this
    gives the cycle that it joined, and the head and the dependent of the arc that it chose.
    """
    length = len(scores)
    root, capacity = length, 2 * length - 1
    # (nodes, heads and the root): the best arc into the node, and the token at which it enters.
    gains = np.full((capacity, length + 1), -np.inf)
    entries = np.zeros((capacity, length + 1), np.int64)
    for token in range(length):
        for head in range(length):
            gains[token, root if head == token else head] = scores[token, head]
        entries[token] = token
    cycles, heads = np.full(capacity, -1), np.full(capacity, root)
    outermost = np.arange(length)  # The largest node that holds each token.
    path, is_on_path, nodes = [0], np.zeros(capacity, np.bool_), length
    while True:
        node, best = path[-1], -1
        is_on_path[node] = True
        for head in range(length):
            if outermost[head] != node and (best < 0 or gains[node, head] > gains[node, best]):
                best = head
        if best < 0:
            break
        heads[node] = best
        if not is_on_path[outermost[best]]:
            path.append(outermost[best])
            continue
        cycle, member = nodes, -1
        while member != outermost[best]:
            member = path.pop()
            cycles[member] = cycle
            for head in range(length + 1):
                gain = gains[member, head] - gains[member, heads[member]]
                if gain > gains[cycle, head]:
                    gains[cycle, head], entries[cycle, head] = gain, entries[member, head]
        for token in range(length):
            if cycles[outermost[token]] == cycle:
                outermost[token] = cycle
        path.append(cycle)
        nodes += 1
    dependents = np.empty(nodes, np.int64)
    for node in range(nodes):
        dependents[node] = entries[node, heads[node]]
    return cycles, heads, dependents


@cached(njit, nogil=True)
def _decode_batch(indices: Indices, scores: Packed, answers: Packed) -> None:
    """Expands the cycles from the outside in. An arc into a cycle displaces one of its own."""
    for index in indices:
        answer = item(answers, index)
        length = len(answer)
        cycles, heads, dependents = _contract(item(scores, index).reshape(length, length))
        is_displaced = np.zeros(len(dependents), np.bool_)
        for node in range(len(dependents) - 1, -1, -1):
            if not is_displaced[node]:
                inner = dependents[node]
                answer[inner] = inner if heads[node] == length else heads[node]
                while inner != node:
                    is_displaced[inner] = True
                    inner = cycles[inner]


@cached(njit, nogil=True)
def _eliminate(weights: Doubles) -> Doubles:
    """The logs of the Laplacian's pivots, whose product is its determinant.

    Eliminating a token adds the paths through it to the later tokens' `weights`, in place. Its
    pivot is the sum of its remaining arcs, so nothing is subtracted. That keeps the result precise
    where a general determinant fails, as when the best heads form a cycle by a wide margin.
    """
    length = len(weights)
    pivots = np.full(length, -np.inf)
    for token in range(length - 1):
        for head in range(token + 1, length):
            pivots[token] = np.logaddexp(pivots[token], weights[token, head])
        for dependent in range(token + 1, length):
            for head in range(token + 1, length):
                onward = token if head == dependent else head  # The diagonal leads to the root.
                through = weights[dependent, token] + weights[token, onward] - pivots[token]
                weights[dependent, head] = np.logaddexp(weights[dependent, head], through)
    pivots[-1] = weights[-1, -1]
    return pivots


@cached(njit, nogil=True)
def _differentiate(weights: Doubles, pivots: Doubles) -> Doubles:
    """The gradient of the log partition for each of the `weights` that `_eliminate` left."""
    length = len(weights)
    gradient = np.zeros((length, length))
    gradient[-1, -1] = 1.0
    for token in range(length - 2, -1, -1):
        of_pivot = 1.0
        for dependent in range(token + 1, length):
            for head in range(token + 1, length):
                onward = token if head == dependent else head
                through = weights[dependent, token] + weights[token, onward] - pivots[token]
                share = gradient[dependent, head] * np.exp(through - weights[dependent, head])
                gradient[dependent, token] += share
                gradient[token, onward] += share
                of_pivot -= share
        for head in range(token + 1, length):
            gradient[token, head] += of_pivot * np.exp(weights[token, head] - pivots[token])
    return gradient
