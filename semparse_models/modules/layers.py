"""The layers and the few tensor operations that the scorers share."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.weak import WeakIdKeyDictionary

from semparse_models.structures.parts import Flags, Floats, Indices

#: Most candidate parts are wrong. A low initial bias says so from the first step, which keeps the
#: early decoding problems sparse and fast.
INITIAL_BIAS = -5.0

# Distances up to 12 are told apart, and longer ones ever more coarsely.
_DISTANCE_EDGES = np.array([*range(1, 13), 14, 16, 19, 23, 28, 35, 45, 60])

#: A cache of each `PairEncoder`'s projections of a batch's vectors. An entry is freed with its
#: batch, and threads that share a model never share an entry.
_PROJECTIONS = WeakIdKeyDictionary()


def tanh_mlp(input_dim: int, hidden_dim: int, output_dim: int) -> nn.Sequential:
    """The paper's two-layer tanh MLP, and a linear layer on top."""
    return nn.Sequential(
        nn.Linear(input_dim, hidden_dim),
        nn.Tanh(),
        nn.Linear(hidden_dim, hidden_dim),
        nn.Tanh(),
        nn.Linear(hidden_dim, output_dim),
    )


def rows(matrix: Tensor, indices: Indices) -> Tensor:
    return matrix.index_select(0, torch.as_tensor(indices, device=matrix.device))


def of_rows(layer: nn.Module, matrix: Tensor, indices: Indices) -> Tensor:
    """`rows(layer(matrix), indices)`, with the layer applied once to each row that is wanted."""
    distinct, places = np.unique(indices, return_inverse=True)
    return rows(layer(rows(matrix, distinct)), places)


def to_array(scores: Tensor) -> Floats:
    return scores.float().numpy(force=True)


def spread(scores: Floats, kept: Flags, filler: float) -> Floats:
    """Puts the rows of `scores` in the places that are `kept`, and `filler` in the others."""
    if kept.all():
        return scores
    shape = len(kept), scores.shape[1]
    everything = np.full(shape, filler, np.float32) if filler else np.zeros(shape, np.float32)
    everything[kept] = scores
    return everything


def offsets(sizes: Sequence[int] | Indices) -> Indices:
    """Where each of some consecutive blocks starts."""
    return np.cumsum([0, *sizes])[:-1]


def split(array: Any, sizes: Iterable[int]) -> list[Any]:
    """Consecutive blocks of these sizes. Plain slices are faster than `np.split`."""
    return [array[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]


def ranges(starts: Indices, sizes: Indices) -> Indices:
    """The ranges with these starts and sizes, end to end."""
    return np.repeat(starts - offsets(sizes), sizes) + np.arange(sizes.sum())


def sum_by(groups: Indices, values: Tensor, count: int) -> Tensor:
    """(count,): the sum of the values in each group."""
    index = torch.as_tensor(groups, device=values.device)
    return torch.zeros(count, device=values.device).index_add(0, index, values.float())


def dot(scores: Tensor, weights: Floats) -> Tensor:
    return scores.flatten() @ torch.as_tensor(weights, device=scores.device).flatten()


def cross_entropy_with_none(scores: Tensor, gold_rows: Indices, gold_labels: Indices) -> Tensor:
    """The summed loss of choosing in each row one label, or none, which scores zero."""
    if scores.numel() == 0:
        return scores.sum()
    scores = scores.float()
    return functional.softplus(scores.logsumexp(dim=1)).sum() - scores[gold_rows, gold_labels].sum()


def marginal_cross_entropy(scores: Tensor, is_right: Flags) -> Tensor:
    """The summed loss of choosing in each row any one of the columns that are right."""
    is_wrong = torch.as_tensor(~is_right, device=scores.device)
    return (scores.logsumexp(1) - scores.masked_fill(is_wrong, -torch.inf).logsumexp(1)).sum()


class DistanceEmbedding(nn.Module):
    """A vector for each signed distance."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.1 * torch.randn(2 * len(_DISTANCE_EDGES) + 1, dim))

    def forward(self, distances: Indices) -> Tensor:
        size = np.searchsorted(_DISTANCE_EDGES, np.abs(distances), side="right")
        return rows(self.weight, len(_DISTANCE_EDGES) + np.sign(distances) * size)


class PairEncoder(nn.Module):
    """A two-layer tanh MLP over two tokens side by side, as in equations 8 and 11a.

    Its first layer is split, so that each token is projected once and not once a pair. With
    `distance`, that layer also sees how far apart the two are, and with `product`, the product of
    two more projections.
    """

    def __init__(self, input_dim: int, hidden_dim: int, distance: bool, product: bool) -> None:
        super().__init__()
        self.first = nn.Linear(input_dim, hidden_dim * (1 + product))
        self.second = nn.Linear(input_dim, hidden_dim * (1 + product))
        self.distance = DistanceEmbedding(hidden_dim) if distance else None
        self.output = nn.Linear(hidden_dim, hidden_dim)
        self._product = product

    def project(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """In parsing, the graph and the latent arcs share one result."""
        if not torch.is_inference_mode_enabled():
            return self.first(tokens), self.second(tokens)
        projections: dict[PairEncoder, tuple[Tensor, Tensor]] = _PROJECTIONS.setdefault(tokens, {})
        if self not in projections:
            projections[self] = self.first(tokens), self.second(tokens)
        return projections[self]

    def forward(
        self,
        projected: tuple[Tensor, Tensor],
        first: Indices,
        second: Indices,
        distances: Indices | None = None,
    ) -> Tensor:
        """(pairs, hidden_dim), for pairs of rows of `projected`. `distances` default to theirs."""
        if self._product:
            (a, c), (b, d) = (side.chunk(2, dim=1) for side in projected)
            hidden = rows(a, first).add_(rows(b, second)).addcmul_(rows(c, first), rows(d, second))
        else:
            hidden = rows(projected[0], first).add_(rows(projected[1], second))
        if self.distance is not None:
            hidden = hidden.add_(self.distance(second - first if distances is None else distances))
        return self.output(hidden.tanh_()).tanh()
