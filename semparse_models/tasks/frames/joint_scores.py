"""A batch of targets' scores, with their latent arcs and the cross-task parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.modules import layers
from semparse_models.modules.arcs import ArcScorer, Heads
from semparse_models.modules.layers import rows, spread, to_array
from semparse_models.structures.parts import (
    NO_ARC,
    ArcSolution,
    Flags,
    FrameParts,
    FrameSolution,
    tokens_inside,
)
from semparse_models.tasks.roles.scorer import FrameScorer
from semparse_models.tasks.roles.scores import Candidates, FrameScores

#: A weight below this is lost in the rounding of the others.
_NEGLIGIBLE = 1e-7
#: Targets are multiplied out together up to about this many pairs, which stay in the cache.
_GROUP = 1024


def _first_token_as_head(problem: Candidates) -> Heads:
    start, length, first, _ = problem.target
    return Heads(start, length, np.array([first]), problem.arcs)


class CrossScorer(nn.Module):
    """An arc's factor in a cross-task score: `V₁w ⊙ V₂arc`, where `w` scores unlabelled arcs."""

    def __init__(self, arc_dim: int, rank: int) -> None:
        super().__init__()
        self.weights = nn.Linear(arc_dim, rank)
        nn.init.ones_(self.weights.bias)
        self.arcs = nn.Linear(arc_dim, rank, bias=False)
        nn.init.normal_(self.arcs.weight, std=0.01)

    def forward(self, arc_weights: Tensor, arc_vectors: Tensor) -> Tensor:
        factors: Tensor = self.weights(arc_weights) * self.arcs(arc_vectors)
        return factors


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
        self._arcs = arc_scorer(tokens, list(map(_first_token_as_head, problems)), dense)
        self._arc_factors = cross_scorer(self._arc_weights, self._arcs.kept_vectors)
        self._role_factors = self._roles.split(self._role_counts)
        # For each span and token inside it: the span, the token's arc, and whether that is kept.
        self._pair_spans, token = tokens_inside(self._spans)
        self._pair_arcs, self._kept = self._arcs.kept.cumsum()[token] - 1, self._arcs.kept[token]
        self._first_pairs = np.searchsorted(
            self._pair_spans, [*self._first_spans, len(self._spans)]
        )
        self._live = layers.split(self._kept, np.diff(self._first_pairs).tolist())
        self._threshold, self.cross_counts = threshold, np.zeros(2, np.int64)
        with torch.no_grad():
            for index, cross in enumerate(map(to_array, self._cross(self._kept))):
                if threshold:
                    cross[np.abs(cross) < threshold] = 0
                nonzero = int(np.count_nonzero(cross)) if threshold else cross.size
                self.cross_counts += nonzero, cross.size
                self.parts[index] = replace(
                    self.parts[index],
                    arcs=self._arcs.parts[index],
                    cross_scores=spread(cross, self._live[index], 0),
                )

    def _cross(self, chosen: Flags) -> Iterator[Tensor]:
        """For each problem: (its chosen pairs of a span and a token, roles)."""
        pairs = np.flatnonzero(chosen)
        edges = np.searchsorted(pairs, self._first_pairs).tolist()
        grouped = groupby(range(len(edges) - 1), lambda problem: edges[problem] // _GROUP)
        groups = [list(problems) for _, problems in grouped]
        first_spans = self._first_spans[[group[0] for group in groups]].tolist()
        # Split once, or each group's gradient would be as large as the whole.
        pieces = self._span_factors.tensor_split(first_spans[1:])
        for group, first, spans in zip(groups, first_spans, pieces, strict=True):
            taken = pairs[edges[group[0]] : edges[group[-1] + 1]]
            products = rows(spans, self._pair_spans[taken] - first)
            products = products.mul_(rows(self._arc_factors, self._pair_arcs[taken]))
            sizes = [edges[index + 1] - edges[index] for index in group]
            for index, factors in zip(group, products.split(sizes), strict=True):
                yield functional.linear(factors, self._role_factors[index])

    def cross_norm(self) -> Tensor:
        """The ℓ1 norm of the cross-task scores that decoders get (equation 14). It needs `dense`.

        Dropped parts score zero, and so cost nothing. They far outnumber the useful ones and share
        their factors, so a penalty that went on pressing them would flatten every score.
        """
        scoring = [np.any(parts.cross_scores, axis=1) for parts in self.parts]
        scores = self._cross(np.concatenate(scoring))
        return torch.stack([self._thresholded(cross).abs().sum() for cross in scores]).sum()

    def _thresholded(self, scores: Tensor) -> Tensor:
        return scores * (scores.detach().abs() >= self._threshold)

    def total(self, solutions: Sequence[FrameSolution]) -> Tensor:
        problems, spans, roles = self._arguments(solutions)
        argument, token = tokens_inside(spans)
        has_arc = np.concatenate([solution.labels for solution in solutions])[token] != NO_ARC
        argument, token = argument[has_arc], token[has_arc]
        arcs = self._cross_scorer(self._arc_weights, self._arcs.vectors(token))
        cross = (self._factors(spans[argument], roles[argument]) * arcs).sum(dim=1)
        # A dropped part counts as zero but keeps its gradient, by which it can come back.
        cross = cross + (self._thresholded(cross) - cross).detach()
        total: Tensor = self._arcs.total(
            [ArcSolution(solution.labels[None]) for solution in solutions]
        )
        return (
            total + super().total(solutions) + layers.sum_by(problems[argument], cross, len(total))
        )

    def weighted(self, weights: Sequence[FrameParts]) -> Tensor:
        terms = [super().weighted(weights), self._arcs.weighted([parts.arcs for parts in weights])]
        cross_weights: list[Any] = [parts.cross_scores for parts in weights]
        chosen = [
            live & (np.abs(of_problem) > _NEGLIGIBLE).any(axis=1)
            for live, of_problem in zip(self._live, cross_weights, strict=True)
        ]
        for scores, of_problem, flags in zip(
            self._cross(np.concatenate(chosen)), cross_weights, chosen, strict=True
        ):
            terms.append(layers.dot(scores, of_problem[flags]))
        return torch.stack(terms).sum()
