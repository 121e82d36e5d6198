"""FrameNet frames and arguments, with the target's DM arcs latent if cross-task parts are on."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from allennlp.common import FromParams, Lazy
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor

from semparse_models.compat.processes import gathered
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.decoders.decoder import Decoder
from semparse_models.losses.loss import Loss, LossValue
from semparse_models.metrics import frames as metric
from semparse_models.metrics.calibration import calibration_error, rightness
from semparse_models.metrics.end_to_end import EndToEndMetric, is_scored
from semparse_models.metrics.tally import merged
from semparse_models.modules.batch import Encoded, Placed, chunks
from semparse_models.modules.calibrator import Calibrator
from semparse_models.modules.frame_scores import Candidates, FrameScores
from semparse_models.modules.frames import CrossScorer, FrameScorer
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.parts import Doubles, FrameParts, FrameSolution, all_spans, averaged
from semparse_models.tasks.frames.inventory import FrameInventory, Sense
from semparse_models.tasks.frames.joint_scores import JointScores
from semparse_models.tasks.frames.target_finder import TargetFinder
from semparse_models.tasks.graphs.task import GraphTask
from semparse_models.tasks.task import Scorer, Task
from semparse_models.text.lexicon import name_unit

#: How many frames are tried for a target that the lexicon lacks.
_SHORTLIST = 5


class _Problem(NamedTuple):
    sentence: Sentence
    frame: Frame
    senses: list[Sense]
    candidates: Candidates


def _size(problem: _Problem) -> int:
    return len(problem.candidates.spans) + len(problem.sentence)


class FrameTask(Task, FromParams):
    """The config's `model.frames`.

    An argument has at most `max_span_width` tokens. `cross_task` adds the cross-task parts, which
    need the task `dm`. `interactions` lets a span's two ends see the target's vector.
    `cross_penalty` is the λ of equation 14, and decoders get no cross-task part that scores within
    `cross_threshold` of zero. Without `targets`, every match with the lexicon is a target.
    In parsing, `bias` is added to every argument's score, which trades precision for recall.
    With a `description_weight`, frames start that far apart by what their definitions say.
    """

    def __init__(
        self,
        vocab: JointVocabulary,
        input_dim: int,
        decoder: Decoder,
        loss: Loss,
        graphs: GraphTask | None = None,
        hidden_dim: int = 100,
        rank: int = 100,
        max_span_width: int = 20,
        cross_task: bool = False,
        interactions: bool = False,
        cross_penalty: float = 0.0,
        cross_threshold: float = 0.0,
        targets: Lazy[TargetFinder] | None = None,
        bias: float = 0.0,
        description_weight: float = 0.0,
    ) -> None:
        super().__init__()
        if not vocab.ontology.roles:
            raise ConfigurationError(
                "the model has the task frames, and no training corpus has one"
            )
        if cross_task and graphs is None:
            raise ConfigurationError("model.frames.cross_task needs the task model.dm")
        if max_span_width < 1:
            raise ConfigurationError(f"max_span_width must be 1 or more, not {max_span_width}")
        if not (cross_penalty >= 0 and cross_threshold >= 0):
            raise ConfigurationError("cross_penalty and cross_threshold cannot be negative")
        self.inventory = FrameInventory(vocab.ontology, decoder.constraints, vocab.language)
        self.calibrator = Calibrator()
        self.has_cross_task, self._bias = cross_task, bias
        self.description_weight = description_weight
        self._cross_penalty, self._cross_threshold = cross_penalty, cross_threshold
        self._cross_counts = np.zeros(2, np.int64)
        self._confidences: list[list[tuple[float, bool]]] = []  # A frame, then its arguments.
        self._ambiguous_units = set(vocab.labels["ambiguous_units"])
        self._decoder, self._loss, self.max_span_width = decoder, loss, max_span_width
        self.scorer = FrameScorer(input_dim, hidden_dim, rank, self.inventory.sizes, interactions)
        # In a list, so that torch does not take the other task's parameters for ours too.
        self._latent = [graphs] if cross_task and graphs else []
        for task in self._latent:
            self.cross_scorer = CrossScorer(task.scorer.arc.in_features, rank)
        self.targets = targets and targets.construct(inventory=self.inventory, input_dim=input_dim)
        #: The frames that the annotators looked for, if not all.
        self.sought: Collection[str] | None = None
        self._unaided: EndToEndMetric | None = None

    @overrides
    def annotates(self, sentence: Sentence) -> bool:
        return is_scored(sentence) and all(frame.name for frame in sentence.frames or ())

    @overrides
    def official_scorer(self) -> Scorer:
        return metric.FrameScorer(self.inventory.ontology, self._ambiguous_units)

    def _problems(
        self, batch: Encoded, targets: Sequence[tuple[Placed, Frame, list[Sense]]]
    ) -> list[_Problem]:
        """What survives pruning, and any gold arguments that the frames come with."""
        places = [placed.target(frame) for placed, frame, _ in targets]
        kept_spans = batch.kept_spans(places, self.max_span_width)
        kept_arcs = batch.kept_arcs([own[0] for own in targets]) if self._latent else None
        problems = []
        for index, ((sentence, _), frame, senses) in enumerate(targets):
            spans, kept = all_spans(len(sentence), self.max_span_width), kept_spans[index]
            if kept is not None:
                for _, start, end in frame.arguments:
                    kept = kept | ((spans[:, 0] == start) & (spans[:, 1] == end))
                spans = spans[kept]
            candidates = self.inventory.candidates(places[index], senses, spans)
            if kept_arcs and (arcs := kept_arcs[index]) is not None:
                candidates = candidates._replace(arcs=arcs[frame.target[0]])
            problems.append(_Problem(sentence, frame, senses, candidates))
        return problems

    def _scores(self, tokens: Tensor, problems: Sequence[_Problem], dense: bool) -> FrameScores:
        candidates = [problem.candidates for problem in problems]
        if not self._latent:
            return FrameScores(self.scorer, tokens, candidates, dense)
        scorers = self.scorer, self._latent[0].scorer, self.cross_scorer
        return JointScores(*scorers, tokens, candidates, dense, self._cross_threshold)

    def _count_cross_parts(self, scores: FrameScores) -> None:
        if isinstance(scores, JointScores):
            self._cross_counts += scores.cross_counts

    @overrides
    def losses(self, batch: Encoded) -> Iterator[LossValue]:
        if self.targets:
            yield LossValue(self.targets.loss(batch, self.sought))
        targets = []
        for placed in batch.sentences:
            for frame in placed.sentence.frames or ():
                if frame.name is not None and frame.name in self.inventory.ontology.roles:
                    senses = self.inventory.senses(placed.sentence, frame)
                    if all(sense.frame != frame.name for sense in senses):
                        senses.append(Sense(frame.lexical_unit, frame.name))
                    targets.append((placed, frame, senses))
        for chunk in chunks(self._problems(batch, targets), _size):
            scores = self._scores(batch.tokens, chunk, self._loss.dense or self._cross_penalty > 0)
            gold = [self.inventory.solution(problem.frame, problem.candidates) for problem in chunk]
            yield self._loss.frames(scores, gold, self._decoder)
            if self._cross_penalty and isinstance(scores, JointScores):
                yield LossValue(self._cross_penalty * scores.cross_norm())
            if self.training:
                self._count_cross_parts(scores)

    def _senses(self, batch: Encoded, placed: Placed, frame: Frame) -> list[Sense]:
        senses = self.inventory.senses(placed.sentence, frame)
        if frame.name is not None:
            fitting = [sense for sense in senses if sense.frame == frame.name]
            return fitting or [Sense(frame.lexical_unit, frame.name)]
        if senses:
            return senses
        own = slice(placed.start, placed.start + len(placed.sentence))
        target = placed.target(frame)._replace(start=0)
        views = [
            task.scorer.all_frame_scores(task.scorer.target_factors(tokens[own], [target]))
            for task, tokens in batch.views(self)
        ]
        best = torch.cat(views).mean(dim=0).argsort(descending=True)[:_SHORTLIST]
        return [Sense(None, self.inventory.frames[index]) for index in best.tolist()]

    def _frame(self, problem: _Problem, solution: FrameSolution, confidences: Doubles) -> Frame:
        target, sense = problem.frame.target, problem.senses[solution.frame]
        confidences[0] *= problem.frame.confidence or 1  # That of a target that was found.
        confidence, *of_arguments = confidences.round(4).tolist()
        language = self.inventory.lexicon.language
        return Frame(
            target,
            sense.frame,
            problem.frame.lexical_unit
            or sense.unit
            or name_unit(problem.sentence, target, language),
            self.inventory.arguments(solution, problem.candidates),
            tuple(self._latent[0].arcs_from(target[0], solution.labels)) if self._latent else None,
            1.0 if problem.frame.name else confidence,
            tuple(of_arguments) or None,
        )

    def may_evoke(self, sentence: Sentence, frames: Collection[str]) -> bool:
        """Whether parsing could find one of the frames. It needs no encoder."""
        if sentence.frames is not None:
            return bool(sentence.frames)
        matches = self.inventory.lexicon.matches(sentence.words, self.targets is not None)
        evoked = self.inventory.ontology.evoked
        return any(f in frames for units in matches.values() for own in units for f in evoked[own])

    def _with_targets(self, batch: Encoded) -> Encoded:
        """Sentences that have targets keep them."""
        unknown = batch.where(lambda sentence: sentence.frames is None)
        if self.targets:
            found = iter(self.targets(unknown))
        else:
            found = (map(Frame, self.inventory.lexicon.targets(s)) for s, _ in unknown.sentences)

        def is_wanted(sentence: Sentence, frame: Frame) -> bool:
            return batch.frames is None or any(
                sense.frame in batch.frames for sense in self.inventory.senses(sentence, frame)
            )

        return batch.holding(
            [
                replace(s, frames=tuple(own for own in next(found) if is_wanted(s, own)))
                if s.frames is None
                else s
                for s, _ in batch.sentences
            ]
        )

    def problems(self, batch: Encoded) -> Iterator[tuple[list[_Problem], Sequence[FrameParts]]]:
        """The targets that `parse` decodes, a few at a time, with their scores."""
        targets = [
            (placed, frame, self._senses(batch, placed, frame))
            for placed in self._with_targets(batch).sentences
            for frame in placed.sentence.frames or ()
        ]
        for chunk in chunks(self._problems(batch, targets), _size):
            views = [task._scores(tokens, chunk, dense=False) for task, tokens in batch.views(self)]
            for scores in views:
                self._count_cross_parts(scores)
            parts = averaged([scores.parts for scores in views])
            yield chunk, [replace(p, argument_scores=p.argument_scores + self._bias) for p in parts]

    @overrides
    def parse(self, batch: Encoded) -> tuple[list[Sentence], list[bool]]:
        """Parses a sentence's targets, or those that it finds. Any frame given is kept."""
        batch, frames, exact = self._with_targets(batch), [], []
        for chunk, parts in self.problems(batch):
            solutions = self._decoder.frames(parts)
            frames += list(map(self._frame, chunk, solutions, self.calibrator(parts, solutions)))
            exact += [solution.exact for solution in solutions]
        answers = iter(frames)
        parsed = [
            replace(s, frames=tuple(next(answers) for _ in s.frames or ()))
            for s, _ in batch.sentences
        ]
        return parsed, exact

    @overrides
    def review(self, gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> None:
        super().review(gold, parsed)
        labels: list[list[bool] | None] = []
        for expected, found in zip(gold, parsed, strict=True):
            if not self.annotates(expected):
                labels += [None] * len(found.frames or ())
                continue
            for wanted, frame in zip(expected.frames or (), found.frames or (), strict=True):
                labels.append(right := rightness(wanted, frame))
                confidences: Any = frame.confidence, *(frame.argument_confidences or ())
                self._confidences.append(list(zip(confidences, right, strict=True)))
        self.calibrator.label(labels)

    @overrides
    def review_unaided(self, gold: Sequence[Sentence], parsed: Encoded) -> None:
        if self.targets or self.sought:
            self._unaided = self._unaided or EndToEndMetric(self.inventory.ontology)
            blank = [replace(sentence, frames=None) for sentence, _ in parsed.sentences]
            found, _ = self.parse(parsed.holding(blank)._replace(frames=self.sought))
            for expected, own in zip(gold, found, strict=True):
                frames = (f for f in own.frames or () if not self.sought or f.name in self.sought)
                self._unaided.add(expected, replace(own, frames=tuple(frames)))

    @overrides
    def figures(self, reset: bool) -> dict[str, float]:
        figures = super().figures(reset)
        if reset:
            unaided, self._unaided = merged(gathered(self._unaided)), None
            figures |= unaided.results() if unaided else {}
            rated = list(chain(*gathered(self._confidences)))
            for name, first in ("calibration_error", 0), ("argument_calibration_error", 1):
                if pairs := [pair for own in rated for pair in own[first:]]:
                    figures[name] = calibration_error(*zip(*pairs, strict=True))
            if (cross_counts := np.sum(gathered(self._cross_counts), axis=0)).any():
                figures["cross_kept_share"] = float(np.divide(*cross_counts))
            self._confidences, self._cross_counts = [], np.zeros(2, np.int64)
            self.calibrator.fit()
        return figures
