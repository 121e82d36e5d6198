"""CKY over the scores of labelled spans."""

from collections.abc import Sequence

import numpy as np
from numba import njit, prange
from numpy.typing import NDArray

from semparse_models.inference.packing import Packed, blank, item, pack_scores
from semparse_models.structures.parts import Floats, Indices, TreeParts, TreeSolution, span_index

_span_index = njit(span_index)


def decode_trees(batch: Sequence[TreeParts]) -> list[TreeSolution]:
    """The best set of labelled spans that do not cross, in O(length³ + length² · labels).

    Ties go to no label, then to the first label, and to the leftmost split.
    """
    if not batch:
        return []
    chosen = blank([2 * (2 * parts.length - 1) for parts in batch])
    lengths = np.array([parts.length for parts in batch])
    scores = _decode_batch(lengths, pack_scores([parts.span_scores for parts in batch]), chosen)
    return [
        TreeSolution(pairs[pairs >= 0].reshape(-1, 2), float(score))
        for pairs, score in zip(chosen.split(), scores, strict=True)
    ]


@njit(cache=True)
def _decode_tree(length: int, span_scores: Floats, chosen: Indices) -> float:
    spans = _span_index(0, length + 1)
    labels = len(span_scores) // spans
    best_label = np.full(spans, -1)
    best_split = np.zeros(spans, np.int64)
    # The chart is kept twice, so that both children of a split are read along a row.
    by_start, by_end = np.zeros((length + 1, length + 1)), np.zeros((length + 1, length + 1))
    for end in range(1, length + 1):
        for start in range(end - 1, -1, -1):
            span = _span_index(start, end)
            own = 0.0
            for label in range(labels):
                if span_scores[span * labels + label] > own:
                    own, best_label[span] = span_scores[span * labels + label], label
            children = 0.0 if end - start == 1 else -np.inf
            for split in range(start + 1, end):
                if by_start[start, split] + by_end[end, split] > children:
                    children, best_split[span] = by_start[start, split] + by_end[end, split], split
            by_start[start, end] = by_end[end, start] = own + children

    pending, count = [(0, length)], 0
    while pending:
        start, end = pending.pop()
        span = _span_index(start, end)
        if best_label[span] >= 0:
            chosen[count], chosen[count + 1] = span, best_label[span]
            count += 2
        if end - start > 1:
            pending.append((best_split[span], end))
            pending.append((start, best_split[span]))
    return by_start[0, length]


@njit(cache=True, parallel=True)
def _decode_batch(lengths: Indices, span_scores: Packed, chosen: Packed) -> NDArray[np.float64]:
    scores = np.empty(len(lengths))
    for index in prange(len(lengths)):
        scores[index] = _decode_tree(lengths[index], item(span_scores, index), item(chosen, index))
    return scores
