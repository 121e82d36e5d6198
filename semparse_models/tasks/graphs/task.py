"""Labelled dependency graphs, such as DM's and PSD's."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from semparse_models.formats import json_annotations
from semparse_models.losses.loss import LossValue
from semparse_models.metrics.graphs import GraphMetric
from semparse_models.modules.arcs import ArcScorer, Heads
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures import Arc, Graph, Sentence
from semparse_models.structures.parts import NO_ARC, ArcParts, ArcSolution, Flags, Indices
from semparse_models.tasks.task import Metric, Parses, Task, TaskContext


def _count_pairs(sentence: Sentence) -> int:
    return len(sentence) ** 2


def _all_heads(batch: EncodedBatch, kept_arcs: Sequence[Flags | None]) -> list[Heads]:
    return [
        Heads(start, len(sentence), np.arange(len(sentence)), kept)
        for (sentence, start), kept in zip(batch.placed, kept_arcs, strict=True)
    ]


@Task.register("graph")
class GraphTask(Task):
    """`interactions` lets an arc see its length and a product of its two ends.

    In parsing, `bias` is added to every arc's score.
    """

    standard_name = "dm"
    part_kind = "arcs"
    reported = ("precision", "recall", "f1")

    def __init__(
        self,
        context: TaskContext,
        hidden_dim: int = 100,
        interactions: bool = False,
        bias: float = 0.0,
    ) -> None:
        super().__init__(context)
        if not self.labels:
            problem = f"the model has the task {self.name}, and no training corpus has an arc"
            raise ConfigurationError(problem)
        self._label_names: list[str] = list(self.labels)
        self._label_ids = {label: index for index, label in enumerate(self.labels)}
        self._decoder, self._bias = context.decoder, bias
        deterministic = np.array(list(self.labels.values()))
        self.scorer = ArcScorer(context.input_dim, hidden_dim, deterministic, interactions)

    @overrides
    def from_json(self, value: Any, sentence: Sentence) -> Any:
        return json_annotations.graph_from_json(value, sentence)

    @overrides
    def learn_labels(self, sentences: Sequence[Sentence]) -> dict[str, bool]:
        """Each label, and whether it is deterministic: almost no head has two arcs with it."""
        heads, heads_with_repeats = Counter[str](), Counter[str]()
        for graph in map(self.annotation, sentences):
            for (_, label), count in Counter((arc.head, arc.label) for arc in graph.arcs).items():
                heads[label] += 1
                heads_with_repeats[label] += count > 1
        share = self.vocab.determinism_threshold
        return {label: heads_with_repeats[label] <= share * heads[label] for label in sorted(heads)}

    @overrides
    def row_labels(self) -> Mapping[str, Sequence[str]]:
        return dict.fromkeys(["scorer.label.weight", "scorer.label.bias"], self._label_names)

    @overrides
    def new_metric(self) -> Metric:
        return GraphMetric()

    def arcs_from(self, head: int, labels: Indices) -> list[Arc]:
        """The arcs that one row of a solution stands for."""
        dependents = np.flatnonzero(labels != NO_ARC).tolist()
        return [Arc(head, token, self._label_names[labels[token]]) for token in dependents]

    def _gold_solution(self, sentence: Sentence) -> ArcSolution:
        labels = np.full((len(sentence), len(sentence)), NO_ARC)
        for head, dependent, label in self.annotation(sentence).arcs:
            if head != dependent:
                labels[head, dependent] = self._label_ids.get(label, NO_ARC)
        return ArcSolution(labels)

    def _score_tops(self, batch: EncodedBatch) -> Tensor:
        """(sentences, tokens), with minus infinity past a sentence's end."""
        scores = replace(batch, tokens=self.scorer.top(batch.tokens)[:, 0]).vectors
        return pad_sequence(scores, batch_first=True, padding_value=-np.inf)

    def _score_arcs(self, batch: EncodedBatch, heads: Sequence[Heads]) -> list[ArcParts]:
        return list(self.scorer(batch.tokens, heads, dense=False).parts)

    @overrides
    def losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        for chunk in batch.in_chunks(_count_pairs):
            gold = list(map(self._gold_solution, chunk.sentences))
            kept_or_gold = [
                None if kept is None else kept | (solution.labels != NO_ARC)
                for kept, solution in zip(batch.pruning.arcs(chunk.placed), gold, strict=True)
            ]
            scores = self.scorer(batch.tokens, _all_heads(chunk, kept_or_gold), self.loss.dense)
            yield self.loss.arcs(scores, gold, self._decoder)
        with_top = batch.where(lambda sentence: bool(self.annotation(sentence).tops))
        if tops := [self.annotation(sentence).tops[0] for sentence in with_top.sentences]:
            top_scores = self._score_tops(with_top)
            gold_tops = torch.tensor(tops, device=top_scores.device)
            yield LossValue(self.loss.choices(top_scores, gold_tops))

    def scored_problems(self, batch: EncodedBatch) -> Iterator[list[ArcParts]]:
        """The scores that `parse` decodes, a few sentences at a time."""
        for chunk in batch.in_chunks(_count_pairs):
            heads = _all_heads(chunk, batch.pruning.arcs(chunk.placed))
            scored = chunk.scores(self._score_arcs, heads)
            yield [replace(parts, arc_scores=parts.arc_scores + self._bias) for parts in scored]

    @overrides
    def parse(self, batch: EncodedBatch) -> Parses:
        chunks = map(self._decoder.arcs, self.scored_problems(batch))
        solutions = [solution for chunk in chunks for solution in chunk]
        tops = batch.scores(self._score_tops).argmax(dim=1).tolist()
        parsed = []
        for sentence, solution, top in zip(batch.sentences, solutions, tops, strict=True):
            heads, dependents = np.nonzero(solution.labels != NO_ARC)
            labels = (self._label_names[label] for label in solution.labels[heads, dependents])
            arcs = tuple(map(Arc, heads.tolist(), dependents.tolist(), labels))
            parsed.append(self.with_annotation(sentence, Graph(arcs, (top,))))
        return Parses(parsed, [solution.exact for solution in solutions])
