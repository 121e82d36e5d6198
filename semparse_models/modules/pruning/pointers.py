"""Scores for every pair of a sentence's tokens, at the price of one short dot product each."""

import numpy as np
import torch
from torch import Tensor, nn

from semparse_models.modules.layers import INITIAL_BIAS, rows
from semparse_models.structures.parts import Indices

_LONGEST_WAVE = 300


class Pointers(nn.Module):
    """Each vector is turned by its position, so that products see distance (Su et al., 2022)."""

    def __init__(self, input_dim: int, hidden_dim: int, rank: int, kinds: int) -> None:
        super().__init__()
        self._shape = 2, kinds, 2, rank // 2
        self.project = nn.Sequential(
            nn.Linear(input_dim, hidden_dim),
            nn.GELU(),
            nn.Linear(hidden_dim, int(np.prod(self._shape))),
        )
        self.bias = nn.Parameter(torch.full((kinds, 1, 1), INITIAL_BIAS / 2))

    def forward(self, tokens: Tensor, starts: Indices, lengths: Indices) -> Tensor:
        """(sentences, kinds, tokens, tokens). Past a sentence's end, scores mean nothing."""
        places, waves = np.arange(lengths.max()), self._shape[-1]
        padded = starts[:, None] + np.minimum(places, lengths[:, None] - 1)
        vectors = rows(self.project(tokens), padded.ravel()).view(*padded.shape, *self._shape)
        # Each is (sides, sentences, kinds, tokens, waves).
        across, up = vectors.permute(4, 2, 0, 3, 1, 5)
        angles = tokens.new_tensor(np.outer(places, _LONGEST_WAVE ** -np.linspace(0, 1, waves)))
        cos, sin = angles.cos(), angles.sin()
        first, second = torch.cat([across * cos - up * sin, across * sin + up * cos], dim=-1)
        return first @ second.mT + self.bias
