"""The multitask model: one encoder, and any of the tasks `frames`, `dm` and `trees`."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from overrides import overrides
from torch import Tensor, nn

from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.errors import NotFiniteError
from semparse_models.losses.loss import Loss, LossValue
from semparse_models.models.cores import share_cores
from semparse_models.models.parser import Parser, naming
from semparse_models.modules.batch import Encoded, Placed
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.modules.layers import offsets
from semparse_models.modules.pruning.posteriors import Pruner
from semparse_models.modules.pruning.sieve import Sieve
from semparse_models.structures import Sentence
from semparse_models.tasks.frames.descriptions import start_from_descriptions
from semparse_models.tasks.frames.task import FrameTask
from semparse_models.tasks.graphs.task import GraphTask
from semparse_models.tasks.trees.task import TreeTask


@Model.register("joint_parser")
class JointParser(Parser):
    """Peng et al. (2018), with a treebank task added. A task that the config omits is left out.

    `dropout` applies to the encoder's output. A batch's loss is the mean over its sentences. With
    a `pruner` and no task, the model is a pruner for others to use. A `pruner` takes the place of
    any `sieve`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: SentenceEncoder,
        frames: Lazy[FrameTask] | None = None,
        dm: Lazy[GraphTask] | None = None,
        trees: Lazy[TreeTask] | None = None,
        pruner: Lazy[Pruner] | None = None,
        decoder: Decoder | None = None,
        tree_decoder: TreeDecoder | None = None,
        loss: Loss | None = None,
        dropout: float = 0.0,
        initializer: InitializerApplicator | None = None,
        regularizer: RegularizerApplicator | None = None,
        serialization_dir: str | None = None,
        sieve: Lazy[Sieve] | None = None,
    ) -> None:
        super().__init__(vocab, regularizer, serialization_dir)
        if not isinstance(vocab, JointVocabulary):
            raise ConfigurationError("the joint parser needs `vocabulary: {type: 'joint'}`")
        if not (frames or dm or trees or pruner):
            raise ConfigurationError(
                "the model needs one or more of the tasks frames, dm and trees"
            )
        self.encoder = encoder
        self.dropout = nn.Dropout(dropout)
        decoder = decoder or Decoder.by_name("dp")()
        tree_decoder = tree_decoder or TreeDecoder.by_name("cky")()
        loss = loss or Loss.by_name("latent_hinge")()
        shared = {"vocab": vocab, "input_dim": encoder.output_dim, "loss": loss}
        self.trees = trees and trees.construct(decoder=tree_decoder, **shared)
        self.dm = dm and dm.construct(decoder=decoder, **shared)
        self.frames = frames and frames.construct(decoder=decoder, graphs=self.dm, **shared)
        named = {"trees": self.trees, "dm": self.dm, "frames": self.frames}
        self.tasks = {name: task for name, task in named.items() if task}
        self.pruner = pruner and pruner.construct(tasks=set(self.tasks), **shared)
        if sized := self.frames or self.pruner:
            self.max_span_width = sized.max_span_width
        sieve = None if pruner else sieve
        self.sieve = sieve and sieve.construct(
            tasks=set(self.tasks), max_span_width=self.max_span_width, **shared
        )
        if self.frames and self.frames.description_weight and vocab.is_new:
            start_from_descriptions(self.frames, encoder)
        if initializer:
            initializer(self)

    @overrides
    def encode(self, sentences: Sequence[Sentence]) -> Encoded:
        starts = offsets([len(sentence) for sentence in sentences]).tolist()
        tokens = self.dropout(self.encoder(sentences))
        placed = list(map(Placed, sentences, starts))
        if self.sieve and (self.sieve.in_training or not self.training):
            return Encoded(tokens, placed, (self.sieve(tokens, placed),))
        return Encoded(tokens, placed, (self.pruner(sentences, tokens),) if self.pruner else ())

    def _terms(self, batch: Encoded) -> Iterator[LossValue]:
        for task in self.tasks.values():
            if (annotated := batch.where(task.annotates)).sentences:
                yield from task.losses(annotated)
        if self.pruner:
            yield from self.pruner.losses(batch)
        if self.sieve and self.training:
            yield LossValue(self.sieve.loss(batch))

    def _no_loss(self) -> Tensor:
        """A batch may teach nothing, and other workers still wait for its gradient."""
        weights = [own for own in self.parameters() if own.requires_grad] or [torch.empty(0)]
        return weights[0].flatten()[:0].sum()

    def _loss(self, batch: Encoded) -> Tensor:
        share_cores()
        total = batch.tokens.new_zeros(())
        for term in self._terms(batch):
            total = total + term.value
            self._decodes.update(term.exact if self.training else ())
        if not torch.isfinite(total):
            raise NotFiniteError(f"the loss is {total.item()}")
        return (total if total.requires_grad else total + self._no_loss()) / len(batch.sentences)

    @overrides(check_signature=False)
    def forward(self, sentences: list[Sentence], task: list[str] | None = None) -> dict[str, Any]:
        """The `loss` on whatever the sentences have annotated, and in evaluation the `parsed` ones.

        `task` is the multitask reader's name for each sentence's corpus, and is not needed.
        """
        if not sentences:
            return {"loss": self._no_loss()}
        self._warn_of_unused(sentences)
        with naming(sentences):
            batch = self.encode(sentences)
            outputs: dict[str, Any] = {"loss": self._loss(batch)}
            if not self.training:
                outputs["parsed"] = self._evaluate(batch)
        return outputs
