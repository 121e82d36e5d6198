"""Exact marginals of frames, arguments and arcs, with the determinism constraint left out.

Marginals come in the records that held the scores, each in its own score's place.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from semparse_models.inference import interpreting
from semparse_models.inference.arcs import pack_arcs
from semparse_models.inference.forward_backward import sum_batch, write_odds
from semparse_models.inference.packing import Packed, pack, pack_scores, solve_on_all_cores
from semparse_models.structures.parts import (
    ArcParts,
    Doubles,
    FrameParts,
    FrameSolution,
    Marginals,
    check_scores,
)

#: An argument is too weak to count if its log odds against having no argument there are below this.
_FLOOR = -11.0


def _arc_odds(parts: ArcParts) -> tuple[Doubles, Doubles]:
    """(heads, tokens): each arc's log odds, summed over labels. Also each label's share."""
    scores = check_scores(parts.label_scores).astype(np.float64)
    top = scores.max(axis=2, initial=-1e300, keepdims=True)
    shares = np.exp(scores - top)
    totals = shares.sum(axis=2, keepdims=True)
    with np.errstate(divide="ignore"):
        odds = check_scores(parts.arc_scores) + (top + np.log(totals))[:, :, 0]
    odds[np.arange(len(parts.heads)), parts.heads] = -np.inf
    return odds, shares / np.maximum(totals, 1)


def _as_arc_parts(parts: ArcParts, heads: Doubles, arcs: Doubles, shares: Doubles) -> ArcParts:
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
    return Marginals(totals.sum(), _as_arc_parts(parts, np.exp(some - totals), arcs, shares))


class _Sums(NamedTuple):
    """A batch's log partitions, and its marginals, packed."""

    totals: Doubles
    frames: Packed
    arguments: Packed
    cross: Packed
    arcs: Packed
    heads: Doubles


def _sums(batch: Sequence[FrameParts], scale: float, floor: float, latent: bool) -> _Sums:
    no_scores = np.empty(0, np.float32)
    # The kernel replaces each score by its marginal.
    frames = pack_scores([parts.frame_scores for parts in batch])
    arguments = pack_scores([parts.argument_scores for parts in batch])
    cross = pack_scores(
        [no_scores if parts.cross_scores is None else parts.cross_scores for parts in batch]
    )
    odds = pack([np.full(parts.length, -np.inf) for parts in batch], np.float64)
    heads = np.zeros(len(batch))
    if rows := [(index, parts.arcs) for index, parts in enumerate(batch) if parts.arcs]:
        places = np.array([index for index, _ in rows])
        head_tokens, head_scores, arcs, labels, _ = pack_arcs([arc_parts for _, arc_parts in rows])
        heads[places] = head_scores.values.astype(np.float64) * scale
        problems = places, head_tokens.values, arcs, labels, scale, odds
        interpreting.run(write_odds, labels.values.size, *problems)
    role_frames = pack([parts.role_frames for parts in batch], np.int64)
    spans = pack([parts.spans for parts in batch], np.int64)
    scores = frames, role_frames, spans, arguments, cross, odds, heads
    totals = np.empty(len(batch))
    solve_on_all_cores(sum_batch, len(batch), *scores, scale, floor, latent, totals)
    return _Sums(totals, frames, arguments, cross, odds, heads)


def frame_marginals(batch: Sequence[FrameParts], scale: float = 1.0) -> list[Marginals[FrameParts]]:
    """The marginals of each problem's parts, after every score is multiplied by `scale`.

    Each problem takes O(spans · width · roles).
    """
    if not batch:
        return []
    sums, results = _sums(batch, float(scale), -np.inf, latent=True), []
    for index, parts in enumerate(batch):
        arguments = sums.arguments.at(index).reshape(parts.argument_scores.shape)
        marginals = replace(parts, frame_scores=sums.frames.at(index), argument_scores=arguments)
        if parts.arcs is not None and parts.cross_scores is not None:
            _, shares = _arc_odds(replace(parts.arcs, label_scores=parts.arcs.label_scores * scale))
            latent = _as_arc_parts(
                parts.arcs, sums.heads[[index]], sums.arcs.at(index)[None], shares
            )
            pairs = sums.cross.at(index).reshape(parts.cross_scores.shape)
            marginals = replace(marginals, arcs=latent, cross_scores=pairs)
        results.append(Marginals(float(sums.totals[index]), marginals))
    return results


def chosen_marginals(
    batch: Sequence[FrameParts], solutions: Sequence[FrameSolution], scale: float = 1.0
) -> list[Doubles]:
    """For each solution, the marginal of its frame and then those of its arguments.

    It is faster than `frame_marginals`, since it leaves out the arguments that are too weak to
    change a confidence.
    """
    if not batch:
        return []
    sums, results = _sums(batch, float(scale), _FLOOR, latent=False), []
    for index, (parts, solution) in enumerate(zip(batch, solutions, strict=True)):
        arguments = sums.arguments.at(index).reshape(parts.argument_scores.shape)
        chosen = arguments[solution.arguments[:, 0], solution.arguments[:, 1]].tolist()
        results.append(np.array([sums.frames.at(index)[solution.frame], *chosen], np.float64))
    return results
