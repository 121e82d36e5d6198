"""Inside-outside for labelled spans that do not cross, with no grammar."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numba import njit

from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles, Marginals, TreeParts, all_spans, check_scores


def tree_marginals(batch: Sequence[TreeParts]) -> list[Marginals[TreeParts]]:
    """The exact marginal of each labelled span. Each problem takes O(tokens³)."""
    results = []
    for parts in batch:
        top = check_scores(parts.span_scores).max(axis=1, initial=-1e30, keepdims=True)
        odds = np.exp(parts.span_scores - top)  # (spans, labels)
        totals = odds.sum(axis=1, keepdims=True)
        starts, ends = all_spans(parts.length).T
        scores = np.zeros((parts.length + 1, parts.length + 1))
        with np.errstate(divide="ignore"):
            scores[starts, ends] = (top + np.log(totals))[:, 0]
        log_partition, marginals = _inside_outside(scores)
        labelled = odds / np.maximum(totals, 1) * marginals[starts, ends, None].astype(np.float32)
        results.append(Marginals(log_partition, replace(parts, span_scores=labelled)))
    return results


@cached(njit, nogil=True)
def _inside_outside(scores: Doubles) -> tuple[float, Doubles]:
    """The log partition, and the probability that each span has a label.

    Every array is (start, end), and `scores` has the log of a span's weight, summed over labels.
    So that each set of spans is counted once, a span is split after its `first` child, which is a
    word or a labelled span. The `rest` may have a label or not.
    """
    length = len(scores) - 1
    below, first, rest = np.zeros_like(scores), np.zeros_like(scores), np.zeros_like(scores)
    for start in range(length - 1, -1, -1):
        for end in range(start + 1, length + 1):
            total = 0.0 if end == start + 1 else -np.inf
            for split in range(start + 1, end):
                total = np.logaddexp(total, first[start, split] + rest[split, end])
            below[start, end] = total
            rest[start, end] = total + np.logaddexp(0.0, scores[start, end])
            first[start, end] = rest[start, end] if end == start + 1 else total + scores[start, end]

    # The probabilities that a span is a first child, and that it is the rest of its parent.
    as_first, as_rest = np.zeros_like(scores), np.zeros_like(scores)
    as_rest[0, length] = 1.0
    marginals = np.zeros_like(scores)
    for start in range(length):
        for end in range(length, start, -1):
            if_optional = np.exp(below[start, end] + scores[start, end] - rest[start, end])
            if_first = if_optional if end == start + 1 else 1.0
            is_first, is_rest = as_first[start, end], as_rest[start, end]
            marginals[start, end] = is_first * if_first + is_rest * if_optional
            for split in range(start + 1, end):
                share = np.exp(first[start, split] + rest[split, end] - below[start, end])
                as_first[start, split] += (is_first + is_rest) * share
                as_rest[split, end] += (is_first + is_rest) * share
    return rest[0, length], marginals
