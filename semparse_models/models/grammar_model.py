"""A Model that is a grammar, or a product of several, and has no neural weights."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides

from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.decoders.cky import CkyDecoder
from semparse_models.decoders.decoder import TreeDecoder
from semparse_models.errors import InputError
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.parser import GrammarParser
from semparse_models.metrics.brackets import BracketMetric
from semparse_models.models.inclusion import include_grammars
from semparse_models.models.parser import Parser
from semparse_models.modules.batch import Encoded, Placed
from semparse_models.structures import Sentence
from semparse_models.tasks.task import Scorer, Task


class _GrammarTask(Task):
    parser: GrammarParser | None = None

    @overrides
    def annotates(self, sentence: Sentence) -> bool:
        return sentence.tree is not None

    @overrides
    def official_scorer(self) -> Scorer:
        return BracketMetric(gold_tags=True)

    @overrides
    def parse(self, batch: Encoded) -> tuple[list[Sentence], list[bool]]:
        if self.parser is None:
            raise InputError(
                "the model has no grammar; train it with split_merge or inside_outside"
            )
        sentences = [sentence for sentence, _ in batch.sentences]
        parses = self.parser.parse([Problem(own.words, own.tags) for own in sentences])
        return [
            replace(own, tags=tree.tags, tree=tree, tree_fallback=not is_whole)
            for own, (tree, is_whole) in zip(sentences, parses, strict=True)
        ], []


@Model.register("grammar_parser")
class GrammarModel(Parser):
    """Its grammars are in the vocabulary. They come from a trainer or `tree_decoder.grammar`."""

    batch_words = 50_000

    def __init__(self, vocab: Vocabulary, tree_decoder: TreeDecoder | None = None) -> None:
        super().__init__(vocab)
        decoder = tree_decoder or CkyDecoder()
        if not isinstance(vocab, JointVocabulary):
            raise ConfigurationError("the grammar parser needs `vocabulary: {type: 'joint'}`")
        if not isinstance(decoder, CkyDecoder):
            raise ConfigurationError("this tree_decoder cannot parse with a grammar; choose cky")
        self.decoder, self.trees = decoder, _GrammarTask()
        self.tasks = {"trees": self.trees}
        self._fallbacks: list[bool] = []
        # AllenNLP finds a model's device from its first parameter.
        self.anchor = torch.nn.Parameter(torch.zeros(1), requires_grad=False)
        self.use(include_grammars(vocab, decoder.grammar) if decoder.grammar else vocab.grammars)

    def use(self, grammars: Sequence[Grammar]) -> None:
        self.vocab.grammars = list(grammars)
        self.trees.parser = self.decoder.parser(grammars) if grammars else None

    @overrides
    def encode(self, sentences: Sequence[Sentence]) -> Encoded:
        return Encoded(self.anchor, [Placed(sentence, 0) for sentence in sentences])

    @overrides(check_signature=False)
    def forward(self, sentences: list[Sentence], task: list[str] | None = None) -> dict[str, Any]:
        """The `parsed` sentences. There is no loss."""
        self._warn_of_unused(sentences)
        parsed = self._evaluate(self.encode(sentences))
        self._fallbacks += [sentence.tree_fallback for sentence in parsed]
        return {"parsed": parsed}

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = {k: v for k, v in super().get_metrics(reset).items() if k.startswith("trees_")}
        metrics["trees_fallback_share"] = sum(self._fallbacks) / max(len(self._fallbacks), 1)
        self._fallbacks = [] if reset else self._fallbacks
        return metrics
