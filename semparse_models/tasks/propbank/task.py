"""PropBank propositions, and whether their events happened."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor
from torch.nn import functional

from semparse_models.compat.workers import gathered
from semparse_models.losses.loss import LossValue
from semparse_models.metrics.propbank import has_role_annotation, marks_every_predicate
from semparse_models.metrics.tally import merged
from semparse_models.modules.batch import EncodedBatch, chunks
from semparse_models.modules.calibrator import Calibrator
from semparse_models.modules.frame_scores import Candidates, FrameScores
from semparse_models.modules.frames import FrameScorer
from semparse_models.modules.layers import tanh_mlp, to_array
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.parts import Doubles, FrameParts
from semparse_models.structures.records import MAX_FACTUALITY
from semparse_models.structures.rolesets import Rolesets
from semparse_models.tasks import Metric, Parses, Task, TaskContext
from semparse_models.tasks.propbank import arguments
from semparse_models.tasks.propbank.choices import (
    Choice,
    calibration_examples,
    choice_of_roleset,
    confidences_of,
)
from semparse_models.tasks.propbank.labels import learn_labels
from semparse_models.tasks.propbank.metrics import FoundPredicateMetric, GivenPredicateMetric
from semparse_models.tasks.propbank.numbered_roles import NumberedRoles
from semparse_models.tasks.propbank.predicates import Predicate, predicates_of, vectors_of
from semparse_models.tasks.propbank.senses import (
    SenseInventory,
    Senses,
    SenseScorer,
)


@Task.register("propbank")
class PropBankTask(Task):
    """`frame_files` is PropBank's folder of rolesets. Without it, the corpus's own are used.

    A word is a predicate above the chance `threshold`. An argument has at most `max_span_width`
    tokens, and in parsing `bias` is added to its score. Factuality is predicted if a training
    corpus rates it, and `factuality_weight` scales its loss.
    """

    standard_name = "propbank"
    part_kind = "arguments"
    reported = (
        *("precision", "recall", "f1", "roleset_accuracy", "calibration_error"),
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
        if max_span_width < 1:
            raise ConfigurationError(f"max_span_width must be 1 or more, not {max_span_width}")
        self._frame_files = frame_files  # The base class may call `learn_labels`, which needs it.
        super().__init__(context)
        self.max_span_width, self._threshold, self._bias = max_span_width, threshold, bias
        self._decoder, self._factuality_weight = context.decoder, factuality_weight
        self._roles: list[str] = self.labels["roles"]
        self._role_ids = {role: index for index, role in enumerate(self._roles)}
        self.rolesets = Rolesets.from_json(self.labels["rolesets"])
        self._senses = SenseInventory(self.rolesets, self.labels["trained"], self.vocab.language)
        self._numbered_roles = NumberedRoles(self._roles, self.rolesets, context.decoder)
        self._end_to_end: FoundPredicateMetric | None = None

        dim = context.input_dim
        self.predicate_scorer = tanh_mlp(dim, hidden_dim, 1)
        self.sense_scorer = SenseScorer(dim, hidden_dim, roleset_rank, len(self._senses))
        self.argument_scorer = FrameScorer(dim, hidden_dim, rank, (1, 1, len(self._roles)), True)
        self.factuality_scorer = tanh_mlp(dim, hidden_dim, 1) if self.labels["is_rated"] else None
        self.sense_calibrator, self.argument_calibrator = Calibrator(), Calibrator()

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
        return list(map(arguments.with_particles_as_arguments, sentence.propositions or ()))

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
        scores: Tensor = self.sense_scorer(vectors_of(batch, predicates), senses)
        return scores

    def _score_arguments(
        self, batch: EncodedBatch, candidates: Sequence[Candidates]
    ) -> list[FrameParts]:
        return FrameScores(self.argument_scorer, batch.tokens, candidates, dense=False).parts

    def _score_factuality(self, batch: EncodedBatch, predicates: Sequence[Predicate]) -> Tensor:
        assert self.factuality_scorer is not None
        ratings: Tensor = self.factuality_scorer(vectors_of(batch, predicates))[:, 0]
        return ratings

    def _candidate_senses(self, predicates: Sequence[Predicate]) -> list[Senses]:
        return [
            self._senses.senses(placed.sentence, proposition.target[0], also=proposition.name)
            for placed, proposition in predicates
        ]

    def _candidate_arguments(
        self, batch: EncodedBatch, predicates: Sequence[Predicate]
    ) -> Iterator[list[Candidates]]:
        """A few predicates at a time. Their particles are not shown to the scorer."""
        places = [predicate.placed.target(Frame((predicate.token,))) for predicate in predicates]
        kept_spans = batch.pruning.arguments(places, self.max_span_width)
        candidates = [
            arguments.candidates_for(
                proposition, place, len(self._roles), self.max_span_width, kept
            )
            for (_, proposition), place, kept in zip(predicates, places, kept_spans, strict=True)
        ]
        return chunks(candidates, lambda problem: len(problem.spans) + problem.target.length)

    # Learning

    @overrides
    def losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        """Only a sentence that marks all its predicates can teach which words are predicates."""
        if (with_every_predicate := batch.where(marks_every_predicate)).placed:
            yield self._predicate_loss(with_every_predicate)
        if (with_roles := batch.where(has_role_annotation)).placed:
            yield from self._sense_losses(with_roles)
            yield from self._argument_losses(with_roles)
        rated = [
            predicate
            for predicate in predicates_of(batch)
            if predicate.proposition.factuality is not None
        ]
        if rated and self.factuality_scorer:
            gold = batch.tokens.new_tensor([proposition.factuality for _, proposition in rated])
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
        if named := [predicate for predicate in predicates_of(batch) if predicate.proposition.name]:
            senses = self._candidate_senses(named)
            scores = self._score_senses(batch, named, senses)
            gold = [
                candidates.names.index(proposition.name or "")
                for candidates, (_, proposition) in zip(senses, named, strict=True)
            ]
            yield LossValue(self.loss.choices(scores, torch.tensor(gold, device=scores.device)))

    def _argument_losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        predicates = [
            Predicate(placed, arguments.with_particles_as_arguments(proposition))
            for placed, proposition in predicates_of(batch)
        ]
        in_order = (proposition for _, proposition in predicates)
        for chunk in self._candidate_arguments(batch, predicates):
            scores = FrameScores(self.argument_scorer, batch.tokens, chunk, self.loss.dense)
            gold = [
                arguments.gold_solution(next(in_order), candidates, self._role_ids)
                for candidates in chunk
            ]
            yield self.loss.frames(scores, gold, self._decoder)

    @overrides
    def calibrate(self, batches: Iterable[tuple[Sequence[Sentence], EncodedBatch]]) -> None:
        if not self.predicate_scorer[0].weight.requires_grad:
            return  # This task has not learned, so its confidences stay as they were.
        of_senses: list[Any] = []
        of_arguments: list[Any] = []
        for gold_sentences, batch in batches:
            gold = (
                (proposition, has_role_annotation(sentence))
                for sentence in gold_sentences
                for proposition in sentence.propositions or ()
            )
            pairs = [
                (expected, predicate)
                for (expected, has_roles), predicate in zip(gold, predicates_of(batch), strict=True)
                if has_roles
            ]
            if not pairs:
                continue
            expected, predicates = zip(*pairs, strict=True)
            senses = self._choose_senses(batch, predicates)
            right = (
                [frame.name == name] for frame, (*_, name) in zip(expected, senses, strict=True)
            )
            of_senses += calibration_examples(senses, right)
            parses = self._choose_arguments(batch, predicates, senses)
            right = (
                [True, *(argument in frame.arguments for argument in found)]
                for frame, (*_, found) in zip(expected, parses, strict=True)
            )
            of_arguments += calibration_examples(parses, right)
        self.sense_calibrator.fit(list(chain(*gathered(of_senses))))
        self.argument_calibrator.fit(list(chain(*gathered(of_arguments))))

    # Parsing

    def _with_predicates(self, batch: EncodedBatch) -> EncodedBatch:
        """Sentences that have predicates keep them. Those found have their chance as confidence."""
        sentences = batch.sentences
        for index, log_odds in enumerate(batch.scores(self._score_predicates)):
            if sentences[index].propositions is None:
                found = tuple(
                    Frame((token,), confidence=chance)
                    for token, chance in enumerate(log_odds.sigmoid().tolist())
                    if chance > self._threshold
                )
                sentences[index] = replace(sentences[index], propositions=found)
        return batch.with_sentences(sentences)

    def _choose_senses(self, batch: EncodedBatch, predicates: Sequence[Predicate]) -> list[Choice]:
        senses = self._candidate_senses(predicates)
        scores = to_array(batch.scores(self._score_senses, predicates, senses))
        return [
            choice_of_roleset(names, row[: len(names)].copy())
            for (names, _), row in zip(senses, scores, strict=True)
        ]

    def _choose_arguments(
        self, batch: EncodedBatch, predicates: Sequence[Predicate], senses: Sequence[Choice]
    ) -> list[Choice]:
        role_biases = (
            self._bias - self._numbered_roles.costs(given.name or sense.chosen)
            for (_, given), sense in zip(predicates, senses, strict=True)
        )
        choices = []
        for chunk in self._candidate_arguments(batch, predicates):
            biased = [
                replace(parts, argument_scores=parts.argument_scores + next(role_biases))
                for parts in batch.scores(self._score_arguments, chunk)
            ]
            solutions = self._numbered_roles.decode(biased)
            for candidates, parts, solution in zip(chunk, biased, solutions, strict=True):
                found = arguments.arguments_of(solution, candidates, self._roles)
                choices.append(Choice(parts, solution, found))
        return choices

    def _rate(self, batch: EncodedBatch, predicates: Sequence[Predicate]) -> list[float | None]:
        if self.factuality_scorer is None:
            return [None] * len(predicates)
        ratings = batch.scores(self._score_factuality, predicates)
        return [
            round(rating, 2) for rating in ratings.clamp(-MAX_FACTUALITY, MAX_FACTUALITY).tolist()
        ]

    def _proposition(
        self,
        given: Frame,
        was_found: bool,
        sense: Choice,
        sense_confidence: float,
        parse: Choice,
        argument_confidences: Doubles,
        factuality: float | None,
    ) -> Frame:
        """A given target or roleset is kept. A predicate that was found may gain particles."""
        confidence = 1.0 if given.name else sense_confidence * (given.confidence or 1)
        proposition = arguments.with_particles_in_target(
            Frame(
                given.target,
                given.name or sense.chosen,
                arguments=tuple(parse.chosen),
                confidence=round(confidence, 4),
                argument_confidences=tuple(argument_confidences.round(4).tolist()),
                factuality=factuality,
            )
        )
        if not was_found:
            proposition = replace(proposition, target=given.target)
        return self.rolesets.with_descriptions(proposition)

    @overrides
    def parse(self, batch: EncodedBatch) -> Parses:
        lacked_predicates = [sentence.propositions is None for sentence in batch.sentences]
        batch = self._with_predicates(batch)
        if not (predicates := predicates_of(batch)):
            return Parses(batch.sentences)
        were_found = (
            lacked
            for sentence, lacked in zip(batch.sentences, lacked_predicates, strict=True)
            for _ in sentence.propositions or ()
        )
        senses = self._choose_senses(batch, predicates)
        parses = self._choose_arguments(batch, predicates, senses)
        in_order = map(
            self._proposition,
            (given for _, given in predicates),
            were_found,
            senses,
            (float(rated[0]) for rated in confidences_of(self.sense_calibrator, senses)),
            parses,
            (rated[1:] for rated in confidences_of(self.argument_calibrator, parses)),
            self._rate(batch, predicates),
        )
        parsed = [
            replace(
                sentence, propositions=tuple(next(in_order) for _ in sentence.propositions or ())
            )
            for sentence in batch.sentences
        ]
        return Parses(parsed, [parse.solution.exact for parse in parses])

    # Evaluation

    @overrides
    def new_metric(self) -> Metric:
        return GivenPredicateMetric()

    @overrides
    def update_metrics(self, gold: Sequence[Sentence], parsed: EncodedBatch) -> None:
        """`parsed` was given the gold predicates. The parse from found ones is scored too."""
        super().update_metrics(gold, parsed)
        if not any(map(has_role_annotation, gold)):
            return
        self._end_to_end = self._end_to_end or FoundPredicateMetric()
        questions = [replace(sentence, propositions=None) for sentence in parsed.sentences]
        found_sentences, _ = self.parse(parsed.with_sentences(questions))
        for expected, found in zip(gold, found_sentences, strict=True):
            self._end_to_end.add(expected, found)

    @overrides
    def get_metrics(self, reset: bool) -> dict[str, float]:
        metrics = super().get_metrics(reset)
        if reset:
            end_to_end, self._end_to_end = merged(gathered(self._end_to_end)), None
            metrics |= end_to_end.results() if end_to_end else {}
        return metrics
