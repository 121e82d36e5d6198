"""Unlabelled models of argument spans and of arcs, whose posteriors decide what gets scored."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor, nn

from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import InputError
from semparse_models.inference.marginals import arc_marginals, frame_marginals
from semparse_models.losses.loss import LossValue
from semparse_models.losses.marginal import MarginalLoss
from semparse_models.models.inclusion import include
from semparse_models.modules.arcs import ArcScorer, ArcScores, Heads
from semparse_models.modules.batch import Encoded, Placed, chunks
from semparse_models.modules.frame_scores import Candidates, FrameScores
from semparse_models.modules.frames import FrameScorer, Target
from semparse_models.structures import Sentence
from semparse_models.structures.parts import NO_ARC, ArcSolution, Flags, FrameSolution, all_spans
from semparse_models.tasks.frames.inventory import reachable

_LIKELIHOOD = MarginalLoss(0, 0)
_ONLY = np.zeros(1, np.int64)


def _span_scores(
    scorer: FrameScorer, tokens: Tensor, targets: Sequence[Target], max_width: int
) -> Iterator[FrameScores]:
    """Each target has one frame, with one role."""
    problems = [
        Candidates(target, _ONLY, _ONLY, _ONLY, _ONLY, all_spans(target.length, max_width))
        for target in targets
    ]
    for chunk in chunks(problems, lambda problem: len(problem.spans)):
        yield FrameScores(scorer, tokens, chunk, dense=True)


def _arc_scores(
    scorer: ArcScorer, tokens: Tensor, sentences: Sequence[Placed]
) -> Iterator[ArcScores]:
    for chunk in chunks(sentences, lambda placed: len(placed.sentence) ** 2):
        heads = [Heads(start, len(own), np.arange(len(own))) for own, start in chunk]
        yield scorer(tokens, heads, dense=True)


def _unlabelled(sentence: Sentence) -> ArcSolution:
    labels = np.full((len(sentence), len(sentence)), NO_ARC)
    for head, dependent, _ in sentence.graph.arcs if sentence.graph else ():
        labels[head, dependent] = NO_ARC if head == dependent else 0
    return ArcSolution(labels)


class Pruner(nn.Module, FromParams):
    """The config's `model.pruner`. It learns on the model's encoder, or is frozen from `archive`.

    A span is kept if its posterior is `span_threshold / n²` or more, in a sentence of n tokens,
    and an arc if its posterior is `arc_threshold` or more.
    """

    def __init__(
        self,
        vocab: JointVocabulary,
        input_dim: int,
        tasks: set[str],
        archive: str | None = None,
        span_threshold: float = 1.0,
        arc_threshold: float = 0.001,
        hidden_dim: int = 32,
        interactions: bool = False,
        max_span_width: int = 20,
    ) -> None:
        super().__init__()
        if not (span_threshold >= 0 and arc_threshold >= 0):
            raise ConfigurationError("a pruner's thresholds cannot be negative")
        if tasks == {"trees"}:
            raise ConfigurationError("model.pruner serves the tasks frames and dm, and not trees")
        self.span_threshold, self.arc_threshold = span_threshold, arc_threshold
        self.max_span_width = max_span_width
        wants_spans = "frames" in tasks if tasks else bool(vocab.ontology.roles)
        wants_arcs = "dm" in tasks if tasks else bool(vocab.labels["arcs"])
        self.encoder = self.spans = self.arcs = None
        if archive is None:
            if wants_spans:
                self.spans = FrameScorer(input_dim, hidden_dim, hidden_dim, (1, 1, 1), interactions)
            if wants_arcs:
                self.arcs = ArcScorer(input_dim, hidden_dim, np.zeros(1, bool), interactions)
            return
        source = include(vocab, "pruner", archive)
        if getattr(source, "pruner", None) is None:
            raise InputError("this archive has no pruner; train paper/pruners.jsonnet", archive)
        self.encoder = source.pruner.encoder or source.encoder
        self.spans = source.pruner.spans if wants_spans else None
        self.arcs = source.pruner.arcs if wants_arcs else None
        self.requires_grad_(False).eval()

    @overrides(check_signature=False)
    def train(self, mode: bool = True) -> Self:
        return super().train(mode and self.encoder is None)

    def forward(self, sentences: Sequence[Sentence], tokens: Tensor) -> "_Pruning":
        return _Pruning(self, self.encoder(sentences) if self.encoder else tokens)

    def losses(self, batch: Encoded) -> Iterator[LossValue]:
        if self.encoder is None and self.spans is not None:
            frames = [(p, f) for p in batch.sentences for f in p.sentence.frames or () if f.name]
            targets, gold = [p.target(frame) for p, frame in frames], (f for _, f in frames)
            for scores in _span_scores(self.spans, batch.tokens, targets, self.max_span_width):
                spans = (reachable(next(gold).arguments, parts.spans) for parts in scores.parts)
                pairs = (np.outer(list(own), [1, 0]).astype(np.int64) for own in spans)
                yield _LIKELIHOOD.frames(scores, [FrameSolution(0, own) for own in pairs], None)
        if self.encoder is None and self.arcs is not None:
            annotated = [placed for placed in batch.sentences if placed.sentence.graph]
            graphs = (_unlabelled(sentence) for sentence, _ in annotated)
            for arcs in _arc_scores(self.arcs, batch.tokens, annotated):
                yield _LIKELIHOOD.arcs(arcs, [next(graphs) for _ in arcs.parts], None)


class _Pruning:
    """A pruner's choices for one batch. The loss, the parse and the metrics share them."""

    def __init__(self, pruner: Pruner, tokens: Tensor) -> None:
        self._pruner, self._tokens = pruner, tokens
        self._spans: dict[Target, Flags] = {}
        self._arcs: dict[int, Flags] = {}

    @torch.no_grad()
    def spans(self, targets: Sequence[Target], max_width: int) -> list[Flags] | None:
        if self._pruner.spans is None:
            return None
        new = [target for target in dict.fromkeys(targets) if target not in self._spans]
        kept = (
            parts.argument_scores[:, 0] >= self._pruner.span_threshold / parts.length**2
            for scores in _span_scores(self._pruner.spans, self._tokens, new, max_width)
            for _, parts in frame_marginals(scores.parts)
        )
        self._spans.update(zip(new, kept, strict=True))
        return [self._spans[target] for target in targets]

    @torch.no_grad()
    def arcs(self, sentences: Sequence[Placed]) -> list[Flags] | None:
        if self._pruner.arcs is None:
            return None
        new = {placed.start: placed for placed in sentences if placed.start not in self._arcs}
        kept = (
            arc_marginals(parts).parts.arc_scores >= self._pruner.arc_threshold
            for scores in _arc_scores(self._pruner.arcs, self._tokens, list(new.values()))
            for parts in scores.parts
        )
        self._arcs.update(zip(new, kept, strict=True))
        return [self._arcs[placed.start] for placed in sentences]

    def constituents(self, sentences: Sequence[Placed]) -> list[Flags] | None:
        return None
