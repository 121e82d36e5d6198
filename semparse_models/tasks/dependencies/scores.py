"""Scores for every token's every head."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.modules import layers
from semparse_models.structures.parts import Floats, Indices


class HeadScorer(nn.Module):
    """A biaffine scorer, in which a head's vector also has an embedding of its distance.

    It needs only products of matrices, and no vector for each pair of tokens.
    """

    def __init__(self, input_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self.dependent = nn.Sequential(
            nn.Linear(input_dim, hidden_dim), nn.GELU(), nn.Linear(hidden_dim, hidden_dim)
        )
        self.head = nn.Sequential(nn.Linear(input_dim, hidden_dim), nn.GELU())
        self.distance = layers.DistanceEmbedding(hidden_dim)

    def forward(self, tokens: Tensor, lengths: Indices) -> "HeadScores":
        """`tokens` has the vectors of sentences of these lengths, end to end."""
        longest = int(lengths.max())
        places = np.arange(longest)
        # (sentences, longest): each token's row. A sentence is padded with its last token.
        padded = layers.offsets(lengths)[:, None] + np.minimum(places, lengths[:, None] - 1)
        dependents, heads = (
            layers.rows(layer(tokens), padded.ravel()).view(len(lengths), longest, -1)
            for layer in (self.dependent, self.head)
        )
        by_distance = dependents @ self.distance(np.arange(1 - longest, longest)).T
        distances = torch.as_tensor(places - places[:, None] + longest - 1, device=tokens.device)
        scores = dependents @ heads.mT + by_distance.take_along_dim(distances[None], dim=2)
        unpadded = np.flatnonzero(places < lengths[:, None])
        return HeadScores(layers.rows(scores.flatten(0, 1), unpadded), lengths)


class HeadScores:
    """The `Scores` that a loss takes. A solution is each token's head, and the root is its own."""

    def __init__(self, scores: Tensor, lengths: Indices) -> None:
        self._scores = scores  # (tokens, heads of the longest sentence)
        self._lengths = lengths
        self._sentences = np.repeat(np.arange(len(lengths)), lengths)
        is_padding = np.arange(scores.shape[1]) >= lengths[self._sentences, None]
        self._is_padding = torch.as_tensor(is_padding, device=scores.device)

    @cached_property
    def parts(self) -> list[Floats]:
        """For each sentence, (dependents, heads)."""
        blocks = np.split(layers.to_array(self._scores), self._lengths.cumsum()[:-1])
        return [block[:, : len(block)] for block in blocks]

    def _heads(self, solutions: Sequence[Indices]) -> Tensor:
        return torch.as_tensor(np.concatenate(solutions), device=self._scores.device)

    def total(self, solutions: Sequence[Indices]) -> Tensor:
        chosen = self._scores.gather(1, self._heads(solutions)[:, None])[:, 0]
        return layers.sum_by(self._sentences, chosen, len(solutions))

    def cross_entropy(self, gold: Sequence[Indices]) -> Tensor:
        scores = self._scores.masked_fill(self._is_padding, -np.inf)
        return functional.cross_entropy(scores, self._heads(gold), reduction="sum")

    def weighted(self, weights: Sequence[Floats]) -> Tensor:
        flat = np.concatenate(weights, axis=None, dtype=np.float32)
        return layers.dot(self._scores[~self._is_padding], flat)
