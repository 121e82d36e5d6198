"""A predicate's arguments, as the parts of a frame that has every role.

All rolesets share their roles, so arguments are scored once for a predicate, whatever its sense.
A particle is found as if it were an argument, and then joins the target.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from semparse_models.modules.frame_scores import Candidates, reachable, with_gold_spans
from semparse_models.modules.frames import Target
from semparse_models.structures import Argument, Frame
from semparse_models.structures.parts import Flags, FrameSolution

PARTICLE = "C-V"

_THE_ONLY_ONE = np.zeros(1, np.int64)


def with_particles_as_arguments(proposition: Frame) -> Frame:
    """The proposition as it is learned, with a target of one token."""
    predicate, *particles = proposition.target
    runs = Frame(tuple(particles)).target_runs()
    arguments = (*proposition.arguments, *(Argument(PARTICLE, *run) for run in runs))
    return replace(proposition, target=(predicate,), arguments=arguments)


def candidates_for(
    proposition: Frame, place: Target, roles: int, max_width: int, kept: Flags | None
) -> Candidates:
    """The spans that survive pruning and any gold ones, but none that covers part of the target."""
    spans = with_gold_spans(place.length, max_width, kept, proposition)
    for token in proposition.target:
        spans = spans[(token < spans[:, 0]) | (spans[:, 1] <= token)]
    role_frames = np.zeros(roles, np.int64)
    return Candidates(place, _THE_ONLY_ONE, _THE_ONLY_ONE, np.arange(roles), role_frames, spans)


def gold_solution(
    proposition: Frame, candidates: Candidates, role_ids: dict[str, int]
) -> FrameSolution:
    """Without the arguments that no decoder could choose."""
    known = (argument for argument in proposition.arguments if argument.role in role_ids)
    roles_by_span = reachable(known, candidates.spans)
    arguments = [(span, role_ids[role]) for span, role in roles_by_span.items()]
    return FrameSolution(0, np.array(arguments, np.int64).reshape(-1, 2))


def arguments_of(
    solution: FrameSolution, candidates: Candidates, roles: Sequence[str]
) -> list[Argument]:
    return [
        Argument(roles[role], *candidates.spans[span].tolist()) for span, role in solution.arguments
    ]


def with_particles_in_target(proposition: Frame) -> Frame:
    """The inverse of `with_particles_as_arguments`. A particle before its predicate is dropped."""
    rated = proposition.rated_arguments()
    particles = [
        token
        for (role, start, end), _ in rated
        if role == PARTICLE and start > proposition.target[0]
        for token in range(start, end)
    ]
    others = [(argument, confidence) for argument, confidence in rated if argument.role != PARTICLE]
    return replace(
        proposition,
        target=tuple(sorted({*proposition.target, *particles})),
        arguments=tuple(argument for argument, _ in others),
        argument_confidences=tuple(confidence for _, confidence in others) or None,
    )
