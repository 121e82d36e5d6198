"""Labelled spans, such as names or chunks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from allennlp.common.checks import ConfigurationError
from overrides import overrides

from semparse_models.decoders.decoder import TreeDecoder
from semparse_models.formats.json_annotations import spans_from_json
from semparse_models.losses.loss import LossValue
from semparse_models.metrics.spans import SpanMetric
from semparse_models.modules.batch import EncodedBatch
from semparse_models.modules.layers import to_array
from semparse_models.structures import Sentence
from semparse_models.structures.parts import Floats, all_spans
from semparse_models.structures.spans import ENTITIES, Span, Spans
from semparse_models.tasks.roles.calibrator import SCALES, Calibrator, Choice
from semparse_models.tasks.spans.layouts import FlatLayout, Layout, NestedLayout
from semparse_models.tasks.spans.scores import SpanScorer, SpanScores
from semparse_models.tasks.task import Metric, Parses, Task, TaskContext

#: A small corpus's longest span says little about how long one can be.
_LEAST_DEFAULT_WIDTH = 10


class _Found(NamedTuple):
    """The spans that the decoder chose in one sentence, each with its marginals."""

    choices: dict[Span, Choice]
    exact: bool


def _label_sets(spans: Iterable[Span]) -> dict[tuple[int, int], tuple[str, ...]]:
    """By start and end. A span with several labels is scored as one with a label of its own."""
    labels = defaultdict[tuple[int, int], set[str]](set)
    for span in spans:
        labels[span.start, span.end].add(span.label)
    return {ends: tuple(sorted(own)) for ends, own in labels.items()}


@Task.register("spans")
class SpanTask(Task):
    """The best set of labelled spans. They may nest if any in the training corpus do.

    `max_width` is the most tokens in a span. By default it is enough for every training span.
    """

    standard_name = ENTITIES
    reported = ("precision", "recall", "f1", "calibration_error")

    def __init__(
        self, context: TaskContext, hidden_dim: int = 100, max_width: int | None = None
    ) -> None:
        super().__init__(context)
        self._label_sets: list[tuple[str, ...]] = list(map(tuple, self.labels["label_sets"]))
        if not self._label_sets:
            problem = f"the model has the task {self.name}, and no training corpus has a span"
            raise ConfigurationError(problem)
        if max_width is not None and max_width < 1:
            raise ConfigurationError(f"max_width must be 1 or more, not {max_width}")
        width = max_width or max(self.labels["longest"], _LEAST_DEFAULT_WIDTH)
        # The model's own tree decoder may have a grammar, which is for its trees alone.
        self._layout: Layout = (
            NestedLayout(width, TreeDecoder.by_name("cky")())
            if self.labels["nested"]
            else FlatLayout(width, context.decoder)
        )
        self.scorer = SpanScorer(context.input_dim, hidden_dim, len(self._label_sets), width)
        self.calibrator = Calibrator()

    @overrides
    def from_json(self, value: Any, sentence: Sentence) -> Any:
        return spans_from_json(value, sentence)

    @overrides
    def learn_labels(self, sentences: Sequence[Sentence]) -> dict[str, Any]:
        annotations = list(map(self.annotation, sentences))
        label_sets = {own for spans in annotations for own in _label_sets(spans).values()}
        widths = (span.end - span.start for spans in annotations for span in spans)
        return {
            "label_sets": sorted(map(list, label_sets)),
            "longest": max(widths, default=0),
            "nested": any(len(spans.layers()) > 1 for spans in annotations),
        }

    @overrides
    def row_labels(self) -> Mapping[str, Sequence[str]]:
        names = ["|".join(labels) for labels in self._label_sets]
        return {
            f"scorer.{layer}.{weights}": names
            for layer in ("label", "inside")
            for weights in ("weight", "bias")
        }

    @overrides
    def score_layout(self) -> dict[str, Any]:
        return {
            f"labels for {self.name}": (self._label_sets, self.labels["nested"]),
            f"widths of spans for {self.name}": self._layout.max_width,
        }

    @overrides
    def new_metric(self) -> Metric:
        return SpanMetric()

    def _count_spans(self, sentence: Sentence) -> int:
        return len(all_spans(len(sentence), self._layout.max_width))

    def _gold_solution(self, sentence: Sentence) -> Any:
        """Without the spans that no decoder could give, such as one that crosses an earlier one."""
        kept: list[Span] = []
        for span in self.annotation(sentence):
            is_narrow = span.end - span.start <= self._layout.max_width
            if is_narrow and not any(self._layout.conflict(span, other) for other in kept):
                kept.append(span)
        candidates = all_spans(len(sentence), self._layout.max_width)
        chosen = [
            ((candidates == ends).all(axis=1).argmax(), self._label_sets.index(labels))
            for ends, labels in _label_sets(kept).items()
            if labels in self._label_sets
        ]
        return self._layout.solution(len(sentence), np.array(chosen, np.int64).reshape(-1, 2))

    @overrides
    def losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        for chunk in batch.in_chunks(self._count_spans):
            scores = SpanScores(self.scorer(chunk), list(map(len, chunk.sentences)), self._layout)
            gold = list(map(self._gold_solution, chunk.sentences))
            yield self._layout.loss(self.loss, scores, gold)

    @overrides
    def score(self, batch: EncodedBatch) -> list[Floats]:
        return list(map(to_array, self.scorer(batch)))

    def _found(self, batch: EncodedBatch, scales: Collection[float]) -> Iterator[_Found]:
        layout = self._layout
        for chunk in batch.in_chunks(self._count_spans):
            lengths = list(map(len, chunk.sentences))
            problems = list(map(layout.problem, lengths, chunk.scores(self.score)))
            solutions: Sequence[Any] = layout.decode(problems)
            by_scale = [layout.marginals(problems, solutions, scale) for scale in scales]
            for length, solution, *marginals in zip(lengths, solutions, *by_scale, strict=True):
                candidates, choices = all_spans(length, layout.max_width), {}
                chosen = layout.chosen(length, solution).tolist()
                for (row, label_set), *own in zip(chosen, *marginals, strict=True):
                    choice = Choice(dict(zip(scales, own, strict=True)), True, None)
                    for label in self._label_sets[label_set]:
                        choices[Span(label, *candidates[row].tolist())] = choice
                yield _Found(choices, solution.exact)

    @overrides
    def parse(self, batch: EncodedBatch) -> Parses:
        found = list(self._found(batch, [self.calibrator.scale.item()]))
        choices = [choice for each in found for choice in each.choices.values()]
        confidences = iter(self.calibrator(choices).round(4).tolist())
        parsed = []
        for sentence, each in zip(batch.sentences, found, strict=True):
            spans = Spans.of(span._replace(confidence=next(confidences)) for span in each.choices)
            parsed.append(self.with_annotation(sentence, spans))
        return Parses(parsed, [each.exact for each in found])

    @overrides
    def calibrate(self, batches: Iterable[tuple[Sequence[Sentence], EncodedBatch]]) -> None:
        examples = []
        for gold, batch in batches:
            for sentence, found in zip(gold, self._found(batch, SCALES), strict=True):
                right = {span[:3] for span in self.annotation(sentence)}
                examples += [(choice, span[:3] in right) for span, choice in found.choices.items()]
        self.calibrator.fit(examples)
