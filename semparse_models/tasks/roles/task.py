"""The base class of the tasks that give each predicate a sense and arguments."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from allennlp.common.checks import ConfigurationError
from more_itertools import map_reduce
from overrides import overrides

from semparse_models.archives.weights import upgrade_calibrators
from semparse_models.compat.workers import gathered
from semparse_models.metrics.calibration import CalibrationMetric
from semparse_models.metrics.tally import merged
from semparse_models.modules.batch import EncodedBatch
from semparse_models.modules.target import Target
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.parts import Indices, all_spans
from semparse_models.tasks.roles.calibrator import SCALES, Calibrator, Choice, choices_of
from semparse_models.tasks.roles.predicates import Labelling, Predicate
from semparse_models.tasks.task import Metric, Parses, Task, TaskContext


class RoleTask(Task):
    """A subclass finds predicates and labels them. This class adds confidences and evaluation."""

    part_kind = "arguments"
    #: Whether an argument can be right only if its predicate's sense is.
    roles_depend_on_sense: bool
    #: Whether its corpora mark every predicate, so that a word which it passes over is none.
    finds_every_predicate = False
    #: The only senses that the corpus marks, if it does not mark them all.
    annotated_senses: Collection[str] | None = None

    def __init__(self, context: TaskContext, max_span_width: int) -> None:
        if max_span_width < 1:
            raise ConfigurationError(f"max_span_width must be 1 or more, not {max_span_width}")
        super().__init__(context)
        self.max_span_width = max_span_width
        self.sense_calibrator, self.argument_calibrator = Calibrator(), Calibrator()
        self.register_load_state_dict_pre_hook(upgrade_calibrators)
        self._end_to_end: Metric | None = None
        self._calibration = CalibrationMetric()
        self._end_to_end_calibration = CalibrationMetric("end_to_end_")

    # What a subclass defines

    def find_targets(self, batch: EncodedBatch) -> Iterable[Iterable[Frame]]:
        """Each sentence's targets. A target's confidence is its probability of being one."""
        raise NotImplementedError

    def label(self, batch: EncodedBatch) -> Iterator[list[Labelling]]:
        """Labels the batch's `predicates` in order, a few at a time."""
        raise NotImplementedError

    def is_frozen(self) -> bool:
        """Whether training leaves the scorers as they are, so that confidences must not move."""
        raise NotImplementedError

    def new_end_to_end_metric(self) -> Metric | None:
        """The scorer of parses from raw text, if those are to be scored."""
        raise NotImplementedError

    def has_gold_roles(self, sentence: Sentence) -> bool:
        """Whether a sentence that the task `annotates` has senses and arguments."""
        return True

    def target_key(self, frame: Frame) -> Hashable:
        """What a predicted target must share with a gold target to match it."""
        return frame.target

    # Parsing

    def predicates(self, batch: EncodedBatch) -> list[Predicate]:
        """The targets that each sentence has, or that the model finds if it has no annotation."""
        raw = batch.where(lambda sentence: sentence.annotation(self.name) is None)
        found = iter(self.find_targets(raw) if raw.placed else ())
        predicates = []
        for row, placed in enumerate(batch.placed):
            given = placed.sentence.annotation(self.name)
            frames = next(found) if given is None else given
            predicates += [Predicate(row, placed, frame, given is None) for frame in frames]
        return predicates

    def candidate_spans(
        self, batch: EncodedBatch, predicates: Sequence[Predicate], targets: Sequence[Target]
    ) -> Iterator[Indices]:
        """For each predicate, (spans, 2): those that survive pruning, and any gold ones."""
        kept_spans = batch.pruning.arguments(targets, self.max_span_width)
        for predicate, target, kept in zip(predicates, targets, kept_spans, strict=True):
            spans = all_spans(target.length, self.max_span_width)
            if kept is not None:
                for _, start, end in predicate.frame.arguments:
                    kept = kept | ((spans[:, 0] == start) & (spans[:, 1] == end))
                spans = spans[kept]
            yield spans

    def _with_confidences(
        self, labellings: Sequence[Labelling], rates_arguments: bool
    ) -> Iterator[Frame]:
        """A sense that the input names has confidence 1."""
        scales = {self.sense_calibrator.scale.item(), self.argument_calibrator.scale.item()}
        choices = list(choices_of(labellings, scales, rates_arguments))
        of_senses = self.sense_calibrator([sense for sense, *_ in choices]).round(4).tolist()
        arguments = [argument for _, *arguments in choices for argument in arguments]
        of_arguments = iter(self.argument_calibrator(arguments).round(4).tolist())
        for (predicate, frame, *_), confidence in zip(labellings, of_senses, strict=True):
            yield replace(
                frame,
                confidence=1.0 if predicate.frame.name else confidence,
                argument_confidences=tuple(islice(of_arguments, len(frame.arguments))) or None,
            )

    @overrides
    def parse(self, batch: EncodedBatch) -> Parses:
        frames: list[list[Frame]] = [[] for _ in batch.placed]
        exact = []
        for labellings in self.label(batch):
            rated = self._with_confidences(labellings, batch.needs.argument_confidences)
            for labelling, frame in zip(labellings, rated, strict=True):
                frames[labelling.predicate.row].append(frame)
                exact.append(labelling.solution.exact)
        parsed = zip(batch.sentences, map(tuple, frames), strict=True)
        return Parses([each.with_annotation(self.name, own) for each, own in parsed], exact)

    # Calibration and evaluation

    def _as_raw_text(self, batch: EncodedBatch) -> EncodedBatch:
        sentences = [sentence.with_annotation(self.name, None) for sentence in batch.sentences]
        wanted = {self.name: self.annotated_senses} if self.annotated_senses else {}
        return replace(batch.with_sentences(sentences), wanted_labels=wanted)

    def _is_annotated(self, frame: Frame) -> bool:
        return not self.annotated_senses or frame.name in self.annotated_senses

    def _correctness(self, gold: Sentence, frames: Iterable[Frame]) -> Iterator[list[bool]]:
        """For each frame: whether its sense is right, and then whether each argument is."""
        unmatched = map_reduce(gold.annotation(self.name), self.target_key)
        for frame in frames:
            if not (on_target := unmatched.get(self.target_key(frame))):
                yield [False] * (1 + len(frame.arguments))
                continue
            expected = on_target.pop(0)
            is_right = expected.name in (None, frame.name)  # A corpus may give roles and no sense.
            right_arguments = expected.arguments
            if self.roles_depend_on_sense and not is_right:
                right_arguments = ()
            yield [is_right, *(argument in right_arguments for argument in frame.arguments)]

    def _can_judge(self, gold: Sentence, labelling: Labelling) -> bool:
        """A found predicate counts only if the corpus would have marked it, were it right."""
        would_be_marked = gold.is_fully_annotated(self.name) and self._is_annotated(labelling.frame)
        return self.has_gold_roles(gold) and (would_be_marked or not labelling.predicate.was_found)

    def _examples(
        self, gold: Sequence[Sentence], batch: EncodedBatch
    ) -> Iterator[list[tuple[Choice, bool]]]:
        """For each predicate that can be judged: its choices, each with whether it is right."""
        frames: list[list[Frame]] = [[] for _ in gold]
        choices: list[list[Choice]] = []
        for labellings in self.label(batch):
            judged = [
                each for each in labellings if self._can_judge(gold[each.predicate.row], each)
            ]
            choices += choices_of(judged, SCALES)
            for labelling in judged:
                frames[labelling.predicate.row].append(labelling.frame)
        correctness = chain.from_iterable(map(self._correctness, gold, frames))
        for of_predicate, right in zip(choices, correctness, strict=True):
            yield list(zip(of_predicate, right, strict=True))

    @overrides
    def calibrate(self, batches: Iterable[tuple[Sequence[Sentence], EncodedBatch]]) -> None:
        if self.is_frozen():
            return
        examples: list[list[tuple[Choice, bool]]] = []
        for gold, batch in batches:
            if any(map(self.has_gold_roles, gold)):
                examples += self._examples(gold, batch)
                examples += self._examples(gold, self._as_raw_text(batch))
        examples = list(chain(*gathered(examples)))
        self.sense_calibrator.fit([sense for sense, *_ in examples])
        self.argument_calibrator.fit([each for _, *arguments in examples for each in arguments])

    @overrides
    def update_metrics(self, gold: Sequence[Sentence], parsed: EncodedBatch) -> None:
        """`parsed` was given the gold targets. A parse from raw text is scored too."""
        super().update_metrics(gold, parsed)
        if not any(map(self.has_gold_roles, gold)):
            return
        for expected, sentence in zip(gold, parsed.sentences, strict=True):
            if self.has_gold_roles(expected):
                frames = sentence.annotation(self.name)
                self._calibration.add(frames, self._correctness(expected, frames))
        self._end_to_end = self._end_to_end or self.new_end_to_end_metric()
        if self._end_to_end is None:
            return
        from_raw_text = self.parse(self._as_raw_text(parsed)).sentences
        for expected, sentence in zip(gold, from_raw_text, strict=True):
            frames = tuple(filter(self._is_annotated, sentence.annotation(self.name)))
            self._end_to_end.add(expected, sentence.with_annotation(self.name, frames))
            if self.has_gold_roles(expected) and expected.is_fully_annotated(self.name):
                self._end_to_end_calibration.add(frames, self._correctness(expected, frames))

    @overrides
    def get_metrics(self, reset: bool) -> dict[str, float]:
        results = super().get_metrics(reset)
        if reset:
            for own in (self._calibration, self._end_to_end, self._end_to_end_calibration):
                if metric := merged(gathered(own)):
                    results |= metric.results()
            self._end_to_end, self._calibration = None, CalibrationMetric()
            self._end_to_end_calibration = CalibrationMetric("end_to_end_")
        return results
