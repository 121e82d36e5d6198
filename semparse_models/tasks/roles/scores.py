"""The scores of a batch of targets: all of them for decoders, and chosen ones for gradients."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from semparse_models.modules import layers
from semparse_models.modules.layers import offsets, rows, to_array
from semparse_models.modules.target import Target
from semparse_models.structures import Argument
from semparse_models.structures.parts import (
    Flags,
    FrameParts,
    FrameSolution,
    Indices,
    RoleRules,
)
from semparse_models.tasks.roles.scorer import FrameScorer


class Candidates(NamedTuple):
    """What may be chosen for one target. The axes are those of `FrameParts`."""

    target: Target
    units: Indices  # (frames,): the lexical unit by which each frame is a candidate
    frames: Indices  # (frames,)
    roles: Indices  # (roles,)
    role_frames: Indices  # (roles,)
    spans: Indices  # (spans, 2)
    arcs: Flags | None = None  # (tokens,): the latent arcs that survive pruning, if not all
    rules: RoleRules | None = None

    @classmethod
    def of_one_frame(cls, target: Target, roles: int, spans: Indices) -> "Candidates":
        """For a scorer with one lexical unit and one frame, which has all the roles."""
        first = np.zeros(1, np.int64)
        return cls(target, first, first, np.arange(roles), np.zeros(roles, np.int64), spans)


def reachable(arguments: Iterable[Argument], spans: Indices) -> dict[int, str]:
    """Each argument's role by its span's index, if it has one and overlaps no earlier argument."""
    found, reached = {}, 0
    for role, start, end in sorted(arguments, key=lambda argument: argument.start):
        matches = np.flatnonzero((spans[:, 0] == start) & (spans[:, 1] == end))
        if start >= reached and len(matches):
            found[int(matches[0])], reached = role, end
    return found


class FrameScores:
    """Frames and arguments. Each target's frames, roles, spans and tokens follow the last one's."""

    def __init__(
        self, scorer: FrameScorer, tokens: Tensor, problems: Sequence[Candidates], dense: bool
    ) -> None:
        self._scorer, self._problems = scorer, problems
        targets, units, frames, roles, role_frames, spans, _, _ = zip(*problems, strict=True)
        self._frame_counts, self._role_counts, span_counts = (
            [len(array) for array in arrays] for arrays in (frames, roles, spans)
        )
        self._first_frames, self._first_roles = (
            offsets(self._frame_counts),
            offsets(self._role_counts),
        )
        self._first_spans = offsets(span_counts)
        self._first_tokens = offsets([target.length for target in targets])
        self._frames, role_ids = np.concatenate(frames), np.concatenate(roles)
        self._spans = np.concatenate(spans) + np.repeat(self._first_tokens, span_counts)[:, None]

        self._targets = scorer.target_factors(tokens, targets)
        predicates = (
            rows(self._targets, np.repeat(np.arange(len(problems)), self._frame_counts))
            * rows(scorer.units, np.concatenate(units))
            * rows(scorer.frames, self._frames)
        )  # (frames, rank)
        self._frame_scores = predicates.sum(dim=1) + rows(scorer.frame_bias, self._frames)
        owners = np.concatenate(role_frames) + np.repeat(self._first_frames, self._role_counts)
        self._roles = rows(predicates, owners) * rows(scorer.roles, role_ids)  # (roles, rank)
        self._role_bias = rows(scorer.role_bias, role_ids)
        self._span_inputs = scorer.span_inputs(tokens, targets, self._spans)

        with torch.set_grad_enabled(dense and torch.is_grad_enabled()):
            self._span_factors = scorer.span_factors(self._span_inputs, self._spans).float()
            self._argument_scores = [
                torch.addmm(bias, span_factors, role_factors.T)  # (spans, roles)
                for bias, span_factors, role_factors in zip(
                    self._role_bias.split(self._role_counts),
                    self._span_factors.split(span_counts),
                    self._roles.split(self._role_counts),
                    strict=True,
                )
            ]
        self.parts = [
            FrameParts(
                problem.target.length,
                scores,
                problem.role_frames,
                problem.spans,
                to_array(arguments),
                rules=problem.rules,
            )
            for problem, scores, arguments in zip(
                problems,
                layers.split(to_array(self._frame_scores), self._frame_counts),
                self._argument_scores,
                strict=True,
            )
        ]

    def _arguments(self, solutions: Sequence[FrameSolution]) -> tuple[Indices, Indices, Indices]:
        """Each chosen argument's problem, its span over the batch's tokens, and its role."""
        counts = [len(solution.arguments) for solution in solutions]
        problems = np.repeat(np.arange(len(solutions)), counts)
        spans, roles = np.concatenate([solution.arguments for solution in solutions]).T
        spans = self._spans[self._first_spans[problems] + spans]
        return problems, spans, self._first_roles[problems] + roles

    def _factors(self, spans: Indices, roles: Indices) -> Tensor:
        """(arguments, rank): `p ⊙ span ⊙ role`."""
        return self._scorer.span_factors(self._span_inputs, spans) * rows(self._roles, roles)

    def total(self, solutions: Sequence[FrameSolution]) -> Tensor:
        problems, spans, roles = self._arguments(solutions)
        arguments = self._factors(spans, roles).sum(dim=1) + rows(self._role_bias, roles)
        chosen: Indices = np.array([solution.frame for solution in solutions])
        frames = rows(self._frame_scores, self._first_frames + chosen)
        return frames + layers.sum_by(problems, arguments, len(solutions))

    def cross_entropy(self, gold: Sequence[FrameSolution]) -> Tensor:
        """Over the candidate frames, over all frames, and over each span's roles in the gold frame.

        The term over all frames teaches the model the lexical units that its lexicon lacks.
        """
        chosen = np.array([parse.frame for parse in gold])
        candidates = pad_sequence(list(self._frame_scores.split(self._frame_counts)), True, -np.inf)
        everything = self._scorer.all_frame_scores(self._targets)
        terms = [
            functional.cross_entropy(
                scores, torch.as_tensor(labels, device=scores.device), reduction="sum"
            )
            for scores, labels in (
                (candidates, chosen),
                (everything, self._frames[self._first_frames + chosen]),
            )
        ]
        for problem, scores, parse in zip(self._problems, self._argument_scores, gold, strict=True):
            first, end = np.searchsorted(problem.role_frames, [parse.frame, parse.frame + 1])
            spans, roles = parse.arguments.T
            terms.append(layers.cross_entropy_with_none(scores[:, first:end], spans, roles - first))
        return torch.stack(terms).sum()

    def weighted(self, weights: Sequence[FrameParts]) -> Tensor:
        frame_weights = np.concatenate([parts.frame_scores for parts in weights])
        frames = layers.dot(self._frame_scores, frame_weights)
        argument_weights = (parts.argument_scores for parts in weights)
        arguments = map(layers.dot, self._argument_scores, argument_weights)
        return torch.stack([frames, *arguments]).sum()
