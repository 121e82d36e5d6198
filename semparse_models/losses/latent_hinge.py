"""The latent structured hinge of equation 13, which is the plain hinge for graphs and trees."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from overrides import overrides
from torch import Tensor
from torch.nn import functional

from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.inference.spanning_trees import best_heads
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


@Loss.register("latent_hinge")
class LatentHinge(MarginLoss):
    """It teaches only the few parts that its two decodes chose, so it gains from `local_weight`."""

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
        exact = [a.exact and b.exact for a, b in zip(rivals, gold, strict=True)]
        return LossValue(self._plus_local(value, scores, gold), exact)

    @overrides
    def frames(
        self,
        scores: Scores[FrameParts, FrameSolution],
        gold: Sequence[FrameSolution],
        decoder: Decoder,
    ) -> LossValue:
        problems = list(zip(scores.parts, gold, strict=True))
        rivals = decoder.frames([self._augmented_frames(*problem) for problem in problems])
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
        rivals = decoder.arcs(list(map(self._augmented_arcs, scores.parts, gold)))
        costs = list(map(self._cost, map(labelled_arcs, rivals), map(labelled_arcs, gold)))
        return self._hinge(scores, rivals, gold, costs)

    @overrides
    def trees(
        self,
        scores: Scores[TreeParts, TreeSolution],
        gold: Sequence[TreeSolution],
        decoder: TreeDecoder,
    ) -> LossValue:
        parts = scores.tensor_parts if decoder.takes_tensors else scores.parts  # type: ignore[attr-defined]
        rivals = decoder.trees(list(map(self._augmented_tree, parts, gold)))
        costs = [
            self._cost(a.constituents, b.constituents) for a, b in zip(rivals, gold, strict=True)
        ]
        return self._hinge(scores, rivals, gold, costs)

    @overrides
    def heads(self, scores: Scores[Floats, Indices], gold: Sequence[Indices]) -> LossValue:
        rivals = best_heads(list(map(self._augmented_heads, scores.parts, gold)))
        margins = scores.total(rivals) - scores.total(gold)
        wrong = [(rival != heads).sum() for rival, heads in zip(rivals, gold, strict=True)]
        costs = (self._false_positive + self._false_negative) * margins.new_tensor(wrong)
        value = self._plus_local(functional.relu(margins + costs).sum(), scores, gold)
        return LossValue(value, [True] * len(gold))

    @overrides
    def choices(self, scores: Tensor, gold: Tensor) -> Tensor:
        value = self._augmented_choices(scores, gold).max(dim=1).values.sum()
        return self._plus_local_choices(value, scores, gold)
