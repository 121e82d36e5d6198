"""PropBank propositions, and whether their events happened."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor
from torch.nn import functional

from semparse_models.losses.loss import LossValue
from semparse_models.metrics.propbank import has_role_annotation, marks_every_predicate
from semparse_models.modules.batch import EncodedBatch, chunks
from semparse_models.modules.layers import rows, tanh_mlp, to_array
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.parts import Floats, FrameParts, FrameSolution
from semparse_models.structures.records import MAX_FACTUALITY
from semparse_models.structures.rolesets import Rolesets
from semparse_models.tasks import Metric, Task, TaskContext
from semparse_models.tasks.propbank.labels import learn_labels
from semparse_models.tasks.propbank.metrics import FoundPredicateMetric, GivenPredicateMetric
from semparse_models.tasks.propbank.numbered_roles import NumberedRoles
from semparse_models.tasks.propbank.particles import (
    PARTICLE,
    target_with_particles,
    with_particles_as_arguments,
)
from semparse_models.tasks.propbank.senses import SenseInventory, Senses, SenseScorer
from semparse_models.tasks.roles.predicates import Labelling, Predicate
from semparse_models.tasks.roles.scorer import FrameScorer
from semparse_models.tasks.roles.scores import Candidates, FrameScores
from semparse_models.tasks.roles.solutions import arguments_of, gold_solution
from semparse_models.tasks.roles.task import RoleTask


class Problem(NamedTuple):
    """One predicate, with the arguments that may be chosen for it."""

    predicate: Predicate
    candidates: Candidates


def _vectors(batch: EncodedBatch, predicates: Sequence[Predicate]) -> Tensor:
    positions = [predicate.placed.start + predicate.token for predicate in predicates]
    return rows(batch.tokens, np.array(positions, np.int64))


@Task.register("propbank")
class PropBankTask(RoleTask):
    """Chooses each predicate's roleset, and then its arguments. All rolesets share their roles.

    # Parameters

    frame_files : PropBank's folder of rolesets. Without it, only the corpus's rolesets are known.
    max_span_width : The most tokens in an argument.
    threshold : The probability above which a word is a predicate.
    bias : Added to every argument's score in parsing, which trades precision for recall.
    factuality_weight : Scales the loss of factuality, which is predicted if a corpus rates it.
    """

    standard_name = "propbank"
    roles_depend_on_sense = False
    finds_every_predicate = True
    reported = (
        *("precision", "recall", "f1", "roleset_accuracy"),
        *("factuality_correlation", "factuality_mean_error"),
    )

    def __init__(
        self,
        context: TaskContext,
        frame_files: str | None = None,
        hidden_dim: int = 100,
        rank: int = 100,
        roleset_rank: int = 32,
        max_span_width: int = 30,
        threshold: float = 0.4,
        bias: float = 0.0,
        factuality_weight: float = 1.0,
    ) -> None:
        if context.name != self.standard_name:
            raise ConfigurationError(f"a task of type propbank is so named, and not {context.name}")
        if not 0 <= threshold < 1:
            raise ConfigurationError(f"the threshold is a probability under 1, not {threshold}")
        self._frame_files = frame_files  # The base class may call `learn_labels`, which needs it.
        super().__init__(context, max_span_width)
        self._threshold, self._bias = threshold, bias
        self._decoder, self._factuality_weight = context.decoder, factuality_weight
        self._roles: list[str] = self.labels["roles"]
        self.rolesets = Rolesets.from_json(self.labels["rolesets"])
        self._senses = SenseInventory(self.rolesets, self.labels["trained"], self.vocab.language)
        self._numbered_roles = NumberedRoles(self._roles, self.rolesets, context.decoder)

        dim = context.input_dim
        self.predicate_scorer = tanh_mlp(dim, hidden_dim, 1)
        self.sense_scorer = SenseScorer(dim, hidden_dim, roleset_rank, len(self._senses))
        self.argument_scorer = FrameScorer(dim, hidden_dim, rank, (1, 1, len(self._roles)), True)
        self.factuality_scorer = tanh_mlp(dim, hidden_dim, 1) if self.labels["is_rated"] else None

    @overrides
    def learn_labels(self, sentences: Sequence[Sentence]) -> dict[str, Any]:
        return learn_labels(sentences, self._frame_files, self.vocab.language)

    @overrides
    def row_labels(self) -> Mapping[str, Sequence[str]]:
        """The first row of the rolesets is for those that training never saw."""
        return {
            "argument_scorer.roles": self._roles,
            "argument_scorer.role_bias": self._roles,
            "sense_scorer.rolesets": ["", *self.labels["trained"]],
        }

    @overrides
    def definitions(self) -> Mapping[str, str]:
        return self.rolesets.definitions()

    @overrides
    def gold_structures(self, sentence: Sentence) -> Sequence[Frame]:
        if not has_role_annotation(sentence):
            return []
        return list(map(with_particles_as_arguments, sentence.propositions or ()))

    @overrides
    def score_layout(self) -> dict[str, Any]:
        return {"rolesets, roles or max_span_width": (self.labels, self.max_span_width)}

    # Scoring

    def _score_predicates(self, batch: EncodedBatch) -> list[Tensor]:
        """For each sentence, each token's log odds of being a predicate."""
        return replace(batch, tokens=self.predicate_scorer(batch.tokens)[:, 0]).vectors

    def _score_senses(
        self, batch: EncodedBatch, predicates: Sequence[Predicate], senses: Sequence[Senses]
    ) -> Tensor:
        scores: Tensor = self.sense_scorer(_vectors(batch, predicates), senses)
        return scores

    def _argument_scores(
        self, tokens: Tensor, problems: Sequence[Problem], dense: bool
    ) -> FrameScores:
        candidates = [problem.candidates for problem in problems]
        return FrameScores(self.argument_scorer, tokens, candidates, dense)

    def _score_arguments(
        self, batch: EncodedBatch, problems: Sequence[Problem]
    ) -> list[FrameParts]:
        return self._argument_scores(batch.tokens, problems, dense=False).parts

    def _score_factuality(self, batch: EncodedBatch, predicates: Sequence[Predicate]) -> Tensor:
        assert self.factuality_scorer is not None
        ratings: Tensor = self.factuality_scorer(_vectors(batch, predicates))[:, 0]
        return ratings

    def _candidate_senses(self, predicates: Sequence[Predicate]) -> list[Senses]:
        return [
            self._senses.senses(each.placed.sentence, each.token, also=each.frame.name)
            for each in predicates
        ]

    def _problems(
        self, batch: EncodedBatch, predicates: Sequence[Predicate]
    ) -> Iterator[list[Problem]]:
        """A few at a time. The scorer sees no particle, and no span covers part of a target."""
        targets = [predicate.placed.target(Frame((predicate.token,))) for predicate in predicates]
        kept_spans = self.candidate_spans(batch, predicates, targets)
        problems = []
        for predicate, target, spans in zip(predicates, targets, kept_spans, strict=True):
            for token in predicate.frame.target:
                spans = spans[(token < spans[:, 0]) | (spans[:, 1] <= token)]
            problems.append(
                Problem(predicate, Candidates.of_one_frame(target, len(self._roles), spans))
            )
        return chunks(
            problems, lambda each: len(each.candidates.spans) + each.candidates.target.length
        )

    # Learning

    @overrides
    def losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        """Only a sentence that marks all its predicates can teach which words are predicates."""
        if (with_every_predicate := batch.where(marks_every_predicate)).placed:
            yield self._predicate_loss(with_every_predicate)
        if (with_roles := batch.where(has_role_annotation)).placed:
            yield from self._sense_losses(with_roles)
            yield from self._argument_losses(with_roles)
        rated = [each for each in self.predicates(batch) if each.frame.factuality is not None]
        if rated and self.factuality_scorer:
            gold = batch.tokens.new_tensor([predicate.frame.factuality for predicate in rated])
            loss = functional.smooth_l1_loss(
                self._score_factuality(batch, rated), gold, reduction="sum"
            )
            yield LossValue(self._factuality_weight * loss)

    def _predicate_loss(self, batch: EncodedBatch) -> LossValue:
        """A likelihood under either loss, since the threshold is a probability."""
        log_odds = self._score_predicates(batch)
        gold = [torch.zeros_like(of_sentence) for of_sentence in log_odds]
        for flags, sentence in zip(gold, batch.sentences, strict=True):
            flags[[proposition.target[0] for proposition in sentence.propositions or ()]] = 1
        return LossValue(
            functional.binary_cross_entropy_with_logits(
                torch.cat(log_odds), torch.cat(gold), reduction="sum"
            )
        )

    def _sense_losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        if named := [predicate for predicate in self.predicates(batch) if predicate.frame.name]:
            senses = self._candidate_senses(named)
            scores = self._score_senses(batch, named, senses)
            gold = [
                candidates.names.index(predicate.frame.name or "")
                for candidates, predicate in zip(senses, named, strict=True)
            ]
            yield LossValue(self.loss.choices(scores, torch.tensor(gold, device=scores.device)))

    def _argument_losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        predicates = [
            predicate._replace(frame=with_particles_as_arguments(predicate.frame))
            for predicate in self.predicates(batch)
        ]
        for problems in self._problems(batch, predicates):
            scores = self._argument_scores(batch.tokens, problems, self.loss.dense)
            gold = [
                gold_solution(predicate.frame, candidates, self._roles)
                for predicate, candidates in problems
            ]
            yield self.loss.frames(scores, gold, self._decoder)

    @overrides
    def is_frozen(self) -> bool:
        return not self.predicate_scorer[0].weight.requires_grad

    # Parsing

    @overrides
    def find_targets(self, batch: EncodedBatch) -> Iterable[Iterable[Frame]]:
        for log_odds in batch.scores(self._score_predicates):
            yield [
                Frame((token,), confidence=probability)
                for token, probability in enumerate(log_odds.sigmoid().tolist())
                if probability > self._threshold
            ]

    def _choose_senses(
        self, batch: EncodedBatch, predicates: Sequence[Predicate]
    ) -> Iterator[tuple[str, Floats]]:
        """Each predicate's given or best roleset, and the scores of all its candidates."""
        senses = self._candidate_senses(predicates)
        scores = to_array(batch.scores(self._score_senses, predicates, senses))
        for predicate, (names, _), row in zip(predicates, senses, scores, strict=True):
            yield predicate.frame.name or names[row.argmax()], row[: len(names)]

    def _rate(self, batch: EncodedBatch, predicates: Sequence[Predicate]) -> list[float | None]:
        if self.factuality_scorer is None:
            return [None] * len(predicates)
        ratings = batch.scores(self._score_factuality, predicates)
        return [
            round(rating, 2) for rating in ratings.clamp(-MAX_FACTUALITY, MAX_FACTUALITY).tolist()
        ]

    def _labelling(
        self,
        problem: Problem,
        parts: FrameParts,
        solution: FrameSolution,
        sense: tuple[str, Floats],
        factuality: float | None,
    ) -> Labelling:
        """A given target is kept. A predicate that was found may gain particles."""
        (predicate, candidates), (roleset, sense_scores) = problem, sense
        arguments = arguments_of(solution, candidates, self._roles)
        target = predicate.frame.target
        if predicate.was_found:
            target = target_with_particles(predicate.token, arguments)
        if not all(is_kept := [argument.role != PARTICLE for argument in arguments]):
            arguments = tuple(compress(arguments, is_kept))
            solution = replace(solution, arguments=solution.arguments[np.array(is_kept)])
        frame = self.rolesets.with_descriptions(
            Frame(target, roleset, arguments=arguments, factuality=factuality)
        )
        return Labelling(predicate, frame, parts, solution, sense_scores)

    @overrides
    def label(self, batch: EncodedBatch) -> Iterator[list[Labelling]]:
        for problems in self._problems(batch, self.predicates(batch)):
            predicates = [problem.predicate for problem in problems]
            senses = list(self._choose_senses(batch, predicates))
            biases = (self._bias - self._numbered_roles.costs(roleset) for roleset, _ in senses)
            scored = zip(batch.scores(self._score_arguments, problems), biases, strict=True)
            parts = [
                replace(each, argument_scores=each.argument_scores + bias) for each, bias in scored
            ]
            solutions, ratings = self._numbered_roles.decode(parts), self._rate(batch, predicates)
            yield list(map(self._labelling, problems, parts, solutions, senses, ratings))

    # Evaluation

    @overrides
    def has_gold_roles(self, sentence: Sentence) -> bool:
        return has_role_annotation(sentence)

    @overrides
    def target_key(self, frame: Frame) -> Hashable:
        """As for the official scorer, particles need not agree."""
        return frame.target[0]

    @overrides
    def new_metric(self) -> Metric:
        return GivenPredicateMetric()

    @overrides
    def new_end_to_end_metric(self) -> Metric | None:
        return FoundPredicateMetric()
