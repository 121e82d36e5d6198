"""Phrase-structure trees and their tags."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor

from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.decoders.cky import CkyDecoder
from semparse_models.decoders.decoder import TreeDecoder
from semparse_models.losses.loss import Loss, LossValue
from semparse_models.metrics.brackets import BracketMetric
from semparse_models.models.inclusion import include_grammars
from semparse_models.modules.batch import Encoded, Placed, chunks
from semparse_models.modules.layers import rows
from semparse_models.structures import Sentence, Tree
from semparse_models.structures.parts import Flags, TreeSolution, all_spans, averaged, span_index
from semparse_models.tasks.task import Scorer, Task
from semparse_models.tasks.trees.scores import TreeScorer, TreeScores


def _spans(placed: Placed) -> int:
    return len(placed.sentence) ** 2 // 2


def _kept(batch: Encoded, chunk: list[Placed], gold: Sequence[TreeSolution] = ()) -> Flags | None:
    """The spans that survive pruning, and any gold ones."""
    flags = [own for own in batch.kept_constituents(chunk) if own is not None]
    for own, tree in zip(flags, gold, strict=False):
        own[tree.constituents[:, 0]] = True
    return np.concatenate(flags) if flags else None


class TreeTask(Task, FromParams):
    """The config's `model.trees`. `interactions` lets a span see a product of its two edges.

    In parsing, `bias` is added to every labelled span's score.
    """

    def __init__(
        self,
        vocab: JointVocabulary,
        input_dim: int,
        decoder: TreeDecoder,
        loss: Loss,
        hidden_dim: int = 100,
        interactions: bool = False,
        bias: float = 0.0,
    ) -> None:
        super().__init__()
        self._chains: list[str] = vocab.labels["chains"]
        self._tags: list[str] = vocab.labels["tags"]
        if not self._chains:
            raise ConfigurationError("the model has the task trees, and no training corpus has one")
        self._chain_ids = {chain: index for index, chain in enumerate(self._chains)}
        self._tag_ids = {tag: index for index, tag in enumerate(self._tags)}
        self._decoder, self._loss, self._bias = decoder, loss, bias
        if isinstance(decoder, CkyDecoder) and decoder.grammar:
            decoder.multiply_by(include_grammars(vocab, decoder.grammar)[0], self._chains)
        self.scorer = TreeScorer(
            input_dim, hidden_dim, len(self._chains), len(self._tags), interactions
        )

    @overrides
    def annotates(self, sentence: Sentence) -> bool:
        return sentence.tree is not None

    @overrides
    def official_scorer(self) -> Scorer:
        return BracketMetric(gold_tags=True)

    def _scores(
        self, tokens: Tensor, chunk: list[Placed], dense: bool, kept: Flags | None, bias: float = 0
    ) -> TreeScores:
        starts, lengths = np.array([(start, len(sentence)) for sentence, start in chunk]).T
        scores: TreeScores = self.scorer(tokens, starts, lengths, dense, kept, bias)
        return scores

    def _gold(self, tree: Tree) -> TreeSolution:
        constituents = [
            (span_index(*span), self._chain_ids[chain])
            for span, chain in tree.chains().items()
            if chain in self._chain_ids
        ]
        return TreeSolution(np.array(constituents, np.int64).reshape(-1, 2))

    @overrides
    def losses(self, batch: Encoded) -> Iterator[LossValue]:
        trees = {start: s.tree.stripped() for s, start in batch.sentences if s.tree}
        for chunk in chunks(batch.sentences, _spans):
            gold = [self._gold(trees[start]) for _, start in chunk]
            kept = _kept(batch, chunk, gold) if self.training else None
            scores = self._scores(batch.tokens, chunk, self._loss.dense, kept)
            yield self._loss.trees(scores, gold, self._decoder)
        tags = {
            position: self._tag_ids[tag]
            for start, tree in trees.items()
            for position, tag in enumerate(tree.tags, start)
            if tag in self._tag_ids
        }
        if tags:
            tag_scores = self.scorer.tag(rows(batch.tokens, np.array(list(tags))))
            gold_tags = torch.tensor(list(tags.values()), device=tag_scores.device)
            yield LossValue(self._loss.choices(tag_scores, gold_tags))

    def tagged(self, batch: Encoded) -> list[Sentence]:
        """Tags that a sentence already has are kept."""
        tag_scores = torch.stack([task.scorer.tag(v) for task, v in batch.views(self)]).mean(dim=0)
        best_tags = tag_scores.argmax(dim=1).tolist()
        sentences = []
        for sentence, start in batch.sentences:
            given = enumerate(sentence.tags or (None,) * len(sentence), start)
            tags = tuple(tag or self._tags[best_tags[place]] for place, tag in given)
            sentences.append(replace(sentence, tags=tags))
        return sentences

    @overrides
    def parse(self, batch: Encoded) -> tuple[list[Sentence], list[bool]]:
        batch, solutions, parsed = batch.holding(self.tagged(batch)), [], []
        for chunk in chunks(batch.sentences, _spans):
            kept = _kept(batch, chunk)
            scores = [
                task._scores(v, chunk, False, kept, self._bias) for task, v in batch.views(self)
            ]
            views = [
                own.tensor_parts if self._decoder.takes_tensors else own.parts for own in scores
            ]
            pairs = zip(averaged(views), chunk, strict=True)
            problems = [replace(own, words=s.words, tags=s.tags) for own, (s, _) in pairs]
            solutions += self._decoder.trees(problems)
        for (sentence, _), solution in zip(batch.sentences, solutions, strict=True):
            spans = all_spans(len(sentence))[solution.constituents[:, 0]].tolist()
            labels = solution.constituents[:, 1]
            chains = {(i, j): self._chains[k] for (i, j), k in zip(spans, labels, strict=True)}
            tree = Tree.from_chains(chains, tuple(map(str, sentence.tags or ())), sentence.words)
            parsed.append(replace(sentence, tree=tree, tree_fallback=solution.is_fallback))
        return parsed, [solution.exact for solution in solutions]
