"""Scores each node's possible antecedents, as in Lee et al. (2017).

A node has a bounded number of candidates, so a document takes time in proportion to its length.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from semparse_models.modules import layers
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures.mentions import FORMS, LABELS, NAME, PRONOUN, THING
from semparse_models.structures.parts import Flags, Indices
from semparse_models.tasks.coreference.nodes import NARRATION, QUOTATION, Nodes

#: Fills the rows of `candidates` for nodes that have fewer than others.
NO_CANDIDATE = -1
# Training sees passages, so longer distances than these must all look alike.
_DISTANCES = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 200, 300])
_COUNTS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 25])
#: How many values each column of `_features` has.
_FEATURE_SIZES = (2 * len(_DISTANCES) + 4, 10, 10, 10, 5, 32, 2 * (QUOTATION + 1) ** 2, 64, 4)
#: Words are hashed to so many vectors, and pronouns to so many classes.
_WORDS, PRONOUN_CLASSES = 4093, 251
_WORD_DIM = 32


def _latest(keys: Indices, is_offered: Flags, is_asking: Flags, count: int) -> Indices:
    """(nodes, count): for each node that asks, the last offered nodes that have its key."""
    size = len(keys)
    codes = keys * size + np.arange(size)
    offered = np.concatenate([[-size], np.sort(codes[is_offered])])
    found = offered[(np.searchsorted(offered, codes)[:, None] - 1 - np.arange(count)).clip(0)]
    is_match = (found // size == keys[:, None]) & is_asking[:, None]
    return np.where(is_match, found % size, NO_CANDIDATE).astype(np.int32)


def candidates_of(nodes: Nodes) -> Indices:
    """(nodes, most candidates): the nearest nodes, and farther ones that are likely."""
    forms, is_thing = nodes.mentions.forms, nodes.mentions.labels == LABELS.index(THING)
    every, same = np.ones(len(nodes), bool), np.zeros(len(nodes), np.int64)
    is_name, has_words = forms == FORMS.index(NAME), forms != QUOTATION
    # Most things are mentioned once, and the rest mostly by a pronoun or by the same noun.
    looks_far = ~is_thing | (forms == FORMS.index(PRONOUN))
    found = np.hstack(
        [
            _latest(same, every, every, 12),
            _latest(same, every, looks_far & is_thing, 24),
            _latest(same, ~is_thing, ~is_thing, 30),
            _latest(same, is_name & ~is_thing, ~is_thing, 12),
            _latest(same, ~has_words, ~is_thing & (nodes.quotations != NARRATION), 4),
            _latest(nodes.words[:, 1], has_words, has_words, 4),
            _latest(nodes.words[:, 0], is_name, is_name, 3),
        ]
    )
    found[nodes.documents[found] != nodes.documents[:, None]] = NO_CANDIDATE
    found.sort(axis=1)
    found[:, 1:][found[:, 1:] == found[:, :-1]] = NO_CANDIDATE
    return found


def _bucket(values: Indices, edges: Indices) -> Indices:
    return np.searchsorted(edges, values, side="right")


def _as_number(*flags: Flags) -> Indices:
    number: Indices = np.stack(flags, axis=1) @ 2 ** np.arange(len(flags))
    return number


def _gaps(spans: Indices, others: Indices) -> Indices:
    """How many tokens lie between two spans and on which side, or which span holds the other."""
    before, after = spans[:, 0] - others[:, 1], others[:, 0] - spans[:, 1]
    apart = 2 + 2 * _bucket(np.maximum(before, after), _DISTANCES) + (after >= 0)
    return np.where((before < 0) & (after < 0), others[:, 0] > spans[:, 0], apart)


def _shared_words(words: Indices, others: Indices) -> tuple[Indices, Indices]:
    first, last, whole, initials, head_set, whole_set = words.T
    other_first, other_last, other_whole, other_initials, other_head_set, other_set = others.T
    has_words = (whole_set != 0) & (other_set != 0)
    matches = _as_number(
        *(first == other_first, last == other_last, whole == other_whole),
        (first == other_last) | (last == other_first),
        *(head_set & ~other_set == 0, other_head_set & ~whole_set == 0),
    )
    acronyms = _as_number(last == other_initials, other_last == initials)
    return matches * has_words, acronyms * has_words


def _features(nodes: Nodes, later: Indices, earlier: Indices) -> Indices:
    """(pairs, features), each less than its entry in `_FEATURE_SIZES`."""
    spans, labels, forms, _ = nodes.mentions
    is_narrated_agent = (nodes.quotations == NARRATION) & (labels != LABELS.index(THING))
    agents, quotations = is_narrated_agent.cumsum(), (forms == QUOTATION).cumsum()
    own, other = nodes.quotations[later], nodes.quotations[earlier]
    is_quoted, is_other_quoted = own != NARRATION, other != NARRATION
    voices = np.where(
        is_quoted & is_other_quoted, 3 + (own - other).clip(0, 4), is_quoted + 2 * is_other_quoted
    )
    form_pairs = forms[later] * (QUOTATION + 1) + forms[earlier]
    columns = [
        _gaps(spans[later], spans[earlier]),
        (nodes.sentences[later] - nodes.sentences[earlier]).clip(-1, 8) + 1,
        _bucket(later - earlier, _COUNTS),
        _bucket(agents[later] - agents[earlier], _COUNTS),
        (quotations[later] - quotations[earlier]).clip(0, 4),
        4 * voices + _as_number(forms[later] == QUOTATION, forms[earlier] == QUOTATION),
        2 * form_pairs + (labels[later] == labels[earlier]),
        *_shared_words(nodes.words[later], nodes.words[earlier]),
    ]
    return np.column_stack(columns)


class Pairs(NamedTuple):
    """Some nodes, each paired with each of its candidates."""

    tokens: Indices  # (nodes in any pair, 4): its first and last token, and those of its head
    kinds: Indices  # (nodes in any pair,): its form and its label
    words: Indices  # (nodes in any pair, 2): the keys of its head's first and last word
    used: Indices  # (nodes in any pair,): its index among all the nodes
    later: Indices  # (pairs,): a row of the arrays above
    earlier: Indices
    features: Indices  # (pairs, features)
    is_candidate: Flags  # (nodes, most candidates): where the pairs are among the candidates

    @classmethod
    def of(cls, nodes: Nodes, candidates: Indices, first: int = 0) -> "Pairs":
        """`candidates` has the rows of the nodes from `first` on."""
        is_candidate = candidates != NO_CANDIDATE
        later, earlier = is_candidate.nonzero()[0] + first, candidates[is_candidate]
        used, places = np.unique(np.concatenate([later, earlier]), return_inverse=True)
        spans, labels, forms, heads = nodes.mentions.select(used)
        return cls(
            np.hstack([spans - [0, 1], heads]),
            forms * len(LABELS) + labels,
            *(nodes.words[used, :2], used),
            *(places[: len(later)], places[len(later) :]),
            _features(nodes, later, earlier) + layers.offsets(_FEATURE_SIZES),
            is_candidate,
        )


class LinkScores(NamedTuple):
    #: (nodes, most candidates + 1): of being its antecedent. The last is for having none.
    links: Tensor
    #: (nodes, most candidates): the log odds that the two are of one entity, each pair by itself.
    affinities: Tensor
    #: (nodes in any pair, `PRONOUN_CLASSES`): the log probability of its entity's being so called.
    pronouns: Tensor


class LinkScorer(nn.Module):
    def __init__(self, input_dim: int, hidden_dim: int, dropout: float) -> None:
        super().__init__()
        self.node = nn.Linear(4 * input_dim, 2 * hidden_dim)
        # Words get vectors of their own, as an encoder tuned for parsing may confuse he and she.
        self.words = nn.Parameter(0.1 * torch.randn(_WORDS, _WORD_DIM))
        self.of_words = nn.Linear(2 * _WORD_DIM, 2 * hidden_dim, bias=False)
        self.pronoun = nn.Linear(2 * hidden_dim, PRONOUN_CLASSES)
        self.agreement = nn.Linear(2, hidden_dim, bias=False)
        self.kind = nn.Parameter(torch.zeros((QUOTATION + 1) * len(LABELS), 2 * hidden_dim))
        self.dropout = nn.Dropout(dropout)
        self.later = nn.Linear(2 * hidden_dim, 2 * hidden_dim)
        self.earlier = nn.Linear(2 * hidden_dim, 2 * hidden_dim)
        self.features = nn.Parameter(0.2 * torch.randn(sum(_FEATURE_SIZES), hidden_dim))
        self.hidden = nn.Linear(hidden_dim, hidden_dim // 2)
        self.output = nn.Linear(hidden_dim // 2, 2)
        nn.init.constant_(self.output.bias, -2)

    def _encoded(self, batch: EncodedBatch, pairs: Pairs) -> Tensor:
        tokens = layers.rows(batch.tokens, pairs.tokens.ravel()).view(-1, self.node.in_features)
        words = layers.rows(self.words, pairs.words.ravel() % _WORDS).view(-1, 2 * _WORD_DIM)
        nodes = (
            self.node(tokens.float()) + self.of_words(words) + layers.rows(self.kind, pairs.kinds)
        )
        encoded: Tensor = self.dropout(functional.gelu(nodes))
        return encoded

    @staticmethod
    def _agreements(pronouns: Tensor, pairs: Pairs) -> Tensor:
        """(pairs, 2): where either is a pronoun, how well it suits the other. This is 0 to 1."""
        own, other = np.array([[pairs.later, pairs.earlier], [pairs.earlier, pairs.later]])
        is_pronoun = pairs.kinds[own] // len(LABELS) == FORMS.index(PRONOUN)
        suits = pronouns.detach()[other, pairs.words[own, 1] % PRONOUN_CLASSES].clamp(min=-8)
        return ((1 + suits / 8) * suits.new_tensor(is_pronoun)).T

    def forward(self, batch: EncodedBatch, pairs: Pairs) -> LinkScores:
        nodes = self._encoded(batch, pairs)
        pronouns = self.pronoun(nodes).log_softmax(dim=1)
        (a, c), (b, d) = self.later(nodes).chunk(2, dim=1), self.earlier(nodes).chunk(2, dim=1)
        features = torch.as_tensor(pairs.features, device=nodes.device)
        hidden = functional.embedding_bag(features, self.features, mode="sum")
        hidden = hidden + self.agreement(self._agreements(pronouns, pairs))
        hidden = hidden.add_(layers.rows(a, pairs.later)).add_(layers.rows(b, pairs.earlier))
        hidden = hidden.addcmul_(layers.rows(c, pairs.later), layers.rows(d, pairs.earlier))
        outputs = self.output(self.hidden(hidden.relu_()).relu())
        links = nodes.new_full(pairs.is_candidate.shape, -torch.inf)
        affinities, places = torch.zeros_like(links), pairs.is_candidate.nonzero()
        links[places], affinities[places] = outputs.unbind(dim=1)
        return LinkScores(functional.pad(links, (0, 1)), affinities, pronouns)
