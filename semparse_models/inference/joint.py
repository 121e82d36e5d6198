"""Exact joint decoding of a frame, its arguments and the target's latent arcs (equation 1).

The semi-Markov pass ignores determinism for untracked labels, so its score is an upper bound. Its
frame parse, with arcs chosen by assignment, is a lower bound. While the two differ, the label that
is most overused becomes tracked and the pass runs again, with twice the states.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semparse_models.inference.arcs import decode_head, labelled_values, pack_arcs
from semparse_models.inference.packing import (
    Packed,
    blank,
    item,
    pack,
    pack_scores,
    solve_on_all_cores,
)
from semparse_models.inference.semi_markov import Arguments, best_parse, contenders
from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import (
    ArcParts,
    Doubles,
    Floats,
    FrameParts,
    FrameSolution,
    Indices,
)

_TOLERANCE = 1e-7
_NO_SCORES = np.empty(0, np.float32)
_NO_ARCS = ArcParts(
    np.empty(0, np.int64), _NO_SCORES, _NO_SCORES, _NO_SCORES, np.empty(0, np.bool_)
)


def decode_frames(batch: Sequence[FrameParts], max_tracked_labels: int = 4) -> list[FrameSolution]:
    """The best solution of each problem, in O(spans · width · roles · 2^tracked labels) at worst.

    Where more labels than `max_tracked_labels` conflict, the answer obeys every constraint but
    may not be the best, and its `exact` is false.
    """
    if not batch:
        return []
    arguments = blank([2 * parts.length for parts in batch])
    labels = blank([0 if parts.arcs is None else parts.length for parts in batch])
    frames, scores, exact = (np.empty(len(batch), kind) for kind in (np.int64, np.float64, bool))
    solve_on_all_cores(
        _decode_batch,
        len(batch),
        np.array([parts.length for parts in batch]),
        pack_scores([parts.frame_scores for parts in batch]),
        pack([parts.role_frames for parts in batch], np.int64),
        pack([parts.spans for parts in batch], np.int64),
        pack_scores([parts.argument_scores for parts in batch]),
        pack_scores(
            [_NO_SCORES if parts.cross_scores is None else parts.cross_scores for parts in batch]
        ),
        *pack_arcs([parts.arcs or _NO_ARCS for parts in batch]),
        max_tracked_labels,
        arguments,
        labels,
        frames,
        scores,
        exact,
    )
    answers = zip(frames, arguments.split(), labels.split(), scores, exact, strict=True)
    return [
        FrameSolution(
            int(frame), pairs[pairs >= 0].reshape(-1, 2), arcs, float(score), bool(proven)
        )
        for frame, pairs, arcs, score, proven in answers
    ]


@cached(njit)
def _options(values: Doubles, tracked: Indices) -> tuple[Doubles, Indices]:
    """The `options` array for the semi-Markov pass, and each token's best untracked label."""
    tokens, labels = values.shape
    options = np.full((tokens, 1 + tracked.max() if labels else 1), -np.inf)
    untracked = np.full(tokens, -1)
    for token in range(tokens):
        for label in range(labels):
            if values[token, label] > options[token, tracked[label]]:
                options[token, tracked[label]] = values[token, label]
                if tracked[label] == 0:
                    untracked[token] = label
    return options, untracked


@cached(njit)
def _most_overused(values: Doubles, untracked: Indices, deterministic: NDArray[np.bool_]) -> int:
    """The untracked deterministic label that most tokens want, if two do; otherwise -1."""
    best, demand = -1, np.zeros(len(deterministic), np.int64)
    for token, label in enumerate(untracked):
        if label >= 0 and deterministic[label] and values[token, label] > 0:
            demand[label] += 1
            if demand[label] > (1 if best < 0 else demand[best]):
                best = label
    return best


