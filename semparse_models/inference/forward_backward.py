"""The kernels behind the marginals of a target's parts.

It is the semi-Markov recurrence with sums for maxima, in log space. A *segment* is an argument or
one token outside any. The state says whether some arc is on, as the head's score is paid once.
"""

import numpy as np
from numba import njit

from semparse_models.inference.packing import Packed, item
from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles, Floats, Indices


@cached(njit)
def write_odds(
    places: Indices, heads: Indices, arcs: Packed, labels: Packed, scale: float, odds: Packed
) -> None:
    """For each head's row of arcs, writes their log odds, summed over labels, into `odds`.

    `places` says which item of `odds` each row belongs to.
    """
    for row, place in enumerate(places):
        scores, label_scores, into = item(arcs, row), item(labels, row), item(odds, place)
        count = len(label_scores) // len(scores)
        for token in range(len(scores) if count else 0):
            if token != heads[row] and scores[token] > -np.inf:
                values = label_scores[token * count : (token + 1) * count]
                best, total = np.float64(values.max()), 0.0
                for value in values:
                    total += np.exp(scale * (value - best)) if value > -np.inf else 0.0
                into[token] = scale * (scores[token] + best) + np.log(total)


@cached(njit)
def _drop_weak(
    spans: Indices, scores: Floats, cross: Floats, odds: Doubles, scale: float, floor: float
) -> None:
    """Sets to minus infinity the scores of arguments that cannot add as much as `floor`.

    An argument adds at most its score and its positive cross-task scores to a parse.
    """
    roles, row = 2 * len(scores) // max(len(spans), 1), 0
    bounds = np.empty(roles)
    for span in range(len(spans) // 2):
        bounds[:] = scores[span * roles : (span + 1) * roles]
        for token in range(spans[2 * span], spans[2 * span + 1]):
            for role in range(roles if odds[token] > -np.inf else 0):
                bounds[role] += max(cross[row * roles + role], 0)
            row += 1
        for role in range(roles):
            if scale * bounds[role] < floor:
                scores[span * roles + role] = -np.inf


@cached(njit, inline="always")
def _softplus(value: float) -> float:
    if abs(value) > 36:
        return max(value, np.exp(-abs(value)))
    return np.log1p(np.exp(value))


@cached(njit, inline="always")
def _at_least_one_arc(free: float) -> float:
    """The log weight of one or more arcs, given that of any number."""
    return free + np.log(-np.expm1(-free)) if free > 0 else -np.inf


@cached(njit)
def _segments(
    frames: int,
    role_frames: Indices,
    spans: Indices,
    scores: Floats,
    cross: Floats,
    odds: Doubles,
    scale: float,
) -> tuple[Indices, Doubles, Doubles]:
    """Merges each span's roles by frame, and adds the single tokens. Segments are ordered by end.

    Returns their (segments, 3) start, end and span or -1; their (segments, frames, 3) log weights
    with no arc, some arc and either; and the (spans, roles) log weight of an argument's arcs.
    """
    count, roles = len(spans) // 2, len(role_frames)
    table = np.empty((count + len(odds), 3), np.int64)
    weights, free = np.full((len(table), frames, 3), -np.inf), np.zeros((count, roles))
    span = row = 0
    for end in range(1, len(odds) + 1):
        table[span + end - 1] = end - 1, end, -1
        single_token = _softplus(odds[end - 1])
        for frame in range(frames):
            weights[span + end - 1, frame] = 0.0, _at_least_one_arc(single_token), single_token
        while span < count and spans[2 * span + 1] == end:
            table[span + end] = spans[2 * span], end, span
            for token in range(spans[2 * span], end):
                for role in range(roles if odds[token] > -np.inf else 0):
                    if scores[span * roles + role] > -np.inf:
                        value = odds[token] + scale * cross[row * roles + role]
                        free[span, role] += _softplus(value)
                row += 1
            for role, frame in enumerate(role_frames):
                score, segment_weights = (
                    scale * scores[span * roles + role],
                    weights[span + end, frame],
                )
                if score > -np.inf:
                    segment_weights[0] = np.logaddexp(segment_weights[0], score)
                    segment_weights[1] = np.logaddexp(
                        segment_weights[1], score + _at_least_one_arc(free[span, role])
                    )
            for frame in range(frames):
                segment_weights = weights[span + end, frame]
                segment_weights[2] = np.logaddexp(segment_weights[0], segment_weights[1])
            span += 1
    return table, weights, free


@cached(njit)
def _passes(
    table: Indices, weights: Doubles, length: int, head_score: float
) -> tuple[Doubles, Doubles]:
    """Two of (frames, positions, 2): the sums before and after, with no arc yet and with some."""
    before = np.full((weights.shape[1], length + 1, 2), -np.inf)
    after = before.copy()
    for frame in range(weights.shape[1]):
        left, right = before[frame], after[frame]
        left[0, 0], right[length, 0], right[length, 1] = 0.0, 0.0, head_score
        for segment in range(len(table)):
            start, end, _ = table[segment]
            none, some, either = weights[segment, frame]
            left[end, 0] = np.logaddexp(left[end, 0], left[start, 0] + none)
            arrivals = np.logaddexp(left[start, 0] + some, left[start, 1] + either)
            left[end, 1] = np.logaddexp(left[end, 1], arrivals)
        for segment in range(len(table) - 1, -1, -1):
            start, end, _ = table[segment]
            none, some, either = weights[segment, frame]
            departures = np.logaddexp(none + right[end, 0], some + right[end, 1])
            right[start, 0] = np.logaddexp(right[start, 0], departures)
            right[start, 1] = np.logaddexp(right[start, 1], either + right[end, 1])
    return before, after


@cached(njit)
def _sum_target(
    frames: Floats,
    role_frames: Indices,
    spans: Indices,
    scores: Floats,
    cross: Floats,
    arcs: Doubles,
    head_score: float,
    scale: float,
    latent: bool,
) -> tuple[float, float]:
    """Replaces scores by marginals. Returns the log partition, and the marginal of the head.

    Without `latent`, only those of frames and arguments are right.
    """
    odds, length, roles = arcs.copy(), len(arcs), len(role_frames)
    table, weights, free = _segments(len(frames), role_frames, spans, scores, cross, odds, scale)
    before, after = _passes(table, weights, length, head_score)
    total, head, priors = -np.inf, 0.0, np.empty(len(frames))
    for frame in range(len(frames)):
        total = np.logaddexp(total, scale * frames[frame] + after[frame, 0, 0])
    for frame in range(len(frames)):
        priors[frame] = scale * frames[frame] - total if total > -np.inf else -np.inf
        frames[frame] = np.exp(priors[frame] + after[frame, 0, 0])
        head += np.exp(priors[frame] + before[frame, length, 1] + head_score)
    arcs[:] = 0.0
    # The log weight of all that lies outside a segment, if it has no arc and if it has some.
    without_arc, with_arc, row = np.empty(len(frames)), np.empty(len(frames)), 0
    for segment in range(len(table)):
        start, end, span = table[segment]
        if span < 0 and not latent:
            continue
        for frame, prior in enumerate(priors):
            left, right = before[frame, start], after[frame, end]
            without_arc[frame] = prior + np.logaddexp(left[0] + right[0], left[1] + right[1])
            with_arc[frame] = prior + np.logaddexp(left[0], left[1]) + right[1]
            arcs[start] += np.exp(with_arc[frame] + odds[start]) if span < 0 else 0.0
        if span < 0:
            continue
        for role, frame in enumerate(role_frames):
            score, any_arcs = scale * scores[span * roles + role], free[span, role]
            marginal = 0.0
            if score > -np.inf:
                marginal = np.exp(score + without_arc[frame]) + np.exp(
                    score + with_arc[frame] + _at_least_one_arc(any_arcs)
                )
            scores[span * roles + role] = marginal
            for token in range(start, end if latent and len(cross) else start):
                place, both = (row + token - start) * roles + role, 0.0
                if marginal > 1e-12 and odds[token] > -np.inf:
                    value = odds[token] + scale * cross[place]
                    both = np.exp(score + with_arc[frame] + any_arcs + value - _softplus(value))
                cross[place] = both
                arcs[token] += both
        row += end - start
    return total, head


@cached(njit, nogil=True)
def sum_batch(
    indices: Indices,
    frames: Packed,
    role_frames: Packed,
    spans: Packed,
    arguments: Packed,
    cross: Packed,
    arcs: Packed,
    heads: Doubles,
    scale: float,
    floor: float,
    latent: bool,
    totals: Doubles,
) -> None:
    for index in indices:
        if floor > -np.inf:
            _drop_weak(
                item(spans, index),
                item(arguments, index),
                item(cross, index),
                item(arcs, index),
                scale,
                floor,
            )
        totals[index], heads[index] = _sum_target(
            item(frames, index),
            item(role_frames, index),
            item(spans, index),
            item(arguments, index),
            item(cross, index),
            item(arcs, index),
            heads[index],
            scale,
            latent,
        )
