"""What the structured losses share: a cost for each wrong part, and an optional local term."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from semparse_models.losses.loss import Loss, Scores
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


def labelled_arcs(solution: ArcSolution) -> Indices:
    """(arcs, 3): the row, dependent and label of each arc."""
    rows, dependents = np.nonzero(solution.labels != NO_ARC)
    return np.stack([rows, dependents, solution.labels[rows, dependents]], axis=1)


class MarginLoss(Loss):
    """The cost is a weighted Hamming distance over frames, arguments, labelled arcs and brackets.

    `local_weight` scales an added cross-entropy over every local choice, which the paper lacks.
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
        self.dense = self.dense or local_weight != 0

    def _augmented(self, scores: Floats, gold: Indices) -> Floats:
        """Scores plus costs, less the cost of missing every gold part. `gold` has their places."""
        augmented = scores + np.float32(self._false_positive)
        augmented[tuple(gold.T)] -= self._false_positive + self._false_negative
        return augmented

    def _augmented_frames(self, parts: FrameParts, gold: FrameSolution) -> FrameParts:
        return replace(
            parts,
            frame_scores=self._augmented(parts.frame_scores, np.array([[gold.frame]])),
            argument_scores=self._augmented(parts.argument_scores, gold.arguments),
        )

    def _augmented_arcs(self, parts: ArcParts, gold: ArcSolution) -> ArcParts:
        return replace(parts, label_scores=self._augmented(parts.label_scores, labelled_arcs(gold)))

    def _augmented_tree(self, parts: TreeParts, gold: TreeSolution) -> TreeParts:
        return replace(parts, span_scores=self._augmented(parts.span_scores, gold.constituents))

    def _augmented_heads(self, scores: Floats, gold: Indices) -> Floats:
        return self._augmented(scores, np.column_stack([np.arange(len(gold)), gold]))

    def _augmented_choices(self, scores: Tensor, gold: Tensor) -> Tensor:
        """Each option's score and cost, measured from the gold option's score."""
        costs = torch.full_like(scores, self._false_positive + self._false_negative)
        return scores + costs.scatter(1, gold[:, None], 0.0) - scores.gather(1, gold[:, None])

    def _plus_local(self, value: Tensor, scores: Scores[Any, Any], gold: Sequence[Any]) -> Tensor:
        if not self._local_weight:
            return value
        return value + self._local_weight * scores.cross_entropy(gold)

    def _plus_local_choices(self, value: Tensor, scores: Tensor, gold: Tensor) -> Tensor:
        return value + self._local_weight * functional.cross_entropy(scores, gold, reduction="sum")
