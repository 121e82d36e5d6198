"""DM semantic dependencies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.decoders.decoder import Decoder
from semparse_models.losses.loss import Loss, LossValue
from semparse_models.metrics.graphs import GraphMetric
from semparse_models.modules.arcs import ArcScorer, Heads
from semparse_models.modules.batch import Encoded, Placed, chunks
from semparse_models.structures import Arc, Graph, Sentence
from semparse_models.structures.parts import NO_ARC, ArcParts, ArcSolution, Indices, averaged
from semparse_models.tasks.task import Scorer, Task


class GraphTask(Task, FromParams):
    """The config's `model.dm`. `interactions` lets arcs see distance and their ends' product.

    In parsing, `bias` is added to every arc's score.
    """

    def __init__(
        self,
        vocab: JointVocabulary,
        input_dim: int,
        decoder: Decoder,
        loss: Loss,
        hidden_dim: int = 100,
        interactions: bool = False,
        bias: float = 0.0,
    ) -> None:
        super().__init__()
        if not vocab.labels["arcs"]:
            raise ConfigurationError("the model has the task dm, and no training corpus has an arc")
        self._labels: list[str] = list(vocab.labels["arcs"])
        self._label_ids = {label: index for index, label in enumerate(self._labels)}
        self._decoder, self._loss, self._bias = decoder, loss, bias
        deterministic = np.array(list(vocab.labels["arcs"].values()))
        self.scorer = ArcScorer(input_dim, hidden_dim, deterministic, interactions)

    @overrides
    def annotates(self, sentence: Sentence) -> bool:
        return sentence.graph is not None

    @overrides
    def official_scorer(self) -> Scorer:
        return GraphMetric()

    def arcs_from(self, head: int, labels: Indices) -> list[Arc]:
        """The arcs that one row of a solution stands for."""
        dependents = np.flatnonzero(labels != NO_ARC).tolist()
        return [Arc(head, dependent, self._labels[labels[dependent]]) for dependent in dependents]

    def _heads(self, batch: Encoded, keep_gold: bool) -> Iterator[tuple[list[Placed], list[Heads]]]:
        for chunk in chunks(batch.sentences, lambda placed: len(placed.sentence) ** 2):
            problems = []
            for (sentence, start), kept in zip(chunk, batch.kept_arcs(chunk), strict=True):
                if keep_gold and kept is not None:
                    kept = kept | (self._gold(sentence).labels != NO_ARC)
                problems.append(Heads(start, len(sentence), np.arange(len(sentence)), kept))
            yield chunk, problems

    def _top_scores(self, batch: Encoded) -> Tensor:
        """(sentences, tokens)"""
        scores = torch.cat([task.scorer.top(v) for task, v in batch.views(self)], dim=1).mean(dim=1)
        own = [scores[start : start + len(sentence)] for sentence, start in batch.sentences]
        return pad_sequence(own, batch_first=True, padding_value=-np.inf)

    def _gold(self, sentence: Sentence) -> ArcSolution:
        labels = np.full((len(sentence), len(sentence)), NO_ARC)
        for head, dependent, label in sentence.graph.arcs if sentence.graph else ():
            if head != dependent:
                labels[head, dependent] = self._label_ids.get(label, NO_ARC)
        return ArcSolution(labels)

    @overrides
    def losses(self, batch: Encoded) -> Iterator[LossValue]:
        for chunk, problems in self._heads(batch, keep_gold=True):
            scores = self.scorer(batch.tokens, problems, self._loss.dense)
            yield self._loss.arcs(scores, [self._gold(s) for s, _ in chunk], self._decoder)
        if tops := [s.graph.tops[0] for s, _ in batch.sentences if s.graph and s.graph.tops]:
            top_scores = self._top_scores(batch.where(lambda s: bool(s.graph and s.graph.tops)))
            gold = torch.tensor(tops, device=top_scores.device)
            yield LossValue(self._loss.choices(top_scores, gold))

    def problems(self, batch: Encoded) -> Iterator[Sequence[ArcParts]]:
        """The scores that `parse` decodes, a few sentences at a time."""
        for _, heads in self._heads(batch, keep_gold=False):
            views = [task.scorer(v, heads, dense=False).parts for task, v in batch.views(self)]
            yield [replace(own, arc_scores=own.arc_scores + self._bias) for own in averaged(views)]

    @overrides
    def parse(self, batch: Encoded) -> tuple[list[Sentence], list[bool]]:
        solutions = [own for parts in self.problems(batch) for own in self._decoder.arcs(parts)]
        tops = self._top_scores(batch).argmax(dim=1).tolist()
        parsed = []
        for (sentence, _), solution, top in zip(batch.sentences, solutions, tops, strict=True):
            arcs = (arc for row in enumerate(solution.labels) for arc in self.arcs_from(*row))
            parsed.append(replace(sentence, graph=Graph(tuple(arcs), (top,))))
        return parsed, [solution.exact for solution in solutions]