@cached(njit)
def _decode_target(
    arguments: Arguments,
    head_score: float,
    values: Doubles,
    deterministic: NDArray[np.bool_],
    max_tracked: int,
    chosen_arguments: Indices,
    chosen_labels: Indices,
) -> tuple[int, float, bool]:
    kept = contenders(arguments)
    tracked = np.zeros(len(deterministic), np.int64)  # Each label's bit in the state, or 0.
    labels = np.empty(len(values), np.int64)
    best, best_frame = -np.inf, 0
    for count in range(max_tracked + 1):
        options, untracked = _options(values, tracked)
        bound, frame, parse = best_parse(arguments, kept, options, head_score)

        score = np.float64(arguments.frame_scores[frame])
        given = values.copy()
        for index in parse:
            span, role = kept[index, 0], kept[index, 1]
            score += arguments.scores[span, role]
            start, end = arguments.spans[span, 0], arguments.spans[span, 1]
            for token in range(start, end if arguments.has_cross else start):
                bonus = arguments.cross_scores[arguments.cross_rows[span] + token - start, role]
                for label in range(len(deterministic)):
                    given[token, label] += bonus
        score += decode_head(head_score, given, deterministic, labels)

        if score > best:
            best, best_frame = score, frame
            for token in range(len(chosen_labels)):
                chosen_labels[token] = labels[token]
            chosen_arguments[:] = -1
            for position, index in enumerate(parse[::-1]):
                chosen_arguments[2 * position] = kept[index, 0]
                chosen_arguments[2 * position + 1] = kept[index, 1]
        if best >= bound - _TOLERANCE * (1 + abs(bound)):
            return best_frame, best, True
        overused = _most_overused(given, untracked, deterministic)
        if overused < 0:
            break
        tracked[overused] = count + 1
    return best_frame, best, False


@cached(njit)
def _arguments(
    frame_scores: Floats, role_frames: Indices, spans: Indices, scores: Floats, cross: Floats
) -> Arguments:
    count, roles = len(spans) // 2, len(role_frames)
    rows = np.zeros(count + 1, np.int64)
    for span in range(count):
        rows[span + 1] = rows[span] + spans[2 * span + 1] - spans[2 * span]
    has_cross = len(cross) > 0
    return Arguments(
        frame_scores,
        role_frames,
        spans.reshape(count, 2),
        scores.reshape(count, roles),
        cross.reshape(rows[count] if has_cross else 0, roles),
        rows,
        has_cross,
    )


@cached(njit)
def _latent_row(
    length: int, heads: Indices, head_scores: Floats, arcs: Floats, labels: Floats, count: int
) -> tuple[float, Doubles]:
    if len(heads) == 0:
        return 0.0, np.empty((length, 0))
    return float(head_scores[0]), labelled_values(heads[0], arcs, labels, count)


@cached(njit, nogil=True)
def _decode_batch(
    indices: Indices,
    lengths: Indices,
    frame_scores: Packed,
    role_frames: Packed,
    spans: Packed,
    argument_scores: Packed,
    cross_scores: Packed,
    heads: Packed,
    head_scores: Packed,
    arc_scores: Packed,
    label_scores: Packed,
    deterministic: Packed,
    max_tracked: int,
    chosen_arguments: Packed,
    chosen_labels: Packed,
    frames: Indices,
    scores: Doubles,
    exact: NDArray[np.bool_],
) -> None:
    for index in indices:
        arguments = _arguments(
            item(frame_scores, index),
            item(role_frames, index),
            item(spans, index),
            item(argument_scores, index),
            item(cross_scores, index),
        )
        head_score, values = _latent_row(
            lengths[index],
            item(heads, index),
            item(head_scores, index),
            item(arc_scores, index),
            item(label_scores, index),
            len(item(deterministic, index)),
        )
        frames[index], scores[index], exact[index] = _decode_target(
            arguments,
            head_score,
            values,
            item(deterministic, index),
            max_tracked,
            item(chosen_arguments, index),
            item(chosen_labels, index),
        )
