"""FrameNet frames and arguments, with the target's DM arcs latent if cross-task parts are on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor

from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.losses.loss import LossValue
from semparse_models.metrics.end_to_end import EndToEndMetric, is_scored
from semparse_models.metrics.frames import FrameMetric
from semparse_models.modules.batch import EncodedBatch, PlacedSentence, chunks
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.needs import every_token
from semparse_models.structures.parts import FrameParts, FrameSolution
from semparse_models.tasks.frames.choice import TargetChoice
from semparse_models.tasks.frames.cross_task import CrossTaskParts
from semparse_models.tasks.frames.descriptions import start_from_descriptions
from semparse_models.tasks.frames.extension import TABLES
from semparse_models.tasks.frames.gates import Gates
from semparse_models.tasks.frames.inventory import FrameInventory, Sense
from semparse_models.tasks.frames.joint_scores import CrossScorer, JointScores
from semparse_models.tasks.frames.ontology import observed_ontology
from semparse_models.tasks.frames.prototypes import Prototypes
from semparse_models.tasks.frames.search import FrameSearch
from semparse_models.tasks.frames.target_finder import TargetFinder
from semparse_models.tasks.roles.predicates import Labelling, Predicate
from semparse_models.tasks.roles.scorer import FrameScorer
from semparse_models.tasks.roles.scores import Candidates, FrameScores
from semparse_models.tasks.roles.solutions import arguments_of, gold_solution
from semparse_models.tasks.roles.task import RoleTask
from semparse_models.tasks.task import Metric, Search, Task, TaskContext
from semparse_models.text.lexicon import name_unit
from semparse_models.text.user_lexicon import UserLexicon

#: How many frames are tried for a target that the lexicon lacks.
_SHORTLIST = 5


class Problem(NamedTuple):
    """One target, with the senses that it may have and the parts that may be chosen for it."""

    predicate: Predicate
    senses: list[Sense]
    candidates: Candidates


def _count_parts(problem: Problem) -> int:
    return len(problem.candidates.spans) + problem.candidates.target.length


@Task.register("frames")
class FrameTask(RoleTask):
    """Chooses each target's frame and arguments together.

    # Parameters

    max_span_width : The most tokens in an argument.
    cross_task, cross_penalty, cross_threshold : See `CrossTaskParts`.
    interactions : Whether a span's two ends see the target's vector.
    targets : The target finder. Without one, every match with the lexicon is a target.
    bias : Added to every argument's score in parsing, which trades precision for recall.
    description_weight : How far apart frames start, by what their definitions say.
    annotated_frames : The only frames that the corpus marks. Fine-tuning sets it.
    added_senses : The frames that known words have gained, which get `Gates`. Fine-tuning sets it.
    prototypes : Makes a target's probability depend on how like its frames' examples it is.
    """

    standard_name = "frames"
    roles_depend_on_sense = True
    reported = ("precision", "recall", "f1", "accuracy", "ambiguous_accuracy")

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
        super().__init__(context, max_span_width)
        vocab, input_dim = context.vocab, context.input_dim
        ontology = observed_ontology(vocab.ontology, vocab.training_sentences, vocab.language)
        if not ontology.roles:
            raise ConfigurationError(
                "the model has the task frames, and no training corpus has one"
            )
        if not (cross_penalty >= 0 and cross_threshold >= 0):
            raise ConfigurationError("cross_penalty and cross_threshold cannot be negative")
        if prototypes and not targets:
            raise ConfigurationError("prototypes judge the targets that are found; add `targets`")
        self._bias = bias
        self._decoder, self._description_weight = context.decoder, description_weight
        self.annotated_senses = set(annotated_frames) if annotated_frames else None
        self.cross_task: CrossTaskParts | None = None
        if cross_task:
            graphs = context.other_task("dm")
            self.cross_task = CrossTaskParts.over(graphs, cross_penalty, cross_threshold)

        self.inventory = FrameInventory(
            ontology, self._decoder.constraints, vocab.language, added_senses
        )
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
        if self.prototypes and not self.annotated_senses:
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
        self, batch: EncodedBatch, predicates: Sequence[Predicate], senses: Sequence[list[Sense]]
    ) -> Iterator[list[Problem]]:
        """A few at a time, with the parts that survive pruning and any gold arguments."""
        targets = [predicate.placed.target(predicate.frame) for predicate in predicates]
        spans = self.candidate_spans(batch, predicates, targets)
        kept_arcs = batch.pruning.arcs([each.placed for each in predicates if self.cross_task])
        problems = []
        for index, candidates in enumerate(map(self.inventory.candidates, targets, senses, spans)):
            if self.cross_task and (arcs := kept_arcs[index]) is not None:
                candidates = candidates._replace(arcs=arcs[predicates[index].token])
            problems.append(Problem(predicates[index], senses[index], candidates))
        return chunks(problems, _count_parts)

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
            yield LossValue(self.targets.loss(batch, self.annotated_senses))
        if self.gates and self.gates.weights.requires_grad:
            yield LossValue(self.gates.loss(batch, self.annotated_senses or ()))
        known = [
            each for each in self.predicates(batch) if each.frame.name in self.inventory.frame_ids
        ]
        senses = [
            self.inventory.senses_with_gold(each.placed.sentence, each.frame) for each in known
        ]
        penalty = self.cross_task.penalty if self.cross_task else 0
        for chunk in self._problems(batch, known, senses):
            scores = self._scores(batch.tokens, chunk, dense=self.loss.dense or penalty > 0)
            yield self.loss.frames(scores, list(map(self._gold_solution, chunk)), self._decoder)
            if penalty and isinstance(scores, JointScores):
                yield LossValue(penalty * scores.cross_norm())
            if self.cross_task and self.training:
                self.cross_task.count(scores)

    def _gold_solution(self, problem: Problem) -> FrameSolution:
        frame = problem.predicate.frame
        sense = [sense.frame for sense in problem.senses].index(frame.name or "")
        return gold_solution(frame, problem.candidates, self.inventory.roles, sense)

    @overrides
    def is_frozen(self) -> bool:
        """Added frames learn only their own rows of the tables."""
        return not self.scorer.span.weight.requires_grad

    # Parsing

    @overrides
    def search(
        self, labels: Sequence[str], families: Sequence[str], lexicon: UserLexicon | None
    ) -> Search | None:
        return FrameSearch(self.inventory.ontology, self._choice, labels, families, lexicon)

    @overrides
    def find_targets(self, batch: EncodedBatch) -> Iterable[Iterable[Frame]]:
        needed = batch.needs.targets.get(self.name, every_token)
        return self._choice.find(batch, batch.wanted_labels.get(self.name), needed)

    def _candidate_senses(self, batch: EncodedBatch, predicate: Predicate) -> list[Sense]:
        placed, frame = predicate.placed, predicate.frame
        if senses := self._choice.senses(batch, placed, frame):
            return senses
        scores = batch.scores(self._score_all_frames, placed, frame)
        shortlist = scores.argsort(descending=True)[:_SHORTLIST].tolist()
        return [Sense(None, self.inventory.frames[index]) for index in shortlist]

    def scored_problems(
        self, batch: EncodedBatch
    ) -> Iterator[tuple[list[Problem], list[FrameParts]]]:
        """The sentences' targets, a few at a time, with the scores that `parse` decodes."""
        predicates = self.predicates(batch)
        senses = [self._candidate_senses(batch, predicate) for predicate in predicates]
        for problems in self._problems(batch, predicates, senses):
            scored = batch.scores(self._score_parts, problems)
            if bias := self._bias:
                scored = [
                    replace(each, argument_scores=each.argument_scores + bias) for each in scored
                ]
            yield problems, scored

    def _labelling(self, problem: Problem, parts: FrameParts, solution: FrameSolution) -> Labelling:
        predicate, sense = problem.predicate, problem.senses[solution.frame]
        target, unit = predicate.frame.target, predicate.frame.lexical_unit or sense.unit
        frame = Frame(
            target,
            sense.frame,
            unit or name_unit(predicate.placed.sentence, target, self.vocab.language),
            arguments_of(solution, problem.candidates, self.inventory.roles),
            self.cross_task.latent_arcs(target[0], solution) if self.cross_task else None,
        )
        return Labelling(predicate, frame, parts, solution)

    @overrides
    def label(self, batch: EncodedBatch) -> Iterator[list[Labelling]]:
        for problems, parts in self.scored_problems(batch):
            yield list(map(self._labelling, problems, parts, self._decoder.frames(parts)))

    # Evaluation

    @overrides
    def new_metric(self) -> Metric:
        ontology = self.inventory.ontology
        ambiguous_units = set(self.labels["ambiguous_units"]) or ontology.ambiguous_units()
        return FrameMetric(ontology, ambiguous_units)

    @overrides
    def new_end_to_end_metric(self) -> Metric | None:
        is_scored_from_raw_text = self.targets or self.annotated_senses
        return EndToEndMetric(self.inventory.ontology) if is_scored_from_raw_text else None

    @overrides
    def get_metrics(self, reset: bool) -> dict[str, float]:
        metrics = super().get_metrics(reset)
        return metrics | (self.cross_task.take_metrics() if reset and self.cross_task else {})
