"""The multitask model: one encoder, and any number of tasks over its vectors."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model, load_archive
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from overrides import overrides
from torch import Tensor, nn

from semparse_models.archives.short_keys import long_form
from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.errors import InputError, NotFiniteError
from semparse_models.losses.loss import Loss, LossValue
from semparse_models.models.cores import share_cores
from semparse_models.models.parser import Parser, listing_sentences_if_not_finite
from semparse_models.models.task_losses import TaskLosses
from semparse_models.models.warm_start import copy_weights
from semparse_models.modules.batch import EncodedBatch, PlacedSentence
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.modules.layers import offsets
from semparse_models.modules.linear import use_fastest_precision
from semparse_models.modules.precision import full_precision
from semparse_models.modules.pruning.pruner import Pruner
from semparse_models.structures import Sentence
from semparse_models.tasks import Task, TaskContext

_TASK_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
#: A transformer's vectors share a large constant part, which any sentence shows.
_SAMPLE = "She said on Monday that , after two years of talks , they would not sell the house ."


def _checked_weights(weights: dict[str, float], tasks: Collection[str]) -> dict[str, float]:
    for name, weight in weights.items():
        if name not in tasks:
            problem = f"model.loss_weights names {name!r}"
            raise ConfigurationError(f"{problem}, and the tasks are {', '.join(tasks)}")
        if not 0 < weight < math.inf:
            raise ConfigurationError(f"model.loss_weights.{name} must be over 0, not {weight}")
    return weights


@Model.register("joint_parser")
class JointParser(Parser):
    """Peng et al. (2018), for any tasks. A task's weights are named after it, as in `dm.scorer`.

    With a pruner and no task, the model is a pruner for other models to use. A batch's loss is the
    mean over its sentences.

    - `pruner_name` is the prefix of the pruner's weights in archives and parameter groups.
    - `loss_weights` multiplies some tasks' losses. Where a sentence teaches several tasks, one with
      a small loss otherwise has little say in the encoder.
    - `dropout` applies to the encoder's output.
    - `start_from` is an archive whose weights training starts from.
    - `from_archive` is not a setting. It is true while an archive loads.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: SentenceEncoder,
        tasks: dict[str, Lazy[Task]] | None = None,
        pruner: Lazy[Pruner] | None = None,
        pruner_name: str = "pruner",
        decoder: Decoder | None = None,
        tree_decoder: TreeDecoder | None = None,
        loss: Loss | None = None,
        dropout: float = 0.0,
        initializer: InitializerApplicator | None = None,
        regularizer: RegularizerApplicator | None = None,
        serialization_dir: str | None = None,
        start_from: str | None = None,
        loss_weights: dict[str, float] | None = None,
        from_archive: bool = False,
    ) -> None:
        super().__init__(vocab, regularizer, serialization_dir)
        if not (tasks or pruner):
            raise ConfigurationError("the model needs one or more tasks, in model.tasks")
        self._loss_weights = _checked_weights(loss_weights or {}, tasks or {})
        self.encoder = encoder
        self.dropout = nn.Dropout(dropout)
        self._pruner_name = pruner_name
        self._add_tasks(
            tasks or {},
            decoder or Decoder.by_name("dp")(),
            tree_decoder or TreeDecoder.by_name("cky")(),
            loss or Loss.by_name("latent_hinge")(),
        )
        self.add_module(pruner_name, self._new_pruner(pruner))

        for part in self._parts:
            self.vocab = part.add_to_vocabulary(self.vocab)
        self.vocab = replace(self.vocab, folder=None, training_sentences=())
        if not from_archive:
            for task in self.tasks.values():
                task.initialize(encoder)
        if initializer:
            initializer(self)
        if start_from and not from_archive:
            trained = load_archive(start_from).model
            if not isinstance(trained, JointParser):
                raise InputError("a model can start only from a joint parser", start_from)
            copy_weights(trained, self)

    @classmethod
    @overrides(check_signature=False)
    def from_params(cls, params: Params, **extras: Any) -> Any:
        return super().from_params(long_form(params), **extras)

    def _add_tasks(
        self,
        lazy_tasks: Mapping[str, Lazy[Task]],
        decoder: Decoder,
        tree_decoder: TreeDecoder,
        loss: Loss,
    ) -> None:
        """A task that another asks for is built first, and so also parses first."""

        def task_named(name: str) -> Task | None:
            if name in lazy_tasks and name not in self.tasks:
                shared = self.vocab, self.encoder.output_dim, loss, decoder, tree_decoder
                context = TaskContext(name, *shared, other_task=task_named)
                self.tasks[name] = lazy_tasks[name].construct(context=context)
                self.add_module(name, self.tasks[name])
            return self.tasks.get(name)

        for name in lazy_tasks:
            if not _TASK_NAME.fullmatch(name):
                raise ConfigurationError(f"a task's name is letters, digits and _, not {name!r}")
            if hasattr(self, name) or name in ("pruner", self._pruner_name):
                raise ConfigurationError(f"the model has a use for the name {name}; choose another")
        for name in lazy_tasks:
            task_named(name)
        self.tasks = dict(sorted(self.tasks.items(), key=lambda item: item[1].parses_last))
        self.max_span_width = max((task.max_span_width for task in self.tasks.values()), default=0)

    def _new_pruner(self, lazy_pruner: Lazy[Pruner] | None) -> Pruner | None:
        if lazy_pruner is None:
            return None
        kinds = {task.part_kind for task in self.tasks.values() if task.part_kind}
        pruner: Pruner = lazy_pruner.construct(
            input_dim=self.encoder.output_dim,
            part_kinds=kinds if self.tasks else None,
            argument_width=self.max_span_width,
        )
        self.max_span_width = self.max_span_width or pruner.max_span_width
        return pruner

    @property
    def _active_pruner(self) -> Pruner | None:
        pruner: Pruner | None = getattr(self, self._pruner_name)
        return pruner

    @property
    def _parts(self) -> list[SentenceEncoder | Task | Pruner]:
        return [self.encoder, *self.tasks.values(), *filter(None, [self._active_pruner])]

    @overrides
    def use_fastest_precision(self) -> None:
        if self.encoder.is_batch_invariant:
            sample = [Sentence.from_words(_SAMPLE.split())]
            use_fastest_precision(self, lambda: self.encoder(sample))

    @overrides
    def save_files(self, folder: Path) -> None:
        super().save_files(folder)
        for part in self._parts:
            part.save_files(folder)

    @overrides
    def encode(self, sentences: Sequence[Sentence]) -> EncodedBatch:
        starts = offsets([len(sentence) for sentence in sentences]).tolist()
        tokens = self.dropout(self.encoder(sentences)).float()
        placed = list(map(PlacedSentence, sentences, starts))
        if self._active_pruner is None:
            return EncodedBatch(tokens, placed)
        with full_precision(tokens.device):
            return EncodedBatch(tokens, placed, self._active_pruner(tokens, placed))

    @overrides
    def finalize(self, training_sentences: Callable[[], Iterable[Sentence]]) -> None:
        with self.evaluating():
            for task in self.tasks.values():
                task.finalize(self.encoder, filter(task.annotates, training_sentences()))

    def _loss_terms(self, batch: EncodedBatch) -> Iterator[tuple[str, int, Iterable[LossValue]]]:
        """For each task and the pruner: its name, how many sentences teach it, and its terms."""
        for name, task in self.tasks.items():
            if (annotated := batch.where(task.annotates)).placed:
                yield name, len(annotated.placed), task.losses(annotated)
        if self._active_pruner:
            gold = list(map(self._gold_structures, batch.sentences))
            yield "pruner", sum(map(bool, gold)), self._active_pruner.losses(batch, gold)

    def _zero_with_gradient(self) -> Tensor:
        """A batch may teach nothing, and other workers still wait for its gradient."""
        trained = (weights for weights in self.parameters() if weights.requires_grad)
        return next(trained, torch.empty(0)).flatten()[:0].sum()

    def _loss(self, batch: EncodedBatch) -> tuple[Tensor, TaskLosses]:
        share_cores()
        total, task_losses = batch.tokens.new_zeros(()), TaskLosses()
        for name, sentence_count, terms in self._loss_terms(batch):
            values, weight = [], self._loss_weights.get(name, 1)
            for term in terms:
                total = total + weight * term.value
                values.append(torch.as_tensor(term.value).item())
                if self.training:
                    self._decodes_by_exactness.update(term.exact)
            if values and sentence_count:
                task_losses.add(name, sum(values), sentence_count)
        if not torch.isfinite(total):
            raise NotFiniteError(f"the loss is {total.item()}")
        if not total.requires_grad:
            total = total + self._zero_with_gradient()
        self._task_losses.update(task_losses)
        return total / len(batch.placed), task_losses

    @overrides(check_signature=False)
    def forward(self, sentences: list[Sentence], task: list[str] | None = None) -> dict[str, Any]:
        """The `loss` and the `task_losses`, and in evaluation the `parsed` sentences too."""
        if not sentences:
            return {"loss": self._zero_with_gradient()}
        self._warn_of_ignored_annotations(sentences)
        with listing_sentences_if_not_finite(sentences):
            batch = self.encode(sentences)
            with full_precision(batch.tokens.device):
                loss, task_losses = self._loss(batch)
                outputs: dict[str, Any] = {"loss": loss, "task_losses": task_losses}
                if not self.training:
                    outputs["parsed"] = self._evaluate(batch)
        return outputs
