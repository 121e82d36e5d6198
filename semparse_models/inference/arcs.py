"""Exact DM decoding. Every constraint is local to a head, so each is an assignment problem."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semparse_models.inference.assignment import best_matching
from semparse_models.inference.packing import (
    Packed,
    blank,
    item,
    pack,
    pack_scores,
    solve_on_all_cores,
)
from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import NO_ARC, ArcParts, ArcSolution, Doubles, Floats, Indices


def decode_arcs(batch: Sequence[ArcParts]) -> list[ArcSolution]:
    """The best arcs of each problem (equation 6), in O(tokens · labels²) a head at worst."""
    if not batch:
        return []
    labels = blank([parts.arc_scores.size for parts in batch])
    scores = np.empty(len(batch))
    solve_on_all_cores(_decode_batch, len(batch), *pack_arcs(batch), labels, scores)
    return [
        ArcSolution(chosen.reshape(parts.arc_scores.shape), float(score))
        for parts, chosen, score in zip(batch, labels.split(), scores, strict=True)
    ]


def pack_arcs(batch: Sequence[ArcParts]) -> tuple[Packed, Packed, Packed, Packed, Packed]:
    return (
        pack([parts.heads for parts in batch], np.int64),
        pack_scores([parts.head_scores for parts in batch]),
        pack_scores([parts.arc_scores for parts in batch]),
        pack_scores([parts.label_scores for parts in batch]),
        pack([parts.deterministic for parts in batch], np.bool_),
    )


@cached(njit)
def labelled_values(head: int, arc_scores: Floats, label_scores: Floats, labels: int) -> Doubles:
    """(tokens, labels): what each labelled arc from the head is worth, from flat scores."""
    values = np.full((len(arc_scores), labels), -np.inf)
    for token in range(len(arc_scores)):
        if token != head:
            for label in range(labels):
                values[token, label] = (
                    np.float64(arc_scores[token]) + label_scores[token * labels + label]
                )
    return values


@cached(njit)
def decode_head(
    head_score: float, values: Doubles, deterministic: NDArray[np.bool_], chosen: Indices
) -> float:
    """Writes each token's label into `chosen`, and returns the score of these arcs."""
    tokens, labels = values.shape
    # A token that wins no deterministic label falls back on its best other label, or on no arc.
    fallback = np.zeros(tokens)
    best_single, best_token, best_label = -np.inf, 0, NO_ARC
    for token in range(tokens):
        chosen[token] = NO_ARC
        for label in range(labels):
            value = values[token, label]
            if not deterministic[label] and value > fallback[token]:
                fallback[token], chosen[token] = value, label
            if value > best_single:
                best_single, best_token, best_label = value, token, label

    if best_single > 0:
        total = fallback.sum() + _assign_deterministic(values, deterministic, fallback, chosen)
    else:  # The head's own score may still pay for the least bad arc.
        total = best_single
        chosen[best_token] = best_label
    if total + head_score > 0:
        return total + head_score
    chosen[:] = NO_ARC
    return 0.0


@cached(njit)
def _assign_deterministic(
    values: Doubles, deterministic: NDArray[np.bool_], fallback: Doubles, chosen: Indices
) -> float:
    tokens, labels = values.shape
    wanted = np.empty(labels, np.int64)
    gains = np.empty((labels, tokens))
    count = 0
    for label in range(labels):
        useful = False
        for token in range(tokens if deterministic[label] else 0):
            gains[count, token] = values[token, label] - fallback[token]
            useful |= gains[count, token] > 0
        if useful:
            wanted[count] = label
            count += 1
    total = 0.0
    for token, row in enumerate(best_matching(gains[:count])):
        if row >= 0:
            chosen[token] = wanted[row]
            total += gains[row, token]
    return total


@cached(njit, nogil=True)
def _decode_batch(
    indices: Indices,
    heads: Packed,
    head_scores: Packed,
    arc_scores: Packed,
    label_scores: Packed,
    deterministic: Packed,
    chosen: Packed,
    scores: Doubles,
) -> None:
    for index in indices:
        scores[index] = _decode_heads(
            item(heads, index),
            item(head_scores, index),
            item(arc_scores, index),
            item(label_scores, index),
            item(deterministic, index),
            item(chosen, index),
        )


@cached(njit)
def _decode_heads(
    heads: Indices,
    head_scores: Floats,
    arc_scores: Floats,
    label_scores: Floats,
    deterministic: NDArray[np.bool_],
    chosen: Indices,
) -> float:
    total, labels = 0.0, len(deterministic)
    for row, head in enumerate(heads):
        tokens = len(arc_scores) // len(heads)
        start, end = row * tokens, (row + 1) * tokens
        values = labelled_values(
            head, arc_scores[start:end], label_scores[start * labels :], labels
        )
        total += decode_head(head_scores[row], values, deterministic, chosen[start:end])
    return total
