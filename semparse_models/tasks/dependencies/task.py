"""Syntactic dependency trees, with universal parts of speech."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from overrides import overrides
from torch import Tensor, nn

from semparse_models.formats.json_dependencies import dependency_tree_from_json
from semparse_models.inference.spanning_trees import best_heads
from semparse_models.losses.loss import LossValue
from semparse_models.metrics.dependencies import DependencyMetric
from semparse_models.modules import layers
from semparse_models.modules.batch import EncodedBatch
from semparse_models.structures import Sentence
from semparse_models.structures.dependencies import SYNTAX, DependencyTree
from semparse_models.structures.parts import Floats, Indices
from semparse_models.tasks.dependencies.scores import HeadScorer
from semparse_models.tasks.task import Metric, Parses, Task, TaskContext


def _lengths(batch: EncodedBatch) -> Indices:
    return np.array([len(sentence) for sentence in batch.sentences])


def _own_tokens(batch: EncodedBatch) -> Tensor:
    """(tokens, dim): the vectors of the batch's sentences, and of no other."""
    starts = np.array([start for _, start in batch.placed])
    return layers.rows(batch.tokens, layers.ranges(starts, _lengths(batch)))


def _head_indices(tree: DependencyTree) -> Indices:
    """As decoders have them: the root is its own head."""
    return np.array([token if head is None else head for token, head in enumerate(tree.heads)])


@Task.register("dependencies")
class DependencyTask(Task):
    """The best tree with one root, whose arcs may cross, and then a relation for each of its arcs.

    A tree's score is the sum of its unlabelled arcs' scores, so only chosen arcs need relations.
    """

    standard_name = SYNTAX
    reported = ("las", "uas", "upos_accuracy")

    def __init__(self, context: TaskContext, hidden_dim: int = 200) -> None:
        super().__init__(context)
        of_roots, of_others = self.labels["root_relations"], self.labels["relations"]
        self._relations: list[str] = sorted({*of_roots, *of_others})
        self._tags: list[str] = self.labels["upos"]
        # (2, relations): which ones a token may have if it has a head, and if it is the root.
        self._allowed = np.array([np.isin(self._relations, own) for own in (of_others, of_roots)])
        self.heads = HeadScorer(context.input_dim, hidden_dim)
        self.arc_encoder = layers.PairEncoder(context.input_dim, hidden_dim, True, True)
        self.relation = nn.Linear(hidden_dim, len(self._relations))
        if self._tags:
            self.upos = layers.tanh_mlp(context.input_dim, hidden_dim, len(self._tags))

    @overrides
    def from_json(self, value: Any, sentence: Sentence) -> Any:
        return dependency_tree_from_json(value, sentence)

    @overrides
    def learn_labels(self, sentences: Sequence[Sentence]) -> dict[str, list[str]]:
        trees = list(map(self.annotation, sentences))
        return {
            "root_relations": sorted({tree.relations[tree.root] for tree in trees}),
            "relations": sorted({arc.label for tree in trees for arc in tree.arcs}),
            "upos": sorted({tag for tree in trees for tag in tree.upos if tag}),
        }

    @overrides
    def row_labels(self) -> Mapping[str, Sequence[str]]:
        by_layer = {"relation": self._relations, "upos.4": self._tags}
        return {
            f"{layer}.{weights}": labels
            for layer, labels in by_layer.items()
            for weights in ("weight", "bias")
        }

    @overrides
    def new_metric(self) -> Metric:
        return DependencyMetric()

    def _score_heads(self, batch: EncodedBatch) -> list[Floats]:
        """For each sentence, (dependents, heads)."""
        return list(self.heads(_own_tokens(batch), _lengths(batch)).parts)

    def _score_relations(self, batch: EncodedBatch, heads: Sequence[Indices]) -> Tensor:
        """(tokens, relations), for the arcs from these heads."""
        lengths = _lengths(batch)
        head_rows = np.concatenate(heads) + np.repeat(layers.offsets(lengths), lengths)
        projected = self.arc_encoder.project(_own_tokens(batch))
        arcs = self.arc_encoder(projected, head_rows, np.arange(len(head_rows)))
        scores: Tensor = self.relation(arcs)
        return scores

    def _score_tags(self, batch: EncodedBatch) -> Tensor:
        """(tokens, tags)"""
        scores: Tensor = self.upos(_own_tokens(batch))
        return scores

    def _choice_loss(
        self, scores: Tensor, options: Sequence[str], gold: Sequence[str | None]
    ) -> LossValue:
        """Tokens whose gold label is not among the options are left out."""
        ids = {label: index for index, label in enumerate(options)}
        answers = torch.tensor([ids.get(label or "", -1) for label in gold], device=scores.device)
        return LossValue(self.loss.choices(scores[answers >= 0], answers[answers >= 0]))

    @overrides
    def losses(self, batch: EncodedBatch) -> Iterator[LossValue]:
        trees = list(map(self.annotation, batch.sentences))
        heads = list(map(_head_indices, trees))
        yield self.loss.heads(self.heads(_own_tokens(batch), _lengths(batch)), heads)
        relations = [relation for tree in trees for relation in tree.relations]
        yield self._choice_loss(self._score_relations(batch, heads), self._relations, relations)
        if self._tags:
            tags = [tag for tree in trees for tag in tree.upos]
            yield self._choice_loss(self._score_tags(batch), self._tags, tags)

    def _best_relations(self, batch: EncodedBatch, heads: Sequence[Indices]) -> list[str]:
        scores = layers.to_array(batch.scores(self._score_relations, heads))
        is_root = np.concatenate([own == np.arange(len(own)) for own in heads])
        best = np.where(self._allowed[is_root.astype(int)], scores, -np.inf).argmax(axis=1)
        return [self._relations[index] for index in best.tolist()]

    def _best_tags(self, batch: EncodedBatch) -> Sequence[str | None]:
        if not self._tags:
            return [None] * sum(map(len, batch.sentences))
        best = batch.scores(self._score_tags).argmax(dim=1)
        return [self._tags[index] for index in best.tolist()]

    @overrides
    def parse(self, batch: EncodedBatch) -> Parses:
        heads = best_heads(batch.scores(self._score_heads))
        relations, tags = self._best_relations(batch, heads), self._best_tags(batch)
        parsed, start = [], 0
        for sentence, own in zip(batch.sentences, heads, strict=True):
            end = start + len(sentence)
            tree = DependencyTree(
                tuple(None if head == token else head for token, head in enumerate(own.tolist())),
                tuple(relations[start:end]),
                tuple(tags[start:end]),
            )
            parsed.append(self.with_annotation(sentence, tree))
            start = end
        return Parses(parsed, [True] * len(parsed))
