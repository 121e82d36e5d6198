"""Scores for every label of every span up to some width."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from semparse_models.modules import layers
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures.parts import Indices, all_spans, tokens_inside
from semparse_models.tasks.spans.layouts import Layout


class SpanScorer(nn.Module):
    """A span's score is from its first and last tokens together, plus a score for each token."""

    def __init__(self, input_dim: int, hidden_dim: int, labels: int, max_width: int) -> None:
        super().__init__()
        self.span_encoder = layers.PairEncoder(input_dim, hidden_dim, True, True)
        self.label = nn.Linear(hidden_dim, labels)
        self.inside = nn.Linear(input_dim, labels)
        nn.init.constant_(self.label.bias, layers.INITIAL_BIAS)
        self._max_width = max_width

    def forward(self, batch: EncodedBatch) -> list[Tensor]:
        """For each sentence, (its `all_spans` up to the width, labels)."""
        by_sentence = [
            all_spans(len(sentence), self._max_width) + start for sentence, start in batch.placed
        ]
        spans = np.concatenate(by_sentence)
        projected = self.span_encoder.project(batch.tokens)
        scores = self.label(self.span_encoder(projected, spans[:, 0], spans[:, 1] - 1))
        owners, tokens = tokens_inside(spans)
        inside = layers.rows(self.inside(batch.tokens), tokens)
        scores = scores.index_add(0, torch.as_tensor(owners, device=scores.device), inside)
        return list(scores.split([len(own) for own in by_sentence]))


class SpanScores:
    """The `Scores` that a loss takes, in the records of a layout's decoder."""

    def __init__(self, scores: Sequence[Tensor], lengths: Sequence[int], layout: Layout) -> None:
        self._scores, self._layout = torch.cat(list(scores)), layout
        self._lengths = lengths
        self._first_spans = layers.offsets([len(own) for own in scores])
        self.parts = list(map(layout.problem, lengths, map(layers.to_array, scores)))

    def _chosen(self, solutions: Sequence[Any]) -> tuple[Indices, Indices, Indices]:
        """The problem, the row of scores and the label of each span in the solutions."""
        chosen = list(map(self._layout.chosen, self._lengths, solutions))
        problems = np.repeat(np.arange(len(chosen)), [len(own) for own in chosen])
        spans, labels = np.concatenate(chosen).T
        return problems, self._first_spans[problems] + spans, labels

    def total(self, solutions: Sequence[Any]) -> Tensor:
        problems, spans, labels = self._chosen(solutions)
        return layers.sum_by(problems, self._scores[spans, labels], len(solutions))

    def cross_entropy(self, gold: Sequence[Any]) -> Tensor:
        _, spans, labels = self._chosen(gold)
        return layers.cross_entropy_with_none(self._scores, spans, labels)

    def weighted(self, weights: Sequence[Any]) -> Tensor:
        return layers.dot(self._scores, np.concatenate(list(map(self._layout.scores, weights))))
