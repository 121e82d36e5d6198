"""The two ways in which a corpus's spans may lie, each with its decoder, loss and marginals.

Spans that never overlap are decoded as the arguments of one frame are, and spans that nest as a
tree's constituents are. A layout translates to and from those decoders' records. On the task's
side, `scores` is (spans, labels), over `all_spans` up to the width, and `chosen` is (chosen spans,
2), with a row of `scores` and a label for each.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.inference.constituent_marginals import tree_marginals
from semparse_models.inference.marginals import chosen_marginals
from semparse_models.losses.loss import Loss, LossValue, Scores
from semparse_models.structures.parts import (
    Doubles,
    Floats,
    FrameParts,
    FrameSolution,
    Indices,
    TreeParts,
    TreeSolution,
    all_spans,
)
from semparse_models.structures.spans import Span


@dataclass(frozen=True)
class FlatLayout:
    max_width: int
    decoder: Decoder

    def conflict(self, first: Span, second: Span) -> bool:
        return first.overlaps(second)

    def problem(self, length: int, scores: Floats) -> FrameParts:
        frame_scores, role_frames = np.zeros(1, np.float32), np.zeros(scores.shape[1], np.int64)
        spans = all_spans(length, self.max_width)
        return FrameParts(length, frame_scores, role_frames, spans, scores)

    def scores(self, problem: FrameParts) -> Floats:
        return problem.argument_scores

    def solution(self, length: int, chosen: Indices) -> FrameSolution:
        return FrameSolution(0, chosen)

    def chosen(self, length: int, solution: FrameSolution) -> Indices:
        return solution.arguments

    def decode(self, problems: Sequence[Any]) -> Sequence[FrameSolution]:
        return self.decoder.frames(problems)

    def loss(self, loss: Loss, scores: Scores[Any, Any], gold: Sequence[Any]) -> LossValue:
        return loss.frames(scores, gold, self.decoder)

    def marginals(
        self, problems: Sequence[Any], solutions: Sequence[Any], scale: float
    ) -> list[Doubles]:
        """The probability of each chosen span, once the scores are multiplied by `scale`."""
        return [with_frame[1:] for with_frame in chosen_marginals(problems, solutions, scale)]


@dataclass(frozen=True)
class NestedLayout:
    max_width: int
    decoder: TreeDecoder

    def _narrow(self, length: int) -> Indices:
        """Which of a tree's spans are within the width."""
        starts, ends = all_spans(length).T
        return np.flatnonzero(ends - starts <= self.max_width)

    def conflict(self, first: Span, second: Span) -> bool:
        return first.overlaps(second) and not (first.contains(second) or second.contains(first))

    def problem(self, length: int, scores: Floats) -> TreeParts:
        everything = np.full((len(all_spans(length)), scores.shape[1]), -np.inf, np.float32)
        everything[self._narrow(length)] = scores
        return TreeParts(length, everything)

    def scores(self, problem: TreeParts) -> Floats:
        return problem.span_scores[self._narrow(problem.length)]

    def solution(self, length: int, chosen: Indices) -> TreeSolution:
        return TreeSolution(np.column_stack([self._narrow(length)[chosen[:, 0]], chosen[:, 1]]))

    def chosen(self, length: int, solution: TreeSolution) -> Indices:
        spans, labels = solution.constituents.T
        return np.column_stack([np.searchsorted(self._narrow(length), spans), labels])

    def decode(self, problems: Sequence[Any]) -> Sequence[TreeSolution]:
        return self.decoder.trees(problems)

    def loss(self, loss: Loss, scores: Scores[Any, Any], gold: Sequence[Any]) -> LossValue:
        return loss.trees(scores, gold, self.decoder)

    def marginals(
        self, problems: Sequence[Any], solutions: Sequence[Any], scale: float
    ) -> list[Doubles]:
        scaled = [replace(parts, span_scores=parts.span_scores * scale) for parts in problems]
        return [
            marginals.parts.span_scores[tuple(solution.constituents.T)].astype(np.float64)
            for marginals, solution in zip(tree_marginals(scaled), solutions, strict=True)
        ]


Layout = FlatLayout | NestedLayout
