"""Scores for DM's heads, unlabelled arcs, labelled arcs and tops (section 4.3)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from semparse_models.modules import layers
from semparse_models.modules.layers import rows, split, spread, to_array
from semparse_models.structures.parts import NO_ARC, ArcParts, ArcSolution, Flags, Indices


class Heads(NamedTuple):
    """Some tokens of the sentence that begins at the position `start`."""

    start: int
    length: int
    tokens: Indices
    kept: Flags | None = None  # (heads, tokens): the arcs that are scored, if not all

    def flags(self) -> Flags:
        return (
            np.ones(len(self.tokens) * self.length, bool)
            if self.kept is None
            else self.kept.ravel()
        )


class ArcScorer(nn.Module):
    def __init__(
        self, input_dim: int, hidden_dim: int, deterministic: Flags, interactions: bool
    ) -> None:
        super().__init__()
        self.deterministic = deterministic
        self.top = layers.tanh_mlp(input_dim, hidden_dim, 1)
        self.head = layers.tanh_mlp(input_dim, hidden_dim, 1)
        self.arc_encoder = layers.PairEncoder(input_dim, hidden_dim, interactions, interactions)
        self.arc = nn.Linear(hidden_dim, 1)
        self.label_encoder = layers.PairEncoder(input_dim, hidden_dim, interactions, interactions)
        self.label = nn.Linear(hidden_dim, len(deterministic))
        nn.init.constant_(self.arc.bias, layers.INITIAL_BIAS)

    def forward(self, tokens: Tensor, problems: Sequence[Heads], dense: bool) -> "ArcScores":
        return ArcScores(self, tokens, problems, dense)


class ArcScores:
    """The axis `pairs` runs over each problem's heads, and for each over its sentence's tokens.

    `kept` flags the pairs that are scored. The others' arcs score minus infinity.
    """

    def __init__(self, scorer: ArcScorer, tokens: Tensor, problems: Sequence[Heads], dense: bool):
        self._scorer = scorer
        head_counts = [len(problem.tokens) for problem in problems]
        self._head_problems = np.repeat(np.arange(len(problems)), head_counts)
        starts, lengths = np.array([problem[:2] for problem in problems])[self._head_problems].T
        self._heads = starts + np.concatenate([problem.tokens for problem in problems])
        self._pair_heads = np.repeat(np.arange(len(self._heads)), lengths)
        self._dependents = layers.ranges(starts, lengths)

        self._head_scores = scorer.head(rows(tokens, self._heads))[:, 0]  # (heads,)
        self._arc_inputs = scorer.arc_encoder.project(tokens)
        self._label_inputs = scorer.label_encoder.project(tokens)
        self.kept = np.concatenate([problem.flags() for problem in problems])
        with torch.set_grad_enabled(dense and torch.is_grad_enabled()):
            pairs = np.flatnonzero(self.kept)
            self.kept_vectors = self.vectors(pairs)
            self._arc_scores = scorer.arc(self.kept_vectors)  # (kept pairs, 1)
            self._label_scores = self._labels(pairs)  # (kept pairs, labels)

        pair_counts = [len(problem.tokens) * problem.length for problem in problems]
        self.parts = [
            ArcParts(
                problem.tokens,
                heads,
                arcs.reshape(len(heads), problem.length),
                labels.reshape(len(heads), problem.length, len(scorer.deterministic)),
                scorer.deterministic,
            )
            for problem, heads, arcs, labels in zip(
                problems,
                split(to_array(self._head_scores), head_counts),
                split(spread(to_array(self._arc_scores), self.kept, -np.inf), pair_counts),
                split(spread(to_array(self._label_scores), self.kept, 0), pair_counts),
                strict=True,
            )
        ]

    def _ends(self, pairs: Indices) -> tuple[Indices, Indices]:
        return self._heads[self._pair_heads[pairs]], self._dependents[pairs]

    def vectors(self, pairs: Indices) -> Tensor:
        """(pairs, hidden_dim): the unlabelled arcs' representations."""
        vectors: Tensor = self._scorer.arc_encoder(self._arc_inputs, *self._ends(pairs))
        return vectors

    def _labels(self, pairs: Indices) -> Tensor:
        vectors = self._scorer.label_encoder(self._label_inputs, *self._ends(pairs))
        scores: Tensor = self._scorer.label(vectors)
        return scores

    @staticmethod
    def _chosen(solutions: Sequence[ArcSolution]) -> tuple[Indices, Indices]:
        labels = np.concatenate([solution.labels.ravel() for solution in solutions])
        pairs = np.flatnonzero(labels != NO_ARC)
        return pairs, labels[pairs]

    def total(self, solutions: Sequence[ArcSolution]) -> Tensor:
        pairs, labels = self._chosen(solutions)
        arcs = self._scorer.arc(self.vectors(pairs))[:, 0]
        arcs = arcs + self._labels(pairs)[np.arange(len(pairs)), labels]
        heads = np.unique(self._pair_heads[pairs])
        problems = self._head_problems[np.concatenate([self._pair_heads[pairs], heads])]
        scores = torch.cat([arcs, rows(self._head_scores, heads)])
        return layers.sum_by(problems, scores, len(solutions))

    def cross_entropy(self, gold: Sequence[ArcSolution]) -> Tensor:
        scores, (pairs, labels) = self._arc_scores + self._label_scores, self._chosen(gold)
        return layers.cross_entropy_with_none(scores, self.kept.cumsum()[pairs] - 1, labels)

    def weighted(self, weights: Sequence[ArcParts]) -> Tensor:
        heads = np.concatenate([parts.head_scores for parts in weights])
        arcs = np.concatenate([parts.arc_scores for parts in weights], axis=None)
        labels = np.concatenate([parts.label_scores for parts in weights], axis=None)
        return (
            layers.dot(self._head_scores, heads)
            + layers.dot(self._arc_scores, arcs[self.kept])
            + layers.dot(self._label_scores, labels.reshape(len(arcs), -1)[self.kept])
        )
