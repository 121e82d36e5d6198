"""Scores for the lexicon's candidates: whether some tokens are a target, by some lexical unit."""

import torch
from torch import Tensor, nn

from semparse_models.modules.layers import rows
from semparse_models.structures.parts import Indices

#: How many values each of a candidate's few-valued features may have.
SHAPES = 16


class TargetScorer(nn.Module):
    """Being no target scores zero. A unit that training never saw adds nothing to its words."""

    def __init__(self, input_dim: int, hidden_dim: int, units: int, features: int) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(input_dim, hidden_dim), nn.Linear(input_dim, hidden_dim)
        self.units = nn.Parameter(torch.zeros(units, hidden_dim))
        self.unit_bias = nn.Parameter(torch.zeros(units))
        self.shapes = nn.Parameter(0.3 * torch.randn(features * SHAPES, hidden_dim))
        self.output = nn.Sequential(
            nn.Tanh(), nn.Linear(hidden_dim, hidden_dim), nn.Tanh(), nn.Linear(hidden_dim, 1)
        )

    def forward(self, tokens: Tensor, candidates: Indices) -> Tensor:
        """`candidates` has rows of a first and a last position, a unit, and then the features."""
        first, last, units, *features = candidates.T
        hidden = self.first(rows(tokens, first)) + self.last(rows(tokens, last))
        for number, values in enumerate(features):
            hidden = hidden + rows(self.shapes, number * SHAPES + values.clip(0, SHAPES - 1))
        scores: Tensor = self.output(hidden + rows(self.units, units))[:, 0]
        return scores + rows(self.unit_bias, units)
