"""A batch of targets' scores, with their latent arcs and the cross-task parts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from semparse_models.modules import layers
from semparse_models.modules.arcs import ArcScorer, Heads
from semparse_models.modules.frame_scores import Candidates, FrameScores
from semparse_models.modules.frames import CrossScorer, FrameScorer
from semparse_models.modules.layers import rows, spread, to_array
from semparse_models.structures.parts import (
    NO_ARC,
    ArcSolution,
    Flags,
    FrameParts,
    FrameSolution,
    tokens_inside,
)

#: A weight below this is lost in the rounding of the others.
_NEGLIGIBLE = 1e-7


class JointScores(FrameScores):
    """Adds the arcs that leave each target's first token, and the cross-task parts.

    Those that score within `threshold` of zero are dropped from `parts`: they score exactly zero.
    `cross_counts` says how many are left, and how many there were.
    """

    def __init__(
        self,
        scorer: FrameScorer,
        arc_scorer: ArcScorer,
        cross_scorer: CrossScorer,
        tokens: Tensor,
        problems: Sequence[Candidates],
        dense: bool,
        threshold: float = 0.0,
    ) -> None:
        super().__init__(scorer, tokens, problems, dense)
        self._cross_scorer, self._arc_weights = cross_scorer, arc_scorer.arc.weight
        heads = [
            Heads(own.target.start, own.target.length, np.array([own.target.first]), own.arcs)
            for own in problems
        ]
        self._arcs = arc_scorer(tokens, heads, dense)
        kept = np.split(self._arcs.kept, self._first_tokens[1:])
        factors = cross_scorer(self._arc_weights, self._arcs.kept_vectors)
        self._arc_factors = factors.split([int(own.sum()) for own in kept])
        self._role_factors = self._roles.split(self._role_counts)
        self._pairs = []  # For each span and token inside it: the span, and the token's kept arc.
        self._live: list[Flags] = []  # Whether that arc is kept at all.
        self.cross_counts = np.zeros(2, np.int64)
        for index, (problem, arcs) in enumerate(zip(problems, kept, strict=True)):
            span, token = tokens_inside(problem.spans)
            self._pairs.append((span, arcs.cumsum()[token] - 1))
            self._live.append(arcs[token])
            with torch.no_grad():
                cross = to_array(self._cross(index, self._live[index]))
            if threshold:
                cross[np.abs(cross) < threshold] = 0
            nonzero = int(np.count_nonzero(cross)) if threshold else cross.size
            self.cross_counts += nonzero, cross.size
            self.parts[index] = replace(
                self.parts[index],
                arcs=self._arcs.parts[index],
                cross_scores=spread(cross, self._live[index], 0),
            )

    def _cross(self, index: int, chosen: Flags) -> Tensor:
        """(chosen pairs of a span and a token, roles), for one problem."""
        span, arc = self._pairs[index]
        spans = rows(self._span_factors[index], span[chosen])
        return spans.mul_(rows(self._arc_factors[index], arc[chosen])) @ self._role_factors[index].T

    def cross_norm(self) -> Tensor:
        """The ℓ1 norm of the cross-task scores (equation 14). It needs `dense`."""
        return torch.stack([self._cross(*own).abs().sum() for own in enumerate(self._live)]).sum()

    def total(self, solutions: Sequence[FrameSolution]) -> Tensor:
        problems, spans, roles = self._arguments(solutions)
        argument, token = tokens_inside(spans)
        has_arc = np.concatenate([solution.labels for solution in solutions])[token] != NO_ARC
        argument, token = argument[has_arc], token[has_arc]
        arcs = self._cross_scorer(self._arc_weights, self._arcs.vectors(token))
        cross = (self._factors(spans[argument], roles[argument]) * arcs).sum(dim=1)
        total: Tensor = self._arcs.total([ArcSolution(s.labels[None]) for s in solutions])
        return (
            total + super().total(solutions) + layers.sum_by(problems[argument], cross, len(total))
        )

    def weighted(self, weights: Sequence[FrameParts]) -> Tensor:
        terms = [super().weighted(weights), self._arcs.weighted([own.arcs for own in weights])]
        for index, own in enumerate(weights):
            assert own.cross_scores is not None
            chosen = self._live[index] & (np.abs(own.cross_scores) > _NEGLIGIBLE).any(axis=1)
            terms.append(layers.dot(self._cross(index, chosen), own.cross_scores[chosen]))
        return torch.stack(terms).sum()
