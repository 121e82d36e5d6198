"""The paper's pruner: unlabelled models of argument spans and of arcs, and their posteriors."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor, nn

from semparse_models.data.inclusion import Included
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import InputError
from semparse_models.inference.marginals import arc_marginals, frame_marginals
from semparse_models.losses.loss import LossValue
from semparse_models.losses.marginal import MarginalLoss
from semparse_models.modules.arcs import ArcScorer, ArcScores, Heads
from semparse_models.modules.batch import EncodedBatch, PlacedSentence, Pruning, chunks
from semparse_models.modules.pruning.memory import Choices, RememberedPruning
from semparse_models.modules.pruning.pruner import (
    PART_KINDS,
    Pruner,
    Structure,
    standard_structures,
)
from semparse_models.modules.target import Target
from semparse_models.structures import Frame, Graph, Sentence
from semparse_models.structures.parts import (
    NO_ARC,
    ArcSolution,
    Flags,
    FrameSolution,
    Indices,
    all_spans,
)
from semparse_models.tasks.roles.scorer import FrameScorer
from semparse_models.tasks.roles.scores import Candidates, FrameScores, reachable

#: The name of this pruner's labels, and of a frozen pruner's folder.
_NAME = "pruner"
_LIKELIHOOD = MarginalLoss(false_positive_cost=0, false_negative_cost=0)
#: In an unlabelled model, a target has one lexical unit and one frame, which has one role.
_INDEX_ZERO = np.zeros(1, np.int64)


def _span_scores(
    scorer: FrameScorer, tokens: Tensor, targets: Sequence[Target], max_width: int
) -> Iterator[FrameScores]:
    zero = _INDEX_ZERO
    problems = [
        Candidates(target, zero, zero, zero, zero, all_spans(target.length, max_width))
        for target in targets
    ]
    for chunk in chunks(problems, lambda problem: len(problem.spans)):
        yield FrameScores(scorer, tokens, chunk, dense=True)


def _arc_scores(
    scorer: ArcScorer, tokens: Tensor, sentences: Sequence[PlacedSentence]
) -> Iterator[ArcScores]:
    for chunk in chunks(sentences, lambda placed: len(placed.sentence) ** 2):
        heads = [Heads(start, len(sentence), np.arange(len(sentence))) for sentence, start in chunk]
        yield scorer(tokens, heads, dense=True)


def _unlabelled_arguments(frame: Frame, spans: Indices) -> FrameSolution:
    arguments = [(span, 0) for span in reachable(frame.arguments, spans)]
    return FrameSolution(0, np.array(arguments, np.int64).reshape(-1, 2))


def _unlabelled_arcs(graph: Graph, length: int) -> ArcSolution:
    labels = np.full((length, length), NO_ARC)
    for head, dependent, _ in graph.arcs:
        labels[head, dependent] = NO_ARC if head == dependent else 0
    return ArcSolution(labels)


def _kinds_in_corpora(vocab: JointVocabulary) -> list[str]:
    if _NAME in vocab.labels:
        return list(vocab.labels[_NAME])
    sentences = vocab.training_sentences
    types = {
        type(structure) for sentence in sentences for structure in standard_structures(sentence)
    }
    return sorted(kind for kind, structure in PART_KINDS.items() if structure in types)


@Pruner.register("posteriors")
class PosteriorPruner(Pruner):
    """It learns on the model's encoder, or is frozen, with an encoder of its own, from `archive`.

    A span is kept if its posterior is `span_threshold / n²` or more, in a sentence of n tokens,
    and an arc if its posterior is `arc_threshold` or more.
    """

    def __init__(
        self,
        vocab: JointVocabulary,
        input_dim: int,
        part_kinds: Collection[str] | None,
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
        if part_kinds is not None and not {"arguments", "arcs"} & set(part_kinds):
            raise ConfigurationError("model.pruner serves frames and graphs, and not trees")
        self.span_threshold, self.arc_threshold = span_threshold, arc_threshold
        self.max_span_width = max_span_width
        self._kinds = _kinds_in_corpora(vocab) if part_kinds is None else sorted(part_kinds)
        self._included: Included | None = None
        self._choices: Choices = {}
        self._model_trains = False
        self.encoder: nn.Module | None = None
        self.spans: FrameScorer | None = None
        self.arcs: ArcScorer | None = None
        if archive is not None:
            self._take_frozen(archive, vocab.folder)
            return
        if "arguments" in self._kinds:
            self.spans = FrameScorer(input_dim, hidden_dim, hidden_dim, (1, 1, 1), interactions)
        if "arcs" in self._kinds:
            self.arcs = ArcScorer(input_dim, hidden_dim, np.zeros(1, bool), interactions)

    def _take_frozen(self, archive: str, folder: Path | None) -> None:
        if folder and (folder / _NAME).exists():
            self._included = Included.from_files(folder / _NAME)
        else:
            self._included = Included.from_archive(archive)
        source = self._included.model
        if not isinstance(trained := getattr(source, "pruner", None), PosteriorPruner):
            raise InputError("this archive has no pruner; train paper/pruners.jsonnet", archive)
        self.encoder = trained.encoder or source.encoder
        self.spans = trained.spans if "arguments" in self._kinds else None
        self.arcs = trained.arcs if "arcs" in self._kinds else None
        self.requires_grad_(False).eval()

    @property
    def _is_frozen(self) -> bool:
        return self.encoder is not None

    @overrides
    def add_to_vocabulary(self, vocab: JointVocabulary) -> JointVocabulary:
        return vocab.with_labels(_NAME, self._kinds)

    @overrides
    def save_files(self, folder: Path) -> None:
        if self._included:
            self._included.save_files(folder / _NAME)

    @overrides(check_signature=False)
    def train(self, mode: bool = True) -> Self:
        self._model_trains = mode
        return super().train(mode and not self._is_frozen)

    @overrides
    def forward(self, tokens: Tensor, sentences: Sequence[PlacedSentence]) -> Pruning:
        if (encoder := self.encoder) is None:
            return _PosteriorPruning(self, tokens)

        def prune(*unplaced: Sentence) -> Pruning:
            return _PosteriorPruning(self, encoder(unplaced))

        if self._model_trains:
            return RememberedPruning(prune, sentences, self._choices)
        return prune(*(sentence for sentence, _ in sentences))

    @overrides
    def losses(
        self, batch: EncodedBatch, gold: Sequence[Sequence[Structure]]
    ) -> Iterator[LossValue]:
        if self._is_frozen:
            return
        examples = [
            (placed, structure)
            for placed, structures in zip(batch.placed, gold, strict=True)
            for structure in structures
        ]
        if self.spans is not None:
            frames = [(placed, frame) for placed, frame in examples if isinstance(frame, Frame)]
            targets = [placed.target(frame) for placed, frame in frames]
            next_frames = (frame for _, frame in frames)
            for spans in _span_scores(self.spans, batch.tokens, targets, self.max_span_width):
                parses = [_unlabelled_arguments(next(next_frames), p.spans) for p in spans.parts]
                yield _LIKELIHOOD.frames(spans, parses, None)
        if self.arcs is not None:
            graphs = [(placed, graph) for placed, graph in examples if isinstance(graph, Graph)]
            solutions = (_unlabelled_arcs(graph, len(placed.sentence)) for placed, graph in graphs)
            for arcs in _arc_scores(self.arcs, batch.tokens, [placed for placed, _ in graphs]):
                yield _LIKELIHOOD.arcs(arcs, [next(solutions) for _ in arcs.parts], None)


class _PosteriorPruning(Pruning):
    """It remembers its choices, since the loss, the parse and the metrics all ask for them."""

    def __init__(self, pruner: PosteriorPruner, tokens: Tensor) -> None:
        self._pruner, self._tokens = pruner, tokens
        self._spans: dict[Target, Flags] = {}
        self._arcs_by_start: dict[int, Flags] = {}

    @torch.no_grad()
    def arguments(self, targets: Sequence[Target], max_width: int) -> Sequence[Flags | None]:
        if self._pruner.spans is None:
            return super().arguments(targets, max_width)
        new = [target for target in dict.fromkeys(targets) if target not in self._spans]
        kept = (
            posteriors.argument_scores[:, 0] >= self._pruner.span_threshold / posteriors.length**2
            for scores in _span_scores(self._pruner.spans, self._tokens, new, max_width)
            for _, posteriors in frame_marginals(scores.parts)
        )
        self._spans.update(zip(new, kept, strict=True))
        return [self._spans[target] for target in targets]

    @torch.no_grad()
    def arcs(self, sentences: Sequence[PlacedSentence]) -> Sequence[Flags | None]:
        if self._pruner.arcs is None:
            return super().arcs(sentences)
        known = self._arcs_by_start
        new = {placed.start: placed for placed in sentences if placed.start not in known}
        kept = (
            arc_marginals(parts).parts.arc_scores >= self._pruner.arc_threshold
            for scores in _arc_scores(self._pruner.arcs, self._tokens, list(new.values()))
            for parts in scores.parts
        )
        known.update(zip(new, kept, strict=True))
        return [known[placed.start] for placed in sentences]
