"""The best frame and arguments for one target, jointly with a relaxation of its latent arcs.

Arguments do not overlap, so a token lies in at most one and its arc is a local choice. A pass from
left to right adds these up along gaps and spans. Its state is a bit mask: bit 0 says that some arc
is on, so that the head's score is paid once, and each further bit that a tracked label is used.
Only tracked labels are held to determinism.

An `options` array is (tokens, 1 + tracked labels): what an arc to each token is worth with its best
untracked label, and then with each tracked one.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Doubles, Floats, Indices


class Arguments(NamedTuple):
    """`FrameParts` as kernels take them. `cross_rows` has each span's first row of cross scores."""

    frame_scores: Floats
    role_frames: Indices
    spans: Indices
    scores: Floats
    cross_scores: Floats
    cross_rows: Indices
    has_cross: bool


@cached(njit)
def contenders(arguments: Arguments) -> Indices:
    """(contenders, 2): the pairs of a span and a role that some choice of arcs could make best.

    An argument is worth its score plus some of its cross-task scores. It is left out if, at its
    best, it is worth no more than nothing, or less than another role of its frame at that role's
    worst. This loses no optimum, and leaves few arguments once a model has had any training.
    """
    spans, roles = arguments.scores.shape
    kept = np.empty((spans * roles, 2), np.int64)
    count = 0
    upper, lower = np.empty(roles), np.empty(roles)
    floor = np.empty(len(arguments.frame_scores))
    for span in range(spans):
        for role in range(roles):
            upper[role] = lower[role] = arguments.scores[span, role]
        if arguments.has_cross:
            for row in range(arguments.cross_rows[span], arguments.cross_rows[span + 1]):
                for role in range(roles):
                    upper[role] += max(arguments.cross_scores[row, role], 0.0)
                    lower[role] += min(arguments.cross_scores[row, role], 0.0)
        floor[:] = 0.0
        for role, frame in enumerate(arguments.role_frames):
            floor[frame] = max(floor[frame], lower[role])
        for role, frame in enumerate(arguments.role_frames):
            if upper[role] > 0 and upper[role] >= floor[frame]:
                kept[count, 0], kept[count, 1] = span, role
                count += 1
    return kept[:count]


@cached(njit)
def _advance_over_token(scores: Doubles, origins: Indices, options: Doubles, bonus: float) -> None:
    """Carries the states' scores over one token, in place, remembering where each began."""
    # An arc only sets bits, so going downwards reads each state before anything is added to it.
    for state in range(len(scores) - 1, -1, -1):
        score, origin = scores[state], origins[state]
        if score == -np.inf:
            continue
        for option in range(len(options)):
            bit = 1 << option
            if option == 0 or not state & bit:
                successor = state | bit | 1
                extended = score + options[option] + bonus
                if extended > scores[successor]:
                    scores[successor], origins[successor] = extended, origin


@cached(njit)
def _fill_chart(
    arguments: Arguments, kept: Indices, frame: int, options: Doubles
) -> tuple[Doubles, Indices, Indices]:
    """By position and state: the best score, its last argument or -1, and the state before."""
    length, states = len(options), 1 << options.shape[1]
    chart = np.full((length + 1, states), -np.inf)
    chart[0, 0] = 0.0
    last_argument = np.full((length + 1, states), -1)
    state_before = np.empty((length + 1, states), np.int64)
    scores, origins = np.empty(states), np.empty(states, np.int64)
    index = 0
    for end in range(1, length + 1):
        for state in range(states):
            chart[end, state], state_before[end, state] = chart[end - 1, state], state
        _advance_over_token(chart[end], state_before[end], options[end - 1], 0.0)
        while index < len(kept) and arguments.spans[kept[index, 0], 1] == end:
            span, role = kept[index, 0], kept[index, 1]
            if arguments.role_frames[role] == frame:
                start = arguments.spans[span, 0]
                for state in range(states):
                    scores[state] = chart[start, state] + arguments.scores[span, role]
                    origins[state] = state
                for token in range(start, end if arguments.has_cross else start):
                    bonus = arguments.cross_scores[arguments.cross_rows[span] + token - start, role]
                    _advance_over_token(scores, origins, options[token], bonus)
                for state in range(states):
                    if scores[state] > chart[end, state]:
                        chart[end, state], state_before[end, state] = scores[state], origins[state]
                        last_argument[end, state] = index
            index += 1
    return chart, last_argument, state_before


@cached(njit)
def best_parse(
    arguments: Arguments, kept: Indices, options: Doubles, head_score: float
) -> tuple[float, int, Indices]:
    """The best score, its frame, and its arguments from right to left as rows of `kept`."""
    length = len(options)
    best, best_frame, count = -np.inf, 0, 0
    chosen = np.empty(length, np.int64)
    for frame, frame_score in enumerate(arguments.frame_scores):
        chart, last_argument, state_before = _fill_chart(arguments, kept, frame, options)
        for final, score in enumerate(chart[length]):
            score += frame_score + (head_score if final else 0.0)
            if score > best:
                best, best_frame, count = score, frame, 0
                end, state = length, final
                while end > 0:
                    index, state = last_argument[end, state], state_before[end, state]
                    if index < 0:
                        end -= 1
                    else:
                        chosen[count] = index
                        count += 1
                        end = arguments.spans[kept[index, 0], 0]
    return best, best_frame, chosen[:count]
