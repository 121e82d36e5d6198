"""The latent structured hinge of equation 13, which is the plain hinge for graphs and trees."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from overrides import overrides
from torch import Tensor
from torch.nn import functional

from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.losses.loss import Loss, LossValue, Scores
from semparse_models.structures.parts import (
    NO_ARC,
    ArcParts,
    ArcSolution,
    Floats,
    FrameParts,
    FrameSolution,
    Indices,
    TreeParts,
    TreeSolution,
)


def _labelled_arcs(solution: ArcSolution) -> Indices:
    """(arcs, 3): the row, dependent and label of each arc."""
    rows, dependents = np.nonzero(solution.labels != NO_ARC)
    return np.stack([rows, dependents, solution.labels[rows, dependents]], axis=1)


@Loss.register("latent_hinge")
class LatentHinge(Loss):
    """The cost is a weighted Hamming distance over frames, arguments, labelled arcs and brackets.

    `local_weight` scales an added cross-entropy over every local choice, which the paper lacks.
    The hinge teaches only the few parts that its two decodes chose, and this teaches them all.
    """

    def __init__(
        self,
        false_positive_cost: float = 0.4,
        false_negative_cost: float = 0.6,
        local_weight: float = 0.0,
    ) -> None:
        self._false_positive = false_positive_cost
        self._false_negative = false_negative_cost
        self._local_weight = local_weight
        self.dense = local_weight != 0

    def _augmented(self, scores: Floats, gold: Indices) -> Floats:
        """Scores plus costs, up to a constant. Each row of `gold` indexes one gold part."""
        augmented = scores + np.float32(self._false_positive)
        augmented[tuple(gold.T)] -= self._false_positive + self._false_negative
        return augmented

    def _cost(self, found: Indices, gold: Indices) -> float:
        ours, theirs = (set(map(tuple, parts.tolist())) for parts in (found, gold))
        return self._false_positive * len(ours - theirs) + self._false_negative * len(theirs - ours)

    def _hinge(
        self,
        scores: Scores[Any, Any],
        rivals: Sequence[FrameSolution | ArcSolution | TreeSolution],
        gold: Sequence[FrameSolution | ArcSolution | TreeSolution],
        costs: list[float],
    ) -> LossValue:
        margins = scores.total(rivals) - scores.total(gold)
        value = functional.relu(margins + margins.new_tensor(costs)).sum()
        if self._local_weight:
            value = value + self._local_weight * scores.cross_entropy(gold)
        return LossValue(value, [a.exact and b.exact for a, b in zip(rivals, gold, strict=True)])

    @overrides
    def frames(
        self,
        scores: Scores[FrameParts, FrameSolution],
        gold: Sequence[FrameSolution],
        decoder: Decoder,
    ) -> LossValue:
        problems = list(zip(scores.parts, gold, strict=True))
        rivals = decoder.frames(
            [
                replace(
                    parts,
                    frame_scores=self._augmented(parts.frame_scores, np.array([[parse.frame]])),
                    argument_scores=self._augmented(parts.argument_scores, parse.arguments),
                )
                for parts, parse in problems
            ]
        )
        if any(parts.arcs is not None for parts in scores.parts):
            latent = decoder.arcs([parts.arcs_given(parse.arguments) for parts, parse in problems])
            gold = [
                replace(parse, labels=arcs.labels[0], exact=arcs.exact)
                for parse, arcs in zip(gold, latent, strict=True)
            ]
        costs = [
            self._cost(rival.arguments, parse.arguments)
            + (rival.frame != parse.frame) * (self._false_positive + self._false_negative)
            for rival, parse in zip(rivals, gold, strict=True)
        ]
        return self._hinge(scores, rivals, gold, costs)

    @overrides
    def arcs(
        self, scores: Scores[ArcParts, ArcSolution], gold: Sequence[ArcSolution], decoder: Decoder
    ) -> LossValue:
        wanted = [_labelled_arcs(graph) for graph in gold]
        rivals = decoder.arcs(
            [
                replace(parts, label_scores=self._augmented(parts.label_scores, arcs))
                for parts, arcs in zip(scores.parts, wanted, strict=True)
            ]
        )
        costs = [
            self._cost(_labelled_arcs(r), arcs) for r, arcs in zip(rivals, wanted, strict=True)
        ]
        return self._hinge(scores, rivals, gold, costs)

    @overrides
    def trees(
        self,
        scores: Scores[TreeParts, TreeSolution],
        gold: Sequence[TreeSolution],
        decoder: TreeDecoder,
    ) -> LossValue:
        rivals = decoder.trees(
            [
                replace(parts, span_scores=self._augmented(parts.span_scores, tree.constituents))
                for parts, tree in zip(scores.parts, gold, strict=True)
            ]
        )
        costs = [
            self._cost(a.constituents, b.constituents) for a, b in zip(rivals, gold, strict=True)
        ]
        return self._hinge(scores, rivals, gold, costs)

    @overrides
    def choices(self, scores: Tensor, gold: Tensor) -> Tensor:
        costs = torch.full_like(scores, self._false_positive + self._false_negative)
        rivals = (scores + costs.scatter(1, gold[:, None], 0.0)).max(dim=1).values
        value = (rivals - scores.gather(1, gold[:, None])[:, 0]).sum()
        if self._local_weight:
            local = functional.cross_entropy(scores, gold, reduction="sum")
            value = value + self._local_weight * local
        return value
