"""The low-rank scorers of frames, arguments and cross-task parts (sections 4.2 and 4.4).

The tensors share one rank index. With `p = target ⊙ unit ⊙ frame`, a frame scores `Σ p`, an
argument `Σ p ⊙ span ⊙ role`, and a cross-task part `Σ p ⊙ span ⊙ role ⊙ V₁w ⊙ V₂arc`. A lookup
embedding times a factor matrix is itself a lookup embedding, so frames, lexical units and roles
are learned directly at the rank's size.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from semparse_models.modules import layers
from semparse_models.modules.layers import rows
from semparse_models.modules.target import Target
from semparse_models.structures.parts import Indices

UNKNOWN_UNIT = 0


class SpanInputs(NamedTuple):
    """What the tokens that start a span add to its first layer, and those that end one."""

    vectors: tuple[Tensor, Tensor]
    rows: Indices  # (2, tokens): where each token's vectors are


def _near_one(count: int, rank: int, spread: float) -> nn.Parameter:
    """A product of many small factors would start with almost no gradient."""
    return nn.Parameter(1 + spread * torch.randn(count, rank))


class _Boundary(nn.Module):
    """What a token adds to a span's first layer by where it lies from the target."""

    def __init__(self, input_dim: int, hidden_dim: int, interactions: bool) -> None:
        super().__init__()
        self.distance = layers.DistanceEmbedding(hidden_dim)
        self.token = nn.Linear(input_dim, hidden_dim) if interactions else None
        self.target = nn.Linear(input_dim, hidden_dim) if interactions else None

    def forward(self, tokens: Tensor, positions: Indices, targets: Indices) -> Tensor:
        vectors: Tensor = self.distance(positions - targets)
        if self.token is not None and self.target is not None:
            target = layers.of_rows(self.target, tokens, targets)
            vectors = vectors + target * (1 + layers.of_rows(self.token, tokens, positions))
        return vectors


class FrameScorer(nn.Module):
    """`sizes` counts the frames, the lexical units with the unknown one, and the roles."""

    def __init__(
        self,
        input_dim: int,
        hidden_dim: int,
        rank: int,
        sizes: tuple[int, int, int],
        interactions: bool,
    ) -> None:
        super().__init__()
        frames, units, roles = sizes
        self.frames = _near_one(frames, rank, 0.05)
        self.units = _near_one(units, rank, 0.0)
        self.roles = nn.Parameter(torch.randn(roles, rank) * 2 * rank**-0.5)
        self.frame_bias = nn.Parameter(torch.zeros(frames))
        self.role_bias = nn.Parameter(torch.full((roles,), layers.INITIAL_BIAS))
        self.target_encoder = layers.PairEncoder(input_dim, hidden_dim, True, False)
        self.target = nn.Linear(hidden_dim, rank)
        nn.init.ones_(self.target.bias)
        self.span_encoder = layers.PairEncoder(input_dim, hidden_dim, True, False)
        self.boundaries = nn.ModuleList(
            _Boundary(input_dim, hidden_dim, interactions) for _ in ("first", "last")
        )
        self.span = nn.Linear(hidden_dim, rank)

    def target_factors(self, tokens: Tensor, targets: Sequence[Target]) -> Tensor:
        """(targets, rank)"""
        start, _, first, last = np.array(targets).T
        encoder, in_order = self.target_encoder, np.arange(len(targets))
        ends = (
            encoder.first(rows(tokens, start + first)),
            encoder.second(rows(tokens, start + last)),
        )
        factors: Tensor = self.target(encoder(ends, in_order, in_order, last - first))
        return factors

    def all_frame_scores(self, target_factors: Tensor) -> Tensor:
        """(targets, frames): the scores of every frame, were the lexical unit unknown."""
        return (target_factors * self.units[UNKNOWN_UNIT]) @ self.frames.T + self.frame_bias

    def span_inputs(self, tokens: Tensor, targets: Sequence[Target], spans: Indices) -> SpanInputs:
        """Only for the tokens that start or end one of the `spans`.

        Those index the tokens of each target's sentence laid end to end, once for each target.
        """
        start, length, first, _ = np.array(targets).T
        positions, target_of_token = layers.ranges(start, length), np.repeat(start + first, length)
        used = np.zeros((2, len(positions)), bool)
        used[0, spans[:, 0]] = used[1, spans[:, 1] - 1] = True
        projections = self.span_encoder.first, self.span_encoder.second
        as_first, as_last = (
            layers.of_rows(projection, tokens, positions[is_end])
            + boundary(tokens, positions[is_end], target_of_token[is_end])
            for projection, boundary, is_end in zip(projections, self.boundaries, used, strict=True)
        )
        return SpanInputs((as_first, as_last), used.cumsum(axis=1) - 1)

    def span_factors(self, inputs: SpanInputs, spans: Indices) -> Tensor:
        """(spans, rank), for any of those that `span_inputs` had."""
        first, last = spans[:, 0], spans[:, 1] - 1
        places = inputs.rows[0, first], inputs.rows[1, last]
        factors: Tensor = self.span(self.span_encoder(inputs.vectors, *places, last - first))
        return factors
