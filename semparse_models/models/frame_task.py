"""FrameNet frames and arguments, with the target's DM arcs latent if cross-task parts are on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor

from semparse_models.decoders.decoder import Decoder
from semparse_models.losses.loss import Loss, LossValue
from semparse_models.metrics import frames as metric
from semparse_models.models.batch import Encoded, Placed, chunks
from semparse_models.models.frame_inventory import FrameInventory, Sense
from semparse_models.models.graph_task import GraphTask
from semparse_models.models.task import Scorer, Task
from semparse_models.models.vocabulary import JointVocabulary
from semparse_models.modules.frame_scores import Candidates, FrameScores, JointScores
from semparse_models.modules.frames import CrossScorer, FrameScorer, Target
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.parts import FrameSolution, all_spans
from semparse_models.text.lexicon import name_unit

#: How many frames are tried for a target that the lexicon lacks.
_SHORTLIST = 5


class _Problem(NamedTuple):
    sentence: Sentence
    frame: Frame
    senses: list[Sense]
    candidates: Candidates


def _target(placed: Placed, frame: Frame) -> Target:
    return Target(placed.start, len(placed.sentence), frame.target[0], frame.target[-1])


class FrameTask(Task, FromParams):
    """The config's `model.frames`.

    An argument has at most `max_span_width` tokens. `cross_task` adds the cross-task parts, which
    need the task `dm`. `interactions` lets a span's two ends see the target's vector.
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
        self._inventory = FrameInventory(vocab.ontology)
        self._ambiguous_units = set(vocab.labels["ambiguous_units"])
        self._decoder, self._loss, self._max_span_width = decoder, loss, max_span_width
        self.scorer = FrameScorer(input_dim, hidden_dim, rank, self._inventory.sizes, interactions)
        # In a list, so that torch does not take the other task's parameters for ours too.
        self._latent = [graphs] if cross_task and graphs else []
        for task in self._latent:
            self.cross_scorer = CrossScorer(task.scorer.arc.in_features, rank)

    @overrides
    def annotates(self, sentence: Sentence) -> bool:
        return bool(sentence.frames) and all(frame.name for frame in sentence.frames or ())

    @overrides
    def official_scorer(self) -> Scorer:
        return metric.FrameScorer(self._inventory.ontology, self._ambiguous_units)

    def _problem(self, placed: Placed, frame: Frame, senses: list[Sense]) -> _Problem:
        spans = all_spans(len(placed.sentence), self._max_span_width)
        candidates = self._inventory.candidates(_target(placed, frame), senses, spans)
        return _Problem(placed.sentence, frame, senses, candidates)

    def _scored(
        self, tokens: Tensor, problems: Sequence[_Problem], dense: bool
    ) -> Iterator[tuple[list[_Problem], FrameScores]]:
        for chunk in chunks(problems, lambda problem: len(problem.candidates.spans)):
            candidates = [problem.candidates for problem in chunk]
            if self._latent:
                scorers = self.scorer, self._latent[0].scorer, self.cross_scorer
                yield chunk, JointScores(*scorers, tokens, candidates, dense)
            else:
                yield chunk, FrameScores(self.scorer, tokens, candidates, dense)

    @overrides
    def losses(self, batch: Encoded) -> Iterator[LossValue]:
        problems = []
        for placed in batch.sentences:
            for frame in placed.sentence.frames or ():
                if frame.name is not None and frame.name in self._inventory.ontology.roles:
                    senses = self._inventory.senses(placed.sentence, frame)
                    if all(sense.frame != frame.name for sense in senses):
                        senses.append(Sense(frame.lexical_unit, frame.name))
                    problems.append(self._problem(placed, frame, senses))
        for chunk, scores in self._scored(batch.tokens, problems, self._loss.dense):
            gold = [
                self._inventory.solution(problem.frame, problem.candidates) for problem in chunk
            ]
            yield self._loss.frames(scores, gold, self._decoder)

    def _senses(self, tokens: Tensor, placed: Placed, frame: Frame) -> list[Sense]:
        senses = self._inventory.senses(placed.sentence, frame)
        if frame.name is not None:
            fitting = [sense for sense in senses if sense.frame == frame.name]
            return fitting or [Sense(frame.lexical_unit, frame.name)]
        if senses:
            return senses
        own = tokens[placed.start : placed.start + len(placed.sentence)]
        factors = self.scorer.target_factors(own, [_target(placed, frame)._replace(start=0)])
        best = self.scorer.all_frame_scores(factors)[0].argsort(descending=True)[:_SHORTLIST]
        return [Sense(None, self._inventory.frames[index]) for index in best.tolist()]

    def _frame(self, problem: _Problem, solution: FrameSolution) -> Frame:
        target, sense = problem.frame.target, problem.senses[solution.frame]
        return Frame(
            target,
            sense.frame,
            problem.frame.lexical_unit or sense.unit or name_unit(problem.sentence, target),
            self._inventory.arguments(solution, problem.candidates),
            tuple(self._latent[0].arcs_from(target[0], solution.labels)) if self._latent else None,
        )

    def _targets(self, sentence: Sentence) -> Sequence[Frame]:
        if sentence.frames is not None:
            return sentence.frames
        return [Frame(target) for target in self._inventory.lexicon.targets(sentence)]

    @overrides
    def parse(self, batch: Encoded) -> tuple[list[Sentence], list[bool]]:
        """Parses a sentence's targets, keeping any frame given, or else every lexicon match."""
        targets = [self._targets(placed.sentence) for placed in batch.sentences]
        problems = [
            self._problem(placed, frame, self._senses(batch.tokens, placed, frame))
            for placed, frames in zip(batch.sentences, targets, strict=True)
            for frame in frames
        ]
        solutions = [
            solution
            for _, scores in self._scored(batch.tokens, problems, dense=False)
            for solution in self._decoder.frames(scores.parts)
        ]
        answers = map(self._frame, problems, solutions)
        parsed = [
            replace(placed.sentence, frames=tuple(next(answers) for _ in frames))
            for placed, frames in zip(batch.sentences, targets, strict=True)
        ]
        return parsed, [solution.exact for solution in solutions]
