"""The best labelled spans that do not cross: CKY with no grammar (Stern et al., 2017)."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from semparse_models.inference.packing import Packed, blank, item, pack_scores, solve_on_all_cores
from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles, Floats, Indices, TreeParts, TreeSolution


def decode_constituents(batch: Sequence[TreeParts]) -> list[TreeSolution]:
    """Each takes O(tokens³). Ties go to no label, the first label and the leftmost split."""
    if not batch:
        return []
    lengths = np.array([parts.length for parts in batch])
    best_labels = [parts.span_scores.argmax(axis=1) for parts in batch]
    span_scores = [
        parts.span_scores[np.arange(len(labels)), labels]
        for parts, labels in zip(batch, best_labels, strict=True)
    ]
    chosen, totals = blank((2 * lengths).tolist()), np.empty(len(batch))
    solve_on_all_cores(_decode_batch, len(batch), lengths, pack_scores(span_scores), chosen, totals)
    chosen_spans = (padded[padded >= 0] for padded in chosen.split())
    return [
        TreeSolution(np.column_stack([spans, labels[spans]]), total)
        for spans, labels, total in zip(chosen_spans, best_labels, totals.tolist(), strict=True)
    ]


@cached(njit, inline="always")
def _span_index(start: int, end: int) -> int:
    return end * (end - 1) // 2 + start


@cached(njit)
def _fill_chart(length: int, span_scores: Floats) -> tuple[Doubles, Indices]:
    """By start and end: the best score within that span, and where its first child ends.

    That child is a word or a labelled span, so that each set of spans is built in just one way.
    """
    chart = np.zeros((length + 1, length + 1))
    splits = np.zeros((length + 1, length + 1), np.int64)
    for start in range(length - 1, -1, -1):
        below = np.full(length + 1, -np.inf)  # By end: the best score without the span's own.
        below[start + 1] = 0.0
        for end in range(start + 1, length + 1):
            own = span_scores[_span_index(start, end)]
            chart[start, end] = below[end] + (own if own > 0 else 0.0)
            if own > 0 or end == start + 1:
                for later_end in range(end + 1, length + 1):
                    score = chart[start, end] + chart[end, later_end]
                    if score > below[later_end]:
                        below[later_end], splits[start, later_end] = score, end
    return chart, splits


@cached(njit, nogil=True)
def _decode_batch(
    indices: Indices, lengths: Indices, span_scores: Packed, chosen: Packed, totals: Doubles
) -> None:
    """Writes each problem's labelled spans into `chosen`, a parent before its children."""
    for index in indices:
        length, scores, spans = lengths[index], item(span_scores, index), item(chosen, index)
        chart, splits = _fill_chart(length, scores)
        totals[index] = chart[0, length]
        waiting, count = [(0, length)], 0
        while waiting:
            start, end = waiting.pop()
            if scores[_span_index(start, end)] > 0:
                spans[count] = _span_index(start, end)
                count += 1
            if end - start > 1:
                waiting.append((splits[start, end], end))
                waiting.append((start, splits[start, end]))
