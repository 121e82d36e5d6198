"""Phrase-structure trees and their tags."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor

from semparse_models.formats.json_annotations import tree_from_json
from semparse_models.losses.loss import LossValue
from semparse_models.metrics.brackets import BracketMetric
from semparse_models.modules.batch import EncodedBatch
from semparse_models.modules.layers import rows
from semparse_models.structures import Sentence, Tree
from semparse_models.structures.parts import Flags, TreeParts, TreeSolution, all_spans, span_index
from semparse_models.tasks.task import Metric, Parses, Task, TaskContext
from semparse_models.tasks.trees.scores import TreeScorer, TreeScores

REPORTED = ("precision", "recall", "f1", "tag_accuracy")


def _count_spans(sentence: Sentence) -> int:
    return len(sentence) ** 2 // 2


def _kept_spans(batch: EncodedBatch, gold: Sequence[TreeSolution] = ()) -> Flags | None:
    """The spans that survive pruning, and any gold ones, for all the sentences in turn."""
    kept = [flags for flags in batch.pruning.constituents(batch.placed) if flags is not None]
    for flags, solution in zip(kept, gold, strict=False):
        flags[solution.constituents[:, 0]] = True
    return np.concatenate(kept) if kept else None


@Task.register("trees")
class TreeTask(Task):
    """`interactions` lets a span see a product of its two edges.

    In parsing, `bias` is added to every labelled span's score.
    """

    standard_name = "trees"
    part_kind = "constituents"
    reported = REPORTED

    def __init__(
        self,
        context: TaskContext,
        hidden_dim: int = 100,
        interactions: bool = False,
        bias: float = 0.0,
    ) -> None:
        super().__init__(context)
        self._chains: list[str] = self.labels["chains"]
        self._tags: list[str] = self.labels["tags"]
        if not self._chains:
            problem = f"the model has the task {self.name}, and no training tree has a phrase"
            raise ConfigurationError(problem)
        self._chain_ids = {chain: index for index, chain in enumerate(self._chains)}
        self._tag_ids = {tag: index for index, tag in enumerate(self._tags)}
        self._decoder, self._bias = context.tree_decoder, bias
        if self._decoder.serves_one_task and self.name != self.standard_name:
            problem = "model.tree_decoder.grammar serves one task, which is named"
            raise ConfigurationError(f"{problem} {self.standard_name}, and not {self.name}")
        self._decoder.prepare(self._chains, self.vocab.folder)
        self.scorer = TreeScorer(
            context.input_dim, hidden_dim, len(self._chains), len(self._tags), interactions
        )

    @overrides
    def from_json(self, value: Any, sentence: Sentence) -> Any:
        return tree_from_json(value, sentence)

    @overrides
    def learn_labels(self, sentences: Sequence[Sentence]) -> dict[str, list[str]]:
        """A span's label is its whole unary chain, such as `S VP`."""
        chains, tags = set[str](), set[str]()
        for sentence in sentences:
            tree = self.annotation(sentence).stripped()
            chains.update(tree.chains().values())
            tags.update(tree.tags)
        return {"chains": sorted(chains), "tags": sorted(tags)}

    @overrides
    def save_files(self, folder: Path) -> None:
        self._decoder.save_files(folder)

    @overrides
    def row_labels(self) -> Mapping[str, Sequence[str]]:
        layers = {"scorer.label": self._chains, "scorer.tag.4": self._tags}
        return {
            f"{layer}.{weights}": labels
            for layer, labels in layers.items()
            for weights in ("weight", "bias")
        }

    @overrides
    def new_metric(self) -> Metric:
        return BracketMetric(gold_tags=True)

    def _span_scores(
        self, batch: EncodedBatch, dense: bool, kept: Flags | None, bias: float = 0
    ) -> TreeScores:
        starts, lengths = np.array([(start, len(sentence)) for sentence, start in batch.placed]).T
        scores: TreeScores = self.scorer(batch.tokens, starts, lengths, dense, kept, bias)
        return scores

    def _gold_solution(self, sentence: Sentence) -> TreeSolution:
        constituents = [
            (span_index(*span), self._chain_ids[chain])
            for span, chain in self.annotation(sentence).stripped().chains().items()
            if chain in self._chain_ids
        ]
        return TreeSolution(np.array(constituents, np.int64).reshape(-1, 2))

    @overrides
    def losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        for chunk in batch.in_chunks(_count_spans):
            gold = list(map(self._gold_solution, chunk.sentences))
            kept = _kept_spans(chunk, gold) if self.training else None
            scores = self._span_scores(chunk, self.loss.dense, kept)
            yield self.loss.trees(scores, gold, self._decoder)
        tags = {
            position: self._tag_ids[tag]
            for sentence, start in batch.placed
            for position, tag in enumerate(self.annotation(sentence).stripped().tags, start)
            if tag in self._tag_ids
        }
        if tags:
            tag_scores = self.scorer.tag(rows(batch.tokens, np.array(list(tags))))
            gold_tags = torch.tensor(list(tags.values()), device=tag_scores.device)
            yield LossValue(self.loss.choices(tag_scores, gold_tags))

    def _score_tags(self, batch: EncodedBatch) -> Tensor:
        """(tokens, tags)"""
        scores: Tensor = self.scorer.tag(batch.tokens)
        return scores

    def _with_tags(self, batch: EncodedBatch, keep_given: bool) -> list[Sentence]:
        best_tags = batch.scores(self._score_tags).argmax(dim=1).tolist()
        sentences = []
        for sentence, start in batch.placed:
            given = (keep_given and sentence.tags) or (None,) * len(sentence)
            tags = (tag or self._tags[best_tags[row]] for row, tag in enumerate(given, start))
            sentences.append(replace(sentence, tags=tuple(tags)))
        return sentences

    @overrides
    def tag(self, batch: EncodedBatch) -> list[Sentence]:
        """Tags that a sentence has are kept. Another treebank's tags are only for its own trees."""
        is_standard = self.name == self.standard_name
        return self._with_tags(batch, keep_given=True) if is_standard else batch.sentences

    def _score_spans(self, batch: EncodedBatch, kept: Flags | None, bias: float) -> list[TreeParts]:
        scores = self._span_scores(batch, dense=False, kept=kept, bias=bias)
        return scores.tensor_parts if self._decoder.takes_tensors else scores.parts

    def _solutions(self, batch: EncodedBatch) -> Iterator[TreeSolution]:
        for chunk in batch.in_chunks(_count_spans):
            scored = chunk.scores(self._score_spans, _kept_spans(chunk), self._bias)
            problems = [
                replace(parts, words=sentence.words, tags=sentence.tags)
                for parts, sentence in zip(scored, chunk.sentences, strict=True)
            ]
            yield from self._decoder.trees(problems)

    def _tree(self, tagged: Sentence, solution: TreeSolution) -> Tree:
        spans, labels = solution.constituents.T
        ends = map(tuple, all_spans(len(tagged))[spans].tolist())
        chains = {span: self._chains[label] for span, label in zip(ends, labels, strict=True)}
        tree = Tree.from_chains(chains, tuple(map(str, tagged.tags or ())), tagged.words)
        return replace(tree, is_fallback=solution.is_fallback)

    @overrides
    def parse(self, batch: EncodedBatch) -> Parses:
        tagged = batch
        if self.name != self.standard_name:
            tagged = batch.with_sentences(self._with_tags(batch, keep_given=False))
        solutions = list(self._solutions(tagged))
        trees = map(self._tree, tagged.sentences, solutions)
        parsed = list(map(self.with_annotation, batch.sentences, trees))
        return Parses(parsed, [solution.exact for solution in solutions])
