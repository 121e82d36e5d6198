"""Exact marginals of frames, arguments and arcs, with the determinism constraint left out.

It is the semi-Markov recurrence with sums for maxima, in log space. A *segment* is an argument or
one token outside any. The state says whether some arc is on, as the head's score is paid once.

Marginals come in the records that held the scores, each in its own score's place.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numba import njit, prange

from semparse_models.inference.packing import Packed, item, pack, pack_scores
from semparse_models.structures.parts import (
    ArcParts,
    Doubles,
    Floats,
    FrameParts,
    Indices,
    Marginals,
    check_scores,
)


def _arc_odds(parts: ArcParts) -> tuple[Doubles, Doubles]:
    """(heads, tokens): each arc's log odds with any label. And each label's share of its arc."""
    scores = check_scores(parts.label_scores).astype(np.float64)
    top = scores.max(axis=2, initial=-1e300, keepdims=True)
    shares = np.exp(scores - top)
    totals = shares.sum(axis=2, keepdims=True)
    with np.errstate(divide="ignore"):
        odds = check_scores(parts.arc_scores) + (top + np.log(totals))[:, :, 0]
    odds[np.arange(len(parts.heads)), parts.heads] = -np.inf
    return odds, shares / np.maximum(totals, 1)


def _in_place_of(parts: ArcParts, heads: Doubles, arcs: Doubles, shares: Doubles) -> ArcParts:
    return replace(
        parts,
        head_scores=heads.astype(np.float32),
        arc_scores=arcs.astype(np.float32),
        label_scores=(arcs[:, :, None] * shares).astype(np.float32),
    )


def arc_marginals(parts: ArcParts) -> Marginals[ArcParts]:
    """Heads are independent, and so are one head's arcs once its score is paid."""
    odds, shares = _arc_odds(parts)
    heads, free = check_scores(parts.head_scores), np.logaddexp(0, odds)
    with np.errstate(divide="ignore"):
        some = heads + free.sum(axis=1) + np.log(-np.expm1(-free.sum(axis=1)))
    totals = np.logaddexp(0, some)
    arcs = np.exp(odds - free + (heads + free.sum(axis=1) - totals)[:, None])
    return Marginals(totals.sum(), _in_place_of(parts, np.exp(some - totals), arcs, shares))


def frame_marginals(batch: Sequence[FrameParts], scale: float = 1.0) -> list[Marginals[FrameParts]]:
    """Every score is first multiplied by `scale`. It takes O(spans · width · roles) a problem."""
    if not batch:
        return []
    rows = [_arc_odds(_scaled(p.arcs, scale)) if p.arcs else None for p in batch]
    odds = [
        row[0] if row else np.full(p.length, -np.inf) for p, row in zip(batch, rows, strict=True)
    ]
    heads = [check_scores(p.arcs.head_scores)[0] if p.arcs else 0.0 for p in batch]
    # The kernel replaces each score by its marginal.
    frames, arguments, cross = (
        pack_scores([np.empty(0, np.float32) if own is None else own for own in arrays])
        for arrays in zip(
            *((p.frame_scores, p.argument_scores, p.cross_scores) for p in batch), strict=True
        )
    )
    arcs, head_scores = pack(odds, np.float64), np.array(heads, np.float64) * scale
    role_frames = pack([parts.role_frames for parts in batch], np.int64)
    spans = pack([parts.spans for parts in batch], np.int64)
    totals = _sum_batch(
        frames, role_frames, spans, arguments, cross, arcs, head_scores, float(scale)
    )
    results = []
    for index, (parts, row) in enumerate(zip(batch, rows, strict=True)):
        own = replace(
            parts,
            frame_scores=frames.at(index),
            argument_scores=arguments.at(index).reshape(parts.argument_scores.shape),
        )
        if parts.arcs is not None and parts.cross_scores is not None and row is not None:
            latent = _in_place_of(parts.arcs, head_scores[[index]], arcs.at(index)[None], row[1])
            pairs = cross.at(index).reshape(parts.cross_scores.shape)
            own = replace(own, arcs=latent, cross_scores=pairs)
        results.append(Marginals(float(totals[index]), own))
    return results


