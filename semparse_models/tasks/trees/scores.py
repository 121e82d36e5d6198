"""Scores for a tree's labelled spans and its tags."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from semparse_models.modules import layers
from semparse_models.structures.parts import Flags, Indices, TreeParts, TreeSolution, all_spans


class TreeScorer(nn.Module):
    """A span is seen from its two edges, and an edge from the tokens on either side of it."""

    def __init__(self, input_dim: int, hidden_dim: int, labels: int, tags: int, interactions: bool):
        super().__init__()
        self.tag = layers.tanh_mlp(input_dim, hidden_dim, tags)
        self.outside = nn.Parameter(torch.zeros(1, input_dim))
        self.span_encoder = layers.PairEncoder(2 * input_dim, hidden_dim, True, interactions)
        self.label = nn.Linear(hidden_dim, labels)
        nn.init.constant_(self.label.bias, layers.INITIAL_BIAS)

    def forward(
        self,
        tokens: Tensor,
        starts: Indices,
        lengths: Indices,
        dense: bool,
        kept: Flags | None = None,
        bias: float = 0.0,
    ) -> "TreeScores":
        """Each sentence has `lengths` tokens from the position `starts`.

        Spans that are not `kept` score minus infinity. `bias` is for decoders alone.
        """
        first_edges = layers.offsets(lengths + 1)
        after = layers.ranges(starts, lengths + 1)
        before = after - 1
        before[first_edges] = after[first_edges + lengths] = len(tokens)
        padded = torch.cat([tokens, self.outside])
        edges = torch.cat([layers.rows(padded, before), layers.rows(padded, after)], dim=1)
        return TreeScores(self, edges, lengths, dense, kept, bias)


class TreeScores:
    def __init__(
        self,
        scorer: TreeScorer,
        edges: Tensor,
        lengths: Indices,
        dense: bool,
        kept: Flags | None,
        bias: float = 0.0,
    ) -> None:
        self._scorer = scorer
        spans = [all_spans(length) for length in lengths]
        self._first_spans = layers.offsets([len(of_sentence) for of_sentence in spans])
        self._spans = np.concatenate(
            [
                of_sentence + first
                for of_sentence, first in zip(spans, layers.offsets(lengths + 1), strict=True)
            ]
        )
        self._inputs = scorer.span_encoder.project(edges)
        with torch.set_grad_enabled(dense and torch.is_grad_enabled()):
            self._kept_scores = self._labels(self._spans if kept is None else self._spans[kept])
        self._kept = np.arange(len(self._spans)) if kept is None else np.flatnonzero(kept)
        self._scores = scores = self._kept_scores.detach() + bias
        if kept is not None:
            self._scores = scores.new_full((len(kept), scores.shape[1]), -np.inf)
            self._scores[self._kept] = scores
        self._lengths = lengths.tolist()

    @cached_property
    def parts(self) -> list[TreeParts]:
        arrays = np.split(layers.to_array(self._scores), self._first_spans[1:])
        return list(map(TreeParts, self._lengths, arrays))

    @property
    def tensor_parts(self) -> list[TreeParts]:
        """`parts`, with the scores left on their device."""
        tensors: Any = self._scores.float().tensor_split(self._first_spans[1:].tolist())
        return list(map(TreeParts, self._lengths, tensors))

    def _labels(self, spans: Indices) -> Tensor:
        vectors = self._scorer.span_encoder(self._inputs, spans[:, 0], spans[:, 1])
        scores: Tensor = self._scorer.label(vectors)
        return scores

    def _chosen(self, solutions: Sequence[TreeSolution]) -> tuple[Indices, Indices, Indices]:
        """Each constituent's problem, span and label."""
        counts = [len(solution.constituents) for solution in solutions]
        problems = np.repeat(np.arange(len(solutions)), counts)
        spans, labels = np.concatenate([solution.constituents for solution in solutions]).T
        return problems, self._first_spans[problems] + spans, labels

    def total(self, solutions: Sequence[TreeSolution]) -> Tensor:
        problems, spans, labels = self._chosen(solutions)
        scores = self._labels(self._spans[spans])[np.arange(len(spans)), labels]
        return layers.sum_by(problems, scores, len(solutions))

    def cross_entropy(self, gold: Sequence[TreeSolution]) -> Tensor:
        _, spans, labels = self._chosen(gold)
        places = np.searchsorted(self._kept, spans)
        return layers.cross_entropy_with_none(self._kept_scores, places, labels)

    def weighted(self, weights: Sequence[TreeParts]) -> Tensor:
        everything = np.concatenate([parts.span_scores for parts in weights])
        return layers.dot(self._kept_scores, everything[self._kept])
