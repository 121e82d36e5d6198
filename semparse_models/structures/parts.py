"""What scorers hand to decoders, and what decoders answer: arrays of scores and of indices.

Scores add up, so they are in log space. Nothing is padded: one record is one problem. A part
that scores minus infinity is never chosen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from semparse_models.errors import NotFiniteError

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

#: The label of a pair of tokens that has no arc.
NO_ARC = -1
#: What a config may ask of a decoder. Each fills one field of `RoleRules`.
CONSTRAINTS = ("unique_core_roles", "requires", "excludes")


def check_scores(scores: NDArray[Any]) -> NDArray[Any]:
    """Minus infinity is a score, and bars its part. NaN and plus infinity are refused."""
    if scores.size and not scores.max() < np.inf:
        raise NotFiniteError("a score is NaN or infinite")
    return scores


@lru_cache(maxsize=256)
def all_spans(length: int, max_width: int | None = None) -> Indices:
    """(spans, 2): each span's start and exclusive end, ordered by end and then by start."""
    last, start = np.tril_indices(length)
    spans = np.stack([start, last + 1], axis=1)
    return spans if max_width is None else spans[last - start < max_width]


def span_index(start: int, end: int) -> int:
    """A span's row in `all_spans` with no limit on width."""
    return end * (end - 1) // 2 + start


def tokens_inside(spans: Indices) -> tuple[Indices, Indices]:
    """Each pair of a span's index and a token inside it, in the order of cross-task scores."""
    widths = spans[:, 1] - spans[:, 0]
    span = np.repeat(np.arange(len(spans)), widths)
    return span, np.arange(len(span)) + (spans[:, 1] - widths.cumsum())[span]


@dataclass(frozen=True)
class ArcParts:
    """The arcs that leave some heads of one sentence (section 3, semantic dependency score).

    A head's score is paid once if any arc leaves it. No arc leads from a head to itself, and a
    deterministic label leaves a head at most once.
    """

    heads: Indices  # (heads,): their tokens
    head_scores: Floats  # (heads,)
    arc_scores: Floats  # (heads, tokens)
    label_scores: Floats  # (heads, tokens, labels)
    deterministic: Flags  # (labels,)

    def score(self, labels: Indices) -> float:
        """The score of a solution's arcs."""
        rows, tokens = np.nonzero(labels != NO_ARC)
        arcs = self.arc_scores[rows, tokens], self.label_scores[rows, tokens, labels[rows, tokens]]
        return float(np.concatenate([*arcs, self.head_scores[np.unique(rows)]]).sum(dtype=float))


@dataclass(frozen=True)
class ArcSolution:
    labels: Indices  # (heads, tokens): each arc's label, or NO_ARC
    score: float = 0.0
    exact: bool = True


@dataclass(frozen=True)
class RoleRules:
    """Constraints on which roles a parse fills, over the axis `roles` of `FrameParts`."""

    unique: Flags  # (roles,): whether the role has at most one argument
    requires: Indices  # (pairs, 2): if the first role is filled, so is the second
    excludes: Indices  # (pairs, 2): the two roles are not both filled


@dataclass(frozen=True)
class FrameParts:
    """One target's frames and arguments, and optionally its latent arcs (section 3).

    The axis `roles` lists the roles of every candidate frame, one frame after another. Arguments
    do not overlap. A cross-task score is paid when both its argument and the arc to its token are
    chosen. `arcs` has one head, the target's first token.
    """

    length: int
    frame_scores: Floats  # (frames,)
    role_frames: Indices  # (roles,): each role's frame, ascending
    spans: Indices  # (spans, 2): start and exclusive end, ordered by end
    argument_scores: Floats  # (spans, roles)
    arcs: ArcParts | None = None
    cross_scores: Floats | None = None  # (tokens_inside(spans), roles)
    rules: RoleRules | None = None

    def cross_places(self, arguments: Indices) -> Iterator[tuple[slice, slice, int]]:
        """For each argument: its rows of `cross_scores`, their tokens, and its role."""
        stops = np.cumsum(self.spans[:, 1] - self.spans[:, 0])
        for span, role in arguments:
            start, end = self.spans[span]
            yield slice(stops[span] - (end - start), stops[span]), slice(start, end), role

    def arcs_given(self, arguments: Indices) -> ArcParts:
        """The problem that remains for the arcs once the arguments are fixed."""
        assert self.arcs is not None and self.cross_scores is not None
        arc_scores = self.arcs.arc_scores.copy()
        for rows, tokens, role in self.cross_places(arguments):
            arc_scores[0, tokens] += self.cross_scores[rows, role]
        return replace(self.arcs, arc_scores=arc_scores)


@dataclass(frozen=True)
class FrameSolution:
    """`exact` says whether no other solution scores higher."""

    frame: int
    arguments: Indices  # (arguments, 2): indices of a span and a role, from left to right
    labels: Indices = field(default_factory=lambda: np.empty(0, np.int64))  # (tokens,) or (0,)
    score: float = 0.0
    exact: bool = True


@dataclass(frozen=True)
class TreeParts:
    """A label is a whole unary chain. A span with no label scores zero.

    The words and tags are given in prediction, for a decoder with a grammar.
    """

    length: int
    span_scores: Floats  # (all_spans(length), labels)
    words: Sequence[str] | None = None
    tags: tuple[str | None, ...] | None = None


@dataclass(frozen=True)
class TreeSolution:
    constituents: Indices  # (constituents, 2): indices of a span and a label
    score: float = 0.0
    exact: bool = True
    #: Whether the decoder's grammar derives no tree, so that this one is from the spans alone.
    is_fallback: bool = False


Parts = TypeVar("Parts", ArcParts, FrameParts, TreeParts)


class Marginals(NamedTuple, Generic[Parts]):
    """`parts` has each part's probability in place of its score."""

    log_partition: float
    parts: Parts
