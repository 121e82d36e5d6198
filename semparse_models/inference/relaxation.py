"""Decoding by AD³: solve the relaxation, and round it to a solution that obeys every constraint."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from semparse_models.inference import ad3
from semparse_models.inference.ad3.admm import GAP
from semparse_models.inference.arcs import decode_arcs
from semparse_models.inference.factor_graphs import add_arcs, add_frames
from semparse_models.inference.joint import decode_frames
from semparse_models.structures.parts import (
    NO_ARC,
    ArcParts,
    ArcSolution,
    Floats,
    FrameParts,
    FrameSolution,
    Indices,
    RoleRules,
    check_scores,
    tokens_inside,
)
from semparse_models.threads import parallel_map

#: Rounding starts from the arguments whose posteriors pass 0.5, and then 0.2, 0.02 and 0.8.
_ROUNDING_BIASES = 0.0, 0.3, 0.48, -0.3
#: An arc counts as used by an answer if its posterior is over 0.01. Centring subtracts 0.5.
_CENTRED_POSTERIOR_THRESHOLD = 0.01 - 0.5


def _reaches(score: float, bound: float) -> bool:
    return bool(score >= bound - 10 * GAP * (1 + abs(bound)))


def _check_arcs(parts: ArcParts) -> None:
    for scores in (parts.head_scores, parts.arc_scores, parts.label_scores):
        check_scores(scores)


def _single_heads(parts: ArcParts) -> list[ArcParts]:
    rows = zip(parts.heads, parts.head_scores, parts.arc_scores, parts.label_scores, strict=True)
    return [
        ArcParts(head[None], score[None], arcs[None], labels[None], parts.deterministic)
        for head, score, arcs, labels in rows
    ]


def round_arcs(
    batch: Sequence[ArcParts], answers: Sequence[tuple[Floats, float]]
) -> list[ArcSolution]:
    """Rounds relaxed solutions to graphs that obey every constraint.

    Each answer has the labelled arcs' centred posteriors, and an upper bound on the score. The
    result is the best graph among the arcs that the answer uses at all. The graph nearest to the
    posteriors would often be worse, since two arcs that compete for a label tend to get half each.
    """
    used = []
    for parts, (centred, _) in zip(batch, answers, strict=True):
        is_used = centred > _CENTRED_POSTERIOR_THRESHOLD
        used.append(replace(parts, label_scores=np.where(is_used, parts.label_scores, -np.inf)))
    solutions = []
    for parts, rounded, (_, bound) in zip(batch, decode_arcs(used), answers, strict=True):
        score = parts.score(rounded.labels)
        solutions.append(ArcSolution(rounded.labels, score, _reaches(score, bound)))
    return solutions


def relax_arcs(
    batch: Sequence[ArcParts], settings: ad3.Settings, reduce: bool = True
) -> list[ArcSolution]:
    def relax(parts: ArcParts) -> tuple[Floats, float]:
        _check_arcs(parts)
        graph = ad3.FactorGraph()
        _, labelled = add_arcs(graph, parts, reduce)
        answer = ad3.solve(graph, replace(settings, exact=False))
        scores, bound = labelled.centred(answer.posteriors), answer.bound
        if settings.exact and answer.status != ad3.Status.INTEGRAL:
            # Heads are independent, and one search over them all would multiply their branches.
            bound = 0.0
            for row, one_head in enumerate(_single_heads(parts)):
                graph = ad3.FactorGraph()
                _, labelled = add_arcs(graph, one_head, reduce)
                answer = ad3.solve(graph, settings)
                scores[row] = labelled.centred(answer.posteriors)[0]
                bound += answer.bound
        return scores, bound

    return round_arcs(batch, list(parallel_map(relax, batch)))


def _enforce_role_rules(arguments: Indices, parts: FrameParts, rules: RoleRules) -> Indices:
    """Drops the weaker of two arguments that clash, and then those whose requirements fail."""
    excluded = {frozenset(pair) for pair in rules.excludes.tolist()}
    excluded |= {frozenset([role]) for role in np.flatnonzero(rules.unique).tolist()}
    roles: dict[int, int] = {}
    for index in np.argsort(-parts.argument_scores[tuple(arguments.T)], kind="stable").tolist():
        role = int(arguments[index, 1])
        if all(frozenset([role, other]) not in excluded for other in roles.values()):
            roles[index] = role
    while unmet := {
        requiring
        for requiring, required in rules.requires
        if requiring in roles.values() and required not in roles.values()
    }:
        roles = {index: role for index, role in roles.items() if role not in unmet}
    return arguments[sorted(roles)]


def _completed(parts: FrameParts, guide: FrameParts) -> FrameSolution:
    """The best frame parse by the scores of `guide`, made to obey the rules, with its best arcs."""
    (found,) = decode_frames([guide])
    arguments = found.arguments
    if parts.rules is not None:
        arguments = _enforce_role_rules(arguments, parts, parts.rules)
    score = (
        parts.argument_scores[tuple(arguments.T)].sum(dtype=float) + parts.frame_scores[found.frame]
    )
    if parts.arcs is None:
        return FrameSolution(found.frame, arguments, score=float(score))
    (arcs,) = decode_arcs([parts.arcs_given(arguments)])
    return FrameSolution(found.frame, arguments, arcs.labels[0], float(score + arcs.score))


def _given_arcs(parts: FrameParts, labels: Indices) -> FrameParts:
    """The problem that remains for the frame parse once the arcs are fixed."""
    scores = parts.argument_scores.copy()
    if parts.cross_scores is not None:
        span, token = tokens_inside(parts.spans)
        has_arc = labels[token] != NO_ARC
        np.add.at(scores, span[has_arc], parts.cross_scores[has_arc])
    return FrameParts(parts.length, parts.frame_scores, parts.role_frames, parts.spans, scores)


def _rounded(parts: FrameParts, frames: Floats, arguments: Floats, bound: float) -> FrameSolution:
    best = FrameSolution(0, np.empty((0, 2), np.int64), score=-np.inf)
    for bias in _ROUNDING_BIASES:
        nearest = FrameParts(parts.length, frames, parts.role_frames, parts.spans, arguments + bias)
        found, last = _completed(parts, nearest), -np.inf
        while found.score > last and not _reaches(found.score, bound):
            best, last = max(best, found, key=attrgetter("score")), found.score
            found = _completed(parts, _given_arcs(parts, found.labels))
        if _reaches(found.score, bound):
            return found
    return replace(best, exact=False)


def round_frames(
    batch: Sequence[FrameParts], answers: Sequence[tuple[Floats, Floats, float]]
) -> list[FrameSolution]:
    """Rounds relaxed solutions to frame parses that obey every constraint.

    Each answer has the frames' and the arguments' centred posteriors, and an upper bound on the
    score. The frame parse starts as the nearest to the posteriors. Then the arcs and the parse are
    each optimised in turn given the other, until the score stops rising. If it is still below the
    bound, other starting points are tried.
    """
    return [_rounded(parts, *answer) for parts, answer in zip(batch, answers, strict=True)]


def relax_frames(
    batch: Sequence[FrameParts], settings: ad3.Settings, reduce: bool = True, tight: bool = False
) -> list[FrameSolution]:
    def relax(parts: FrameParts) -> tuple[Floats, Floats, float]:
        check_scores(parts.argument_scores)
        if parts.arcs is not None and parts.cross_scores is not None:
            _check_arcs(parts.arcs)
            check_scores(parts.cross_scores)
        graph = ad3.FactorGraph()
        frames, arguments = add_frames(graph, parts, reduce, tight=tight)
        _, posteriors, bound, _ = ad3.solve(graph, settings)
        return frames.centred(posteriors), arguments.centred(posteriors), bound

    return round_frames(batch, list(parallel_map(relax, batch)))
