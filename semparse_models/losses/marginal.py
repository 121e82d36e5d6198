"""Softmax-margin: the hinge with sums for its maxima, so that latent arcs are summed out.

Its gradient is a difference of marginals, which the compiled recurrences give. They leave out
determinism and the decoder's constraints, with which summing is intractable.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from overrides import overrides
from torch import Tensor

from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.inference.constituent_marginals import tree_marginals
from semparse_models.inference.marginals import arc_marginals, frame_marginals
from semparse_models.inference.spanning_trees import head_marginals
from semparse_models.losses.loss import Loss, LossValue, Scores
from semparse_models.losses.margin import MarginLoss, labelled_arcs
from semparse_models.structures.parts import (
    ArcParts,
    ArcSolution,
    Floats,
    FrameParts,
    FrameSolution,
    Indices,
    TreeParts,
    TreeSolution,
)


def _subtract_gold(weights: FrameParts, parts: FrameParts, gold: FrameSolution) -> float:
    """Takes the marginals given the gold parse off `weights`, and returns their log partition."""
    places = tuple(gold.arguments.T)
    weights.frame_scores[gold.frame] -= 1
    weights.argument_scores[places] -= 1
    total = float(parts.frame_scores[gold.frame] + parts.argument_scores[places].sum())
    if weights.arcs is None or weights.cross_scores is None:
        return total
    latent_total, latent = arc_marginals(parts.arcs_given(gold.arguments))
    weights.arcs.head_scores[...] -= latent.head_scores
    weights.arcs.arc_scores[...] -= latent.arc_scores
    weights.arcs.label_scores[...] -= latent.label_scores
    for rows, tokens, role in parts.cross_places(gold.arguments):
        weights.cross_scores[rows, role] -= latent.arc_scores[0, tokens]
    return total + latent_total


@Loss.register("marginal")
class MarginalLoss(MarginLoss):
    """With both costs at 0, it is the negative log likelihood. It calls no decoder."""

    dense = True

    def _loss(
        self, scores: Scores[Any, Any], gold: Sequence[Any], value: float, weights: Sequence[Any]
    ) -> LossValue:
        """A tensor with this value, whose gradient for each part's score is that part's weight."""
        linear = scores.weighted(weights)
        return LossValue(self._plus_local(linear - linear.detach() + value, scores, gold))

    @overrides
    def frames(
        self,
        scores: Scores[FrameParts, FrameSolution],
        gold: Sequence[FrameSolution],
        decoder: Decoder | None,
    ) -> LossValue:
        rivals = frame_marginals(list(map(self._augmented_frames, scores.parts, gold)))
        value = 0.0
        for (total, weights), parts, parse in zip(rivals, scores.parts, gold, strict=True):
            value += total + self._false_negative * (1 + len(parse.arguments))
            value -= _subtract_gold(weights, parts, parse)
        return self._loss(scores, gold, value, [rival.parts for rival in rivals])

    @overrides
    def arcs(
        self,
        scores: Scores[ArcParts, ArcSolution],
        gold: Sequence[ArcSolution],
        decoder: Decoder | None,
    ) -> LossValue:
        rivals = [arc_marginals(parts) for parts in map(self._augmented_arcs, scores.parts, gold)]
        value = 0.0
        for (total, weights), parts, graph in zip(rivals, scores.parts, gold, strict=True):
            rows, tokens, labels = labelled_arcs(graph).T
            value += total + self._false_negative * len(rows) - parts.score(graph.labels)
            weights.head_scores[np.unique(rows)] -= 1
            weights.arc_scores[rows, tokens] -= 1
            weights.label_scores[rows, tokens, labels] -= 1
        return self._loss(scores, gold, value, [rival.parts for rival in rivals])

    @overrides
    def trees(
        self,
        scores: Scores[TreeParts, TreeSolution],
        gold: Sequence[TreeSolution],
        decoder: TreeDecoder | None,
    ) -> LossValue:
        rivals = tree_marginals(list(map(self._augmented_tree, scores.parts, gold)))
        value = 0.0
        for (total, weights), parts, tree in zip(rivals, scores.parts, gold, strict=True):
            places = tuple(tree.constituents.T)
            value += total + float((self._false_negative - parts.span_scores[places]).sum())
            weights.span_scores[places] -= 1
        return self._loss(scores, gold, value, [rival.parts for rival in rivals])

    @overrides
    def heads(self, scores: Scores[Floats, Indices], gold: Sequence[Indices]) -> LossValue:
        rivals = list(map(head_marginals, map(self._augmented_heads, scores.parts, gold)))
        value = 0.0
        for (total, weights), parts, heads in zip(rivals, scores.parts, gold, strict=True):
            places = np.arange(len(heads)), heads
            value += total + float((self._false_negative - parts[places]).sum())
            weights[places] -= 1
        return self._loss(scores, gold, value, [weights for _, weights in rivals])

    @overrides
    def choices(self, scores: Tensor, gold: Tensor) -> Tensor:
        value = self._augmented_choices(scores, gold).logsumexp(dim=1).sum()
        return self._plus_local_choices(value, scores, gold)
