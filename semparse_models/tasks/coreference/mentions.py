"""Finds mentions, each with its label, its form and its head."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.modules import layers
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures.mentions import FORMS, LABELS, NAME
from semparse_models.structures.parts import Flags, Indices, tokens_inside

#: Stands for a form, a head or an entity that the corpus does not give.
UNKNOWN = -1
_MAX_WIDTH = 60
#: A span is scored only if its first and last tokens have these log odds of being such edges.
_MIN_EDGE = -3.5
_MIN_PROBABILITY = 0.4
#: How much a corpus's silence counts against a label that it does not mark in full. With nothing
#: against it, a label that no corpus marks would spread to every span.
_WEIGHT_OF_SILENCE = 0.02


class MentionArrays(NamedTuple):
    """Positions are rows of a batch's `tokens`. Labels and forms index `LABELS` and `FORMS`."""

    spans: Indices  # (mentions, 2): start and exclusive end
    labels: Indices
    forms: Indices
    heads: Indices  # (mentions, 2): first and last token

    def select(self, chosen: Indices | Flags) -> "MentionArrays":
        return MentionArrays(*(column[chosen] for column in self))

    @staticmethod
    def joined(parts: list["MentionArrays"]) -> "MentionArrays":
        return MentionArrays(*map(np.concatenate, zip(*parts, strict=True)))


class Description(NamedTuple):
    forms: Tensor  # (mentions, forms)
    heads: Tensor  # (mentions, widest, 2): of each token's being the head's first, and its last


