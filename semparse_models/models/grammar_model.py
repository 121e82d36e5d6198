"""A Model that is a grammar, or a product of several, and has no neural weights."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from overrides import overrides

from semparse_models.decoders.cky import CkyDecoder
from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.decoders.stored_grammars import find_grammars
from semparse_models.grammar.grammar import Grammar
from semparse_models.losses.loss import Loss
from semparse_models.models.bare_grammar import BareGrammar
from semparse_models.models.cores import Answer, Batch
from semparse_models.models.parser import Parser
from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.structures import Sentence
from semparse_models.tasks import TaskContext
from semparse_models.tasks.grammar.task import GrammarTask


@Model.register("grammar_parser")
class GrammarModel(Parser):
    """Its decoder holds the grammars, which come from a trainer or `tree_decoder.grammar`."""

    batch_words = BareGrammar.batch_words

    def __init__(self, vocab: Vocabulary, tree_decoder: TreeDecoder | None = None) -> None:
        super().__init__(vocab)
        decoder = tree_decoder or CkyDecoder()
        if not isinstance(decoder, CkyDecoder):
            raise ConfigurationError("this tree_decoder cannot parse with a grammar; choose cky")
        self.decoder = decoder
        # The grammar has the labels, and the task needs no vectors, no loss and no other decoder.
        name = GrammarTask.standard_name
        unlabelled = self.vocab.with_labels(name, None)
        context = TaskContext(name, unlabelled, 0, Loss(), Decoder(), decoder, self.tasks.get)
        self.trees = self.tasks[name] = GrammarTask(context)
        # AllenNLP finds a model's device from its first parameter.
        self.anchor = torch.nn.Parameter(torch.zeros(1), requires_grad=False)
        self.use(find_grammars(decoder.grammar, self.vocab.folder))

    def use(self, grammars: Sequence[Grammar]) -> None:
        """From now on, the model parses with these grammars, and saves them."""
        self.decoder.grammars = grammars
        self.trees.parser = self.decoder.parser(grammars) if grammars else None

    @overrides
    def save_files(self, folder: Path) -> None:
        super().save_files(folder)
        self.decoder.save_files(folder)

    @overrides
    def encode(self, sentences: Sequence[Sentence]) -> EncodedBatch:
        return EncodedBatch(self.anchor, [PlacedSentence(sentence, 0) for sentence in sentences])

    @overrides(check_signature=False)
    def map_batches(
        self, work: Callable[[Batch], Answer], batches: Sequence[Batch]
    ) -> list[Answer]:
        """One at a time, since the kernels do nearly all the work, and on all cores."""
        return list(map(work, batches))

    @overrides
    def useful_processes(self) -> int:
        return 1

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = super().get_metrics(reset)
        del metrics["inexact_share"]  # A grammar's pruned search proves nothing either way.
        return metrics
