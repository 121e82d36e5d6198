"""Scores for whether each word is an event, for its label, and for its cue."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from semparse_models.modules.layers import DistanceEmbedding
from semparse_models.structures.statuses import ASSERTED, MODALITIES, NEGATED

#: An event has one of these. Its probability of being uncertain is the sum over the modalities.
LABELS = (ASSERTED, NEGATED, *MODALITIES)
MAX_CUE_WIDTH = 4


class StatusScores(NamedTuple):
    """One sentence's unnormalised log probabilities."""

    events: Tensor  # (tokens,)
    labels: Tensor  # (tokens, labels)
    cue_starts: Tensor  # (the event's token, the cue's first token)
    cue_widths: Tensor  # (the cue's first token, MAX_CUE_WIDTH)


class StatusScorer(nn.Module):
    """A word attends to its likely cue, and its label is scored from both their vectors.

    So each labelled cue also teaches the classifier where to look.
    """

    def __init__(self, input_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self.as_event = nn.Sequential(nn.Linear(input_dim, hidden_dim), nn.GELU())
        self.as_cue = nn.Sequential(nn.Linear(input_dim, hidden_dim), nn.GELU())
        self.query = nn.Linear(hidden_dim, hidden_dim)
        self.distance = DistanceEmbedding(hidden_dim)
        self.event = nn.Linear(hidden_dim, 1)
        self.cue_width = nn.Linear(hidden_dim, MAX_CUE_WIDTH)
        self.label = nn.Sequential(
            nn.Linear(2 * hidden_dim, hidden_dim), nn.GELU(), nn.Linear(hidden_dim, len(LABELS))
        )

    def _cue_starts(self, events: Tensor, cues: Tensor) -> Tensor:
        """(batch, events, cues). An event asks for its cue by content, and by distance."""
        queries, (batch, length, dim) = self.query(events), cues.shape
        positions = torch.arange(length, device=cues.device)
        distances = (positions - positions[:, None] + length).expand(batch, -1, -1)
        by_distance = queries @ self.distance(np.arange(-length, length)).T
        starts: Tensor = queries @ cues.mT + by_distance.gather(2, distances)
        return starts / dim**0.25

    def forward(self, sentences: Sequence[Tensor]) -> list[StatusScores]:
        """Each sentence is (tokens, input_dim)."""
        lengths = [len(vectors) for vectors in sentences]
        tokens = pad_sequence(list(sentences), batch_first=True)
        events, cues = self.as_event(tokens), self.as_cue(tokens)  # (batch, tokens, hidden_dim)
        is_padding = torch.arange(max(lengths)) >= torch.tensor(lengths)[:, None, None]
        starts = self._cue_starts(events, cues).masked_fill(is_padding.to(cues.device), -torch.inf)
        labels = self.label(torch.cat([events, starts.softmax(dim=2) @ cues], dim=2))
        is_event, widths = self.event(events)[..., 0], self.cue_width(cues)
        return [
            StatusScores(is_event[row, :n], labels[row, :n], starts[row, :n, :n], widths[row, :n])
            for row, n in enumerate(lengths)
        ]