def _scaled(parts: ArcParts, scale: float) -> ArcParts:
    return replace(
        parts, arc_scores=parts.arc_scores * scale, label_scores=parts.label_scores * scale
    )


@njit(cache=True, inline="always")
def _softplus(value: float) -> float:
    if abs(value) > 36:
        return max(value, np.exp(-abs(value)))
    return np.log1p(np.exp(value))


@njit(cache=True, inline="always")
def _some(free: float) -> float:
    """The log weight of one or more arcs, given that of any number."""
    return free + np.log(-np.expm1(-free)) if free > 0 else -np.inf


@njit(cache=True)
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
        alone = _softplus(odds[end - 1])
        for frame in range(frames):
            weights[span + end - 1, frame] = 0.0, _some(alone), alone
        while span < count and spans[2 * span + 1] == end:
            table[span + end] = spans[2 * span], end, span
            for token in range(spans[2 * span], end):
                for role in range(roles if odds[token] > -np.inf else 0):
                    free[span, role] += _softplus(odds[token] + scale * cross[row * roles + role])
                row += 1
            for role, frame in enumerate(role_frames):
                score, own = scale * scores[span * roles + role], weights[span + end, frame]
                own[0] = np.logaddexp(own[0], score)
                own[1] = np.logaddexp(own[1], score + _some(free[span, role]))
            for frame in range(frames):
                own = weights[span + end, frame]
                own[2] = np.logaddexp(own[0], own[1])
            span += 1
    return table, weights, free


@njit(cache=True)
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


@njit(cache=True)
def _sum_target(
    frames: Floats,
    role_frames: Indices,
    spans: Indices,
    scores: Floats,
    cross: Floats,
    arcs: Doubles,
    head_score: float,
    scale: float,
) -> tuple[float, float]:
    """Replaces scores by marginals. Returns the log partition, and the marginal of the head."""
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
    quiet, loud, row = np.empty(len(frames)), np.empty(len(frames)), 0
    for segment in range(len(table)):
        start, end, span = table[segment]
        for frame, prior in enumerate(priors):
            left, right = before[frame, start], after[frame, end]
            quiet[frame] = prior + np.logaddexp(left[0] + right[0], left[1] + right[1])
            loud[frame] = prior + np.logaddexp(left[0], left[1]) + right[1]
            arcs[start] += np.exp(loud[frame] + odds[start]) if span < 0 else 0.0
        if span < 0:
            continue
        for role, frame in enumerate(role_frames):
            score, own = scale * scores[span * roles + role], free[span, role]
            marginal = np.exp(score + quiet[frame]) + np.exp(score + loud[frame] + _some(own))
            scores[span * roles + role] = marginal
            for token in range(start, end if len(cross) else start):
                place, both = (row + token - start) * roles + role, 0.0
                if marginal > 1e-12 and odds[token] > -np.inf:
                    value = odds[token] + scale * cross[place]
                    both = np.exp(score + loud[frame] + own + value - _softplus(value))
                cross[place] = both
                arcs[token] += both
        row += end - start
    return total, head


@njit(cache=True, parallel=True)
def _sum_batch(
    frames: Packed,
    role_frames: Packed,
    spans: Packed,
    arguments: Packed,
    cross: Packed,
    arcs: Packed,
    heads: Doubles,
    scale: float,
) -> Doubles:
    totals = np.empty(len(heads))
    for index in prange(len(heads)):
        totals[index], heads[index] = _sum_target(
            item(frames, index),
            item(role_frames, index),
            item(spans, index),
            item(arguments, index),
            item(cross, index),
            item(arcs, index),
            heads[index],
            scale,
        )
    return totals
