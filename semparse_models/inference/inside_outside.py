"""Exact marginals of a tree's labelled spans.

A set of spans that do not cross has many binary trees, so splitting in two would count it many
times. Here a span's content is split after its first piece: a word, or a labelled span.
"""

from dataclasses import replace

import numpy as np
from numba import njit

from semparse_models.inference.marginals import Marginals
from semparse_models.inference.packing import check_scores
from semparse_models.structures.parts import Doubles, TreeParts, all_spans


def tree_marginals(parts: TreeParts) -> Marginals[TreeParts]:
    """It takes O(length³ + length² · labels)."""
    scores = check_scores(parts.span_scores)
    top = scores.max(axis=1, initial=-1e30, keepdims=True)
    shares = np.exp(scores - top)
    totals = shares.sum(axis=1, keepdims=True)
    places, odds = tuple(all_spans(parts.length).T), np.zeros((parts.length, parts.length + 1))
    with np.errstate(divide="ignore"):
        odds[places] = (top + np.log(totals))[:, 0]
    total, spans = _inside_outside(odds)
    shares *= spans[places][:, None] / np.maximum(totals, 1)
    return Marginals(total, replace(parts, span_scores=shares))


@njit(cache=True)
def _inside_outside(odds: Doubles) -> tuple[float, Doubles]:
    """`odds` is by start and end: the log weight of the span with any label."""
    length = len(odds)
    # Log weights of what is strictly inside a span; of it as a first piece; and of it in any state.
    content, piece, whole = np.zeros(odds.shape), np.zeros(odds.shape), np.zeros(odds.shape)
    for end in range(1, length + 1):
        for start in range(end - 1, -1, -1):
            top, total = -np.inf, 0.0
            for split in range(start + 1, end):
                top = max(top, piece[start, split] + whole[split, end])
            for split in range(start + 1, end):
                total += np.exp(piece[start, split] + whole[split, end] - top)
            inner = content[start, end] = top + np.log(total) if end - start > 1 else 0.0
            whole[start, end] = inner + np.logaddexp(0.0, odds[start, end])
            piece[start, end] = inner + odds[start, end] if end - start > 1 else whole[start, end]

    # The chance that a span is used as a first piece, and as all that follows one.
    as_piece, as_whole, marginals = np.zeros(odds.shape), np.zeros(odds.shape), np.zeros(odds.shape)
    as_whole[0, length] = 1.0
    for end in range(length, 0, -1):
        for start in range(end):
            labelled = np.exp(odds[start, end] + content[start, end] - whole[start, end])
            used = as_piece[start, end] + as_whole[start, end]
            sure = as_piece[start, end] if end - start > 1 else 0.0
            marginals[start, end] = sure + (used - sure) * labelled
            for split in range(start + 1, end):
                share = used * np.exp(piece[start, split] + whole[split, end] - content[start, end])
                as_piece[start, split] += share
                as_whole[split, end] += share
    return whole[0, length], marginals