class MentionScorer(nn.Module):
    def __init__(self, input_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self.edge = nn.Linear(input_dim, 2 * len(LABELS))
        self.span_encoder = layers.PairEncoder(input_dim, hidden_dim, True, True)
        self.label = nn.Linear(hidden_dim, len(LABELS))
        self.form = nn.Linear(hidden_dim, len(FORMS))
        self.head_query = nn.Linear(hidden_dim, hidden_dim)
        self.head_key = nn.Linear(input_dim, hidden_dim)
        self.from_start = layers.DistanceEmbedding(hidden_dim)
        self.to_end = layers.DistanceEmbedding(hidden_dim)
        self.head = nn.Linear(hidden_dim, 2)
        nn.init.constant_(self.edge.bias, -2)

    def _edges(self, tokens: Tensor) -> Tensor:
        edges: Tensor = self.edge(tokens.float()).view(-1, 2, len(LABELS))
        return edges

    def edges(self, batch: EncodedBatch) -> Tensor:
        """(tokens, 2, labels): the log odds that a mention starts at a token, and ends at it."""
        return self._edges(batch.tokens)

    def _encoded(self, tokens: Tensor, spans: Indices) -> Tensor:
        edges, places = np.unique(spans - np.arange(2), return_inverse=True)
        projected = self.span_encoder.project(layers.rows(tokens, edges).float())
        first, last = places.reshape(-1, 2).T
        encoded: Tensor = self.span_encoder(projected, first, last, spans[:, 1] - spans[:, 0])
        return encoded

    def spans(self, batch: EncodedBatch, spans: Indices) -> Tensor:
        """(spans, labels). Being no mention scores zero."""
        edges = self._edges(batch.tokens)
        of_edges = layers.rows(edges[:, 0], spans[:, 0]) + layers.rows(edges[:, 1], spans[:, 1] - 1)
        scores: Tensor = self.label(self._encoded(batch.tokens, spans)) + of_edges / 2
        return scores

    def describe(self, batch: EncodedBatch, spans: Indices) -> Description:
        encoded = self._encoded(batch.tokens, spans)
        owners, tokens = tokens_inside(spans)
        places = tokens - spans[owners, 0]
        hidden = layers.rows(self.head_query(encoded), owners)
        hidden = hidden + layers.of_rows(self.head_key, batch.tokens.float(), tokens)
        hidden = hidden + self.from_start(places) + self.to_end(spans[owners, 1] - tokens)
        heads = hidden.new_full((len(spans), places.max(initial=0) + 1, 2), -1e4)
        heads[owners, places] = self.head(hidden.relu())
        return Description(self.form(encoded), heads)


def candidate_spans(batch: EncodedBatch, edges: Tensor) -> Indices:
    """The spans from a likely start to a likely end of the same sentence."""
    is_edge = layers.to_array(edges).max(axis=2) > _MIN_EDGE
    sentence_starts = np.array([start for _, start in batch.placed])
    lengths = np.array([len(sentence) for sentence in batch.sentences])
    tokens = layers.ranges(sentence_starts, lengths)
    is_start, lasts = is_edge[tokens, 0], tokens[is_edge[tokens, 1]]
    starts, stops = tokens[is_start], np.repeat(sentence_starts + lengths, lengths)[is_start]
    first_places = np.searchsorted(lasts, starts)
    counts = np.searchsorted(lasts, np.minimum(stops, starts + _MAX_WIDTH)) - first_places
    return np.column_stack([starts.repeat(counts), lasts[layers.ranges(first_places, counts)] + 1])


def best_spans(spans: Indices, scores: Tensor) -> tuple[Indices, Indices]:
    """The likely spans and their labels. Of two that cross, the likelier is kept."""
    probabilities = softmax(np.pad(layers.to_array(scores), ((0, 0), (0, 1))), axis=1)[:, :-1]
    totals = probabilities.sum(axis=1)
    likely = np.flatnonzero(totals > _MIN_PROBABILITY)
    likely = likely[np.argsort(-totals[likely], kind="stable")]
    kept, latest_end, earliest_start = [], dict[int, int](), dict[int, int]()
    for index, (start, end) in zip(likely.tolist(), spans[likely].tolist(), strict=True):
        if not any(
            latest_end.get(inner, end) > end or earliest_start.get(inner, start) < start
            for inner in range(start + 1, end)
        ):
            kept.append(index)
            latest_end[start] = max(latest_end.get(start, end), end)
            earliest_start[end] = min(earliest_start.get(end, start), start)
    chosen = np.array(sorted(kept), np.int64)
    return spans[chosen], probabilities[chosen].argmax(axis=1)


def described(spans: Indices, labels: Indices, description: Description) -> MentionArrays:
    """Only a name's head may have several words."""
    forms, heads = layers.to_array(description.forms).argmax(1), layers.to_array(description.heads)
    last = heads[:, :, 1].argmax(axis=1)
    is_before_last = np.arange(heads.shape[1]) <= last[:, None]
    first = np.where(is_before_last, heads[:, :, 0], -np.inf).argmax(axis=1)
    first = np.where(forms == FORMS.index(NAME), first, last)
    return MentionArrays(spans, labels, forms, np.column_stack([first, last]) + spans[:, :1])


def edge_loss(edges: Tensor, gold: MentionArrays, is_marked: Flags) -> Tensor:
    """`is_marked` is (tokens, labels)."""
    targets = np.zeros(edges.shape, np.float32)
    targets[gold.spans[:, 0], 0, gold.labels] = targets[gold.spans[:, 1] - 1, 1, gold.labels] = 1
    weights = np.maximum(targets, is_marked[:, None]).clip(_WEIGHT_OF_SILENCE)
    return functional.binary_cross_entropy_with_logits(
        edges, edges.new_tensor(targets), edges.new_tensor(weights), reduction="sum"
    )


def span_loss(scores: Tensor, gold_labels: Indices, is_marked: Flags) -> Tensor:
    """The gold spans come first. Any other is no mention, or has a label that is not marked."""
    is_right = np.pad(~is_marked, ((0, 0), (0, 1)), constant_values=True)
    is_right[: len(gold_labels)] = np.eye(len(LABELS) + 1, dtype=bool)[gold_labels]
    scores = functional.pad(scores, (0, 1))
    as_no_mention = -scores[len(gold_labels) :].log_softmax(dim=1)[:, -1].sum()
    return layers.marginal_cross_entropy(scores, is_right) + _WEIGHT_OF_SILENCE * as_no_mention


def description_losses(description: Description, gold: MentionArrays) -> Iterator[Tensor]:
    places = np.where(gold.heads == UNKNOWN, UNKNOWN, gold.heads - gold.spans[:, :1])
    for scores, targets in ((description.forms, gold.forms), (description.heads, places)):
        indices = torch.as_tensor(targets, device=scores.device)
        yield functional.cross_entropy(scores, indices, ignore_index=UNKNOWN, reduction="sum")
