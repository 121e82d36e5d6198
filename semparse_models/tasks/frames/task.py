"""FrameNet frames and arguments, with the target's DM arcs latent if cross-task parts are on."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor

from semparse_models.compat.workers import gathered
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.losses.loss import LossValue
from semparse_models.metrics.calibration import correctness
from semparse_models.metrics.end_to_end import EndToEndMetric, is_scored
from semparse_models.metrics.tally import merged
from semparse_models.modules.batch import EncodedBatch, PlacedSentence, chunks
from semparse_models.modules.calibrator import Calibrator, calibration_features
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.modules.frame_scores import Candidates, FrameScores, with_gold_spans
from semparse_models.modules.frames import FrameScorer
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.parts import Doubles, FrameParts, FrameSolution
from semparse_models.tasks.frames.choice import TargetChoice
from semparse_models.tasks.frames.cross_task import CrossTaskParts
from semparse_models.tasks.frames.descriptions import start_from_descriptions
from semparse_models.tasks.frames.extension import TABLES
from semparse_models.tasks.frames.gates import Gates
from semparse_models.tasks.frames.inventory import FrameInventory, Sense
from semparse_models.tasks.frames.joint_scores import CrossScorer, JointScores
from semparse_models.tasks.frames.metrics import GoldTargetMetric
from semparse_models.tasks.frames.ontology import observed_ontology
from semparse_models.tasks.frames.prototypes import Prototypes
from semparse_models.tasks.frames.target_finder import TargetFinder
from semparse_models.tasks.task import Metric, Parses, Task, TaskContext
from semparse_models.text.lexicon import name_unit

#: How many frames are tried for a target that the lexicon lacks.
_SHORTLIST = 5


class Problem(NamedTuple):
    """One target, with the senses that it may have and the parts that may be chosen for it."""

    sentence: Sentence
    frame: Frame
    senses: list[Sense]
    candidates: Candidates


def _count_parts(problem: Problem) -> int:
    return len(problem.candidates.spans) + len(problem.sentence)


def _with_confidences(frame: Frame, given: Frame, confidences: Doubles) -> Frame:
    """A frame that the input named is certain. That of a found target is no surer than it."""
    confidences[0] *= given.confidence or 1
    confidence, *of_arguments = confidences.round(4).tolist()
    return replace(
        frame,
        confidence=1.0 if given.name else confidence,
        argument_confidences=tuple(of_arguments) or None,
    )


@Task.register("frames")
class FrameTask(Task):
    """An argument has at most `max_span_width` tokens.

    `interactions` lets a span's two ends see the target's vector. Without `targets`, every match
    with the lexicon is a target. In parsing, `bias` is added to every argument's score, which
    trades precision for recall. With a `description_weight`, frames start that far apart by what
    their definitions say. `annotated_frames` are the only ones that the corpus marks, if it does
    not mark all, and `added_senses` are the frames that known words have gained, for which
    there are `Gates`. Fine-tuning sets those two. With `prototypes`, a target's chance depends on
    how like its frames' examples it is. `CrossTaskParts` explains the settings that start with
    `cross`.
    """

    standard_name = "frames"
    part_kind = "arguments"
    reported = (
        *("precision", "recall", "f1", "accuracy", "ambiguous_accuracy"),
        *("calibration_error", "argument_calibration_error"),
    )

    def __init__(
        self,
        context: TaskContext,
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
        annotated_frames: list[str] | None = None,
        added_senses: dict[str, list[str]] | None = None,
        prototypes: Lazy[Prototypes] | None = None,
    ) -> None:
        if context.name != self.standard_name:
            raise ConfigurationError(
                f"a model has one ontology, so its task of type frames is named frames, "
                f"and not {context.name}"
            )
        super().__init__(context)
        vocab, input_dim = context.vocab, context.input_dim
        ontology = observed_ontology(vocab.ontology, vocab.training_sentences, vocab.language)
        if not ontology.roles:
            raise ConfigurationError(
                "the model has the task frames, and no training corpus has one"
            )
        if max_span_width < 1:
            raise ConfigurationError(f"max_span_width must be 1 or more, not {max_span_width}")
        if not (cross_penalty >= 0 and cross_threshold >= 0):
            raise ConfigurationError("cross_penalty and cross_threshold cannot be negative")
        if prototypes and not targets:
            raise ConfigurationError("prototypes judge the targets that are found; add `targets`")
        self.max_span_width, self._bias = max_span_width, bias
        self._decoder, self._description_weight = context.decoder, description_weight
        self._annotated_frames = set(annotated_frames) if annotated_frames else None
        self._end_to_end: EndToEndMetric | None = None
        self.cross_task: CrossTaskParts | None = None
        if cross_task:
            graphs = context.other_task("dm")
            self.cross_task = CrossTaskParts.over(graphs, cross_penalty, cross_threshold)

        self.inventory = FrameInventory(
            ontology, self._decoder.constraints, vocab.language, added_senses
        )
        self.calibrator = Calibrator()
        self.scorer = FrameScorer(input_dim, hidden_dim, rank, self.inventory.sizes, interactions)
        if self.cross_task:
            self.cross_scorer = CrossScorer(self.cross_task.graphs.scorer.arc.in_features, rank)
        self.targets = targets and targets.construct(inventory=self.inventory, input_dim=input_dim)
        self.gates = Gates(added_senses, vocab.language, input_dim) if added_senses else None
        self.prototypes = prototypes and prototypes.construct(
            inventory=self.inventory, input_dim=input_dim
        )
        self._choice = TargetChoice(self.inventory, self.targets, self.gates, self.prototypes)

    @overrides
    def annotates(self, sentence: Sentence) -> bool:
        return is_scored(sentence) and all(frame.name for frame in sentence.frames or ())

    @overrides
    def learn_labels(self, sentences: Sequence[Sentence]) -> dict[str, list[str]]:
        """The literature's ambiguous units are those of the release, whatever annotations add."""
        return {"ambiguous_units": sorted(self.vocab.ontology.ambiguous_units())}

    @overrides
    def add_to_vocabulary(self, vocab: JointVocabulary) -> JointVocabulary:
        return replace(super().add_to_vocabulary(vocab), ontology=self.inventory.ontology)

    @overrides
    def initialize(self, encoder: SentenceEncoder) -> None:
        if self._description_weight:
            start_from_descriptions(self.scorer, self.inventory, encoder, self._description_weight)

    @overrides
    def finalize(self, encoder: SentenceEncoder, sentences: Iterable[Sentence]) -> None:
        # Fine-tuning keeps the base's prototypes, since its corpus has only a few of the frames.
        if self.prototypes and not self._annotated_frames:
            self.prototypes.fit(encoder, sentences)

    @overrides
    def row_labels(self) -> Mapping[str, Sequence[str]]:
        labels = self.inventory.row_labels()
        gated = self.gates.frames if self.gates else []
        of_gates = dict.fromkeys(["gates.weights", "gates.bias"], gated)
        senses = self.prototypes.sense_labels() if self.prototypes else []
        of_senses = {"prototypes.usual_similarities": senses}
        return {table: labels[kind] for table, kind in TABLES.items()} | of_gates | of_senses

    @overrides
    def definitions(self) -> Mapping[str, str]:
        return self.inventory.ontology.definitions

    @overrides
    def gold_structures(self, sentence: Sentence) -> Sequence[Frame]:
        return sentence.frames or ()

    @overrides
    def score_layout(self) -> dict[str, Any]:
        return {
            "frames, roles or lexical units": self.inventory.numbering(),
            "cross_task or max_span_width": (bool(self.cross_task), self.max_span_width),
            "language or target identification": (self.vocab.language, self.targets is None),
            "added frames": self.gates and self.gates.frames,
            "prototypes of frames": self.prototypes is not None,
        }

    # Scoring

    def _problems(
        self, batch: EncodedBatch, targets: Sequence[tuple[PlacedSentence, Frame, list[Sense]]]
    ) -> list[Problem]:
        """What survives pruning, and any gold arguments that the frames come with."""
        places = [placed.target(frame) for placed, frame, _ in targets]
        kept_spans = batch.pruning.arguments(places, self.max_span_width)
        kept_arcs = batch.pruning.arcs([placed for placed, _, _ in targets if self.cross_task])
        problems = []
        for index, ((sentence, _), frame, senses) in enumerate(targets):
            spans = with_gold_spans(len(sentence), self.max_span_width, kept_spans[index], frame)
            candidates = self.inventory.candidates(places[index], senses, spans)
            if self.cross_task and (arcs := kept_arcs[index]) is not None:
                candidates = candidates._replace(arcs=arcs[frame.target[0]])
            problems.append(Problem(sentence, frame, senses, candidates))
        return problems

    def _scores(self, tokens: Tensor, problems: Sequence[Problem], dense: bool) -> FrameScores:
        candidates = [problem.candidates for problem in problems]
        if not self.cross_task:
            return FrameScores(self.scorer, tokens, candidates, dense)
        scorers = self.scorer, self.cross_task.graphs.scorer, self.cross_scorer
        return JointScores(*scorers, tokens, candidates, dense, self.cross_task.threshold)

    def _score_parts(self, batch: EncodedBatch, problems: Sequence[Problem]) -> list[FrameParts]:
        scores = self._scores(batch.tokens, problems, dense=False)
        if self.cross_task:
            self.cross_task.count(scores)
        return scores.parts

    def _score_all_frames(
        self, batch: EncodedBatch, placed: PlacedSentence, frame: Frame
    ) -> Tensor:
        """(frames,), for a target whose lexical unit is unknown."""
        tokens = batch.tokens[placed.start : placed.start + len(placed.sentence)]
        target = placed.target(frame)._replace(start=0)
        return self.scorer.all_frame_scores(self.scorer.target_factors(tokens, [target]))[0]

    # Learning

    @overrides
    def losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        if self.targets:
            yield LossValue(self.targets.loss(batch, self._annotated_frames))
        if self.gates and self.gates.weights.requires_grad:
            yield LossValue(self.gates.loss(batch, self._annotated_frames or ()))
        targets = [
            (placed, frame, self.inventory.senses_with_gold(placed.sentence, frame))
            for placed in batch.placed
            for frame in placed.sentence.frames or ()
            if frame.name in self.inventory.frame_ids
        ]
        penalty = self.cross_task.penalty if self.cross_task else 0
        for chunk in chunks(self._problems(batch, targets), _count_parts):
            scores = self._scores(batch.tokens, chunk, dense=self.loss.dense or penalty > 0)
            gold = [self.inventory.solution(problem.frame, problem.candidates) for problem in chunk]
            yield self.loss.frames(scores, gold, self._decoder)
            if penalty and isinstance(scores, JointScores):
                yield LossValue(penalty * scores.cross_norm())
            if self.cross_task and self.training:
                self.cross_task.count(scores)

    @overrides
    def calibrate(self, batches: Iterable[tuple[Sequence[Sentence], EncodedBatch]]) -> None:
        if not self.scorer.span.weight.requires_grad:
            return  # Only added frames have learned, and the old ones' confidences must not move.
        examples: list[tuple[Doubles, list[bool]]] = []
        for gold, batch in batches:
            gold_frames = (frame for sentence in gold for frame in sentence.frames or ())
            for problems, parts in self.scored_problems(batch):
                solutions = self._decoder.frames(parts)
                found = map(self._frame, problems, solutions)
                right = [correctness(next(gold_frames), frame) for frame in found]
                examples += zip(calibration_features(parts, solutions), right, strict=True)
        self.calibrator.fit(list(chain(*gathered(examples))))

    # Parsing

    def may_evoke(self, sentence: Sentence, frames: Collection[str]) -> bool:
        """Whether parsing could find one of the frames. It needs no encoder."""
        return self._choice.may_evoke(sentence, frames)

    def _candidate_senses(
        self, batch: EncodedBatch, placed: PlacedSentence, frame: Frame
    ) -> list[Sense]:
        if senses := self._choice.senses(batch, placed, frame):
            return senses
        scores = batch.scores(self._score_all_frames, placed, frame)
        shortlist = scores.argsort(descending=True)[:_SHORTLIST].tolist()
        return [Sense(None, self.inventory.frames[index]) for index in shortlist]

    def scored_problems(
        self, batch: EncodedBatch
    ) -> Iterator[tuple[list[Problem], list[FrameParts]]]:
        """The sentences' targets, a few at a time, with the scores that `parse` decodes."""
        targets = [
            (placed, frame, self._candidate_senses(batch, placed, frame))
            for placed in batch.placed
            for frame in placed.sentence.frames or ()
        ]
        for problems in chunks(self._problems(batch, targets), _count_parts):
            biased = [
                replace(parts, argument_scores=parts.argument_scores + self._bias)
                for parts in batch.scores(self._score_parts, problems)
            ]
            yield problems, biased

    def _frame(self, problem: Problem, solution: FrameSolution) -> Frame:
        target, sense = problem.frame.target, problem.senses[solution.frame]
        unit = problem.frame.lexical_unit or sense.unit
        return Frame(
            target,
            sense.frame,
            unit or name_unit(problem.sentence, target, self.vocab.language),
            self.inventory.arguments(solution, problem.candidates),
            self.cross_task.latent_arcs(target[0], solution) if self.cross_task else None,
        )

    @overrides
    def parse(self, batch: EncodedBatch) -> Parses:
        """Parses a sentence's targets, or those that it finds. Any frame given is kept."""
        batch = self._choice.with_targets(batch, batch.wanted_labels.get(self.name))
        frames, exact = [], []
        for problems, parts in self.scored_problems(batch):
            solutions = self._decoder.frames(parts)
            rated = zip(problems, solutions, self.calibrator(parts, solutions), strict=True)
            for problem, solution, confidences in rated:
                frame = self._frame(problem, solution)
                frames.append(_with_confidences(frame, problem.frame, confidences))
                exact.append(solution.exact)
        in_order = iter(frames)
        parsed = [
            replace(sentence, frames=tuple(next(in_order) for _ in sentence.frames or ()))
            for sentence in batch.sentences
        ]
        return Parses(parsed, exact)

    # Evaluation

    @overrides
    def new_metric(self) -> Metric:
        ontology = self.inventory.ontology
        ambiguous_units = set(self.labels["ambiguous_units"]) or ontology.ambiguous_units()
        return GoldTargetMetric(ontology, ambiguous_units)

    @overrides
    def update_metrics(self, gold: Sequence[Sentence], parsed: EncodedBatch) -> None:
        """`parsed` was given the gold targets. The parse from predicted targets is scored too."""
        super().update_metrics(gold, parsed)
        annotated = self._annotated_frames
        if not (self.targets or annotated):
            return
        self._end_to_end = self._end_to_end or EndToEndMetric(self.inventory.ontology)
        batch = parsed.with_sentences(
            [replace(sentence, frames=None) for sentence in parsed.sentences]
        )
        if annotated:
            batch = replace(batch, wanted_labels={self.name: annotated})
        for expected, found in zip(gold, self.parse(batch).sentences, strict=True):
            frames = (
                frame for frame in found.frames or () if not annotated or frame.name in annotated
            )
            self._end_to_end.add(expected, replace(found, frames=tuple(frames)))

    @overrides
    def get_metrics(self, reset: bool) -> dict[str, float]:
        metrics = super().get_metrics(reset)
        if reset:
            end_to_end, self._end_to_end = merged(gathered(self._end_to_end)), None
            metrics |= end_to_end.results() if end_to_end else {}
            metrics |= self.cross_task.take_metrics() if self.cross_task else {}
        return metrics
