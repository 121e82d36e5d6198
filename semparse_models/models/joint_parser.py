"""The multitask model: one encoder, and any of the tasks `frames`, `dm` and `trees`."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn import RegularizerApplicator
from overrides import overrides
from torch import Tensor, nn

from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.errors import NotFiniteError
from semparse_models.losses.loss import Loss
from semparse_models.models.batch import Encoded, Placed
from semparse_models.models.frame_task import FrameTask
from semparse_models.models.graph_task import GraphTask
from semparse_models.models.task import Scorer, Task
from semparse_models.models.tree_task import TreeTask
from semparse_models.models.vocabulary import JointVocabulary
from semparse_models.modules.encoders.encoder import SentenceEncoder
from semparse_models.modules.layers import offsets
from semparse_models.structures import Sentence
from semparse_models.text.words import lemmatize

logger = logging.getLogger(__name__)

_ANNOTATIONS = {"frames": "frames", "dm": "graph", "trees": "tree"}
#: The figures of an official scorer that training and `allennlp evaluate` report.
_REPORTED = {"precision", "recall", "f1", "accuracy", "ambiguous_accuracy", "tag_accuracy"}


@contextmanager
def _naming(sentences: Sequence[Sentence]) -> Iterator[None]:
    try:
        yield
    except NotFiniteError as error:
        listing = "".join(f"\n  {sentence.text[:200]}" for sentence in sentences)
        remedy = "in training, try a lower learning rate"
        raise NotFiniteError(f"{error} ({remedy}). The batch's sentences:{listing}") from None


def _with_lemmas(sentence: Sentence) -> Sentence:
    tags = sentence.tags or (None,) * len(sentence)
    return replace(sentence, lemmas=tuple(map(lemmatize, sentence.words, tags)))


@Model.register("joint_parser")
class JointParser(Model):
    """Peng et al. (2018), with a treebank task added. A task that the config omits is left out.

    `dropout` applies to the encoder's output. A batch's loss is the mean over its sentences.
    """

    default_predictor = "joint_parser"

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: SentenceEncoder,
        frames: Lazy[FrameTask] | None = None,
        dm: Lazy[GraphTask] | None = None,
        trees: Lazy[TreeTask] | None = None,
        decoder: Decoder | None = None,
        tree_decoder: TreeDecoder | None = None,
        loss: Loss | None = None,
        dropout: float = 0.0,
        regularizer: RegularizerApplicator | None = None,
        serialization_dir: str | None = None,
    ) -> None:
        super().__init__(vocab, regularizer, serialization_dir)
        if not isinstance(vocab, JointVocabulary):
            raise ConfigurationError("the joint parser needs `vocabulary: {type: 'joint'}`")
        if not (frames or dm or trees):
            raise ConfigurationError(
                "the model needs one or more of the tasks frames, dm and trees"
            )
        self.encoder = encoder
        self.dropout = nn.Dropout(dropout)
        decoder = decoder or Decoder.by_name("dp")()
        tree_decoder = tree_decoder or TreeDecoder.by_name("cky")()
        loss = loss or Loss.by_name("latent_hinge")()
        shared = {"vocab": vocab, "input_dim": encoder.output_dim, "loss": loss}
        # Trees come first, since their tags help the frames task to look up lexical units.
        self.trees = trees and trees.construct(decoder=tree_decoder, **shared)
        self.dm = dm and dm.construct(decoder=decoder, **shared)
        self.frames = frames and frames.construct(decoder=decoder, graphs=self.dm, **shared)
        named = {"trees": self.trees, "dm": self.dm, "frames": self.frames}
        self.tasks: dict[str, Task] = {name: task for name, task in named.items() if task}
        self._scorers: dict[str, Scorer] = {}
        self._decodes: Counter[bool] = Counter()
        self._lacking = [name for name, task in named.items() if not task]

    def _warn_of_unused(self, sentences: Sequence[Sentence]) -> None:
        for name in tuple(self._lacking):
            if any(getattr(sentence, _ANNOTATIONS[name]) for sentence in sentences):
                logger.warning("The model lacks the task %s, and ignores its annotation", name)
                self._lacking.remove(name)

    def _encode(self, sentences: Sequence[Sentence]) -> Encoded:
        starts = offsets([len(sentence) for sentence in sentences]).tolist()
        return Encoded(self.dropout(self.encoder(sentences)), list(map(Placed, sentences, starts)))

    def _loss(self, batch: Encoded) -> Tensor:
        total = batch.tokens[:0].sum()
        for task in self.tasks.values():
            if (annotated := batch.where(task.annotates)).sentences:
                for term in task.losses(annotated):
                    total = total + term.value
                    self._decodes.update(term.exact if self.training else ())
        if not torch.isfinite(total):
            raise NotFiniteError(f"the loss is {total.item()}")
        return total / len(batch.sentences)

    def _parse(self, batch: Encoded, tasks: Sequence[Task]) -> list[Sentence]:
        sentences = [self._with_tags(sentence) for sentence, _ in batch.sentences]
        starts = [start for _, start in batch.sentences]
        for task in tasks:
            sentences, exact = task.parse(
                Encoded(batch.tokens, list(map(Placed, sentences, starts)))
            )
            self._decodes.update(exact)
        return [_with_lemmas(sentence) for sentence in sentences]

    def _with_tags(self, sentence: Sentence) -> Sentence:
        tagger = self.vocab.word_features and self.vocab.word_features.tagger
        if sentence.tags is None and not self.trees and tagger:
            return replace(sentence, tags=tagger(sentence.words))
        return sentence

    def _evaluate(self, batch: Encoded) -> list[Sentence]:
        gold = [sentence for sentence, _ in batch.sentences]
        scored = {name for name, task in self.tasks.items() if any(map(task.annotates, gold))}
        # Frames need tags, as in `parse`. With nothing to score, everything is wanted.
        needed = scored | {"trees"} if "frames" in scored else scored or set(self.tasks)
        blank = [Placed(sentence.without_answers(), start) for sentence, start in batch.sentences]
        tasks = [task for name, task in self.tasks.items() if name in needed]
        parsed = self._parse(Encoded(batch.tokens, blank), tasks)
        for name in scored:
            if name not in self._scorers:
                self._scorers[name] = self.tasks[name].official_scorer()
            for expected, found in zip(gold, parsed, strict=True):
                if self.tasks[name].annotates(expected):
                    self._scorers[name].add(expected, found)
        return parsed

    @overrides(check_signature=False)
    def forward(self, sentences: list[Sentence], task: list[str] | None = None) -> dict[str, Any]:
        """The `loss` on whatever the sentences have annotated, and in evaluation the `parsed` ones.

        `task` is the multitask reader's name for each sentence's corpus, and is not needed.
        """
        self._warn_of_unused(sentences)
        with _naming(sentences):
            batch = self._encode(sentences)
            outputs: dict[str, Any] = {"loss": self._loss(batch)}
            if not self.training:
                outputs["parsed"] = self._evaluate(batch)
        return outputs

    @torch.no_grad()
    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Every analysis of each sentence. Given tags, targets and their frames are kept."""
        with _naming(sentences):
            return self._parse(self._encode(sentences), list(self.tasks.values()))

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = {
            f"{name}_{key}": value
            for name, scorer in sorted(self._scorers.items())
            for key, value in scorer.results().items()
            if key in _REPORTED and (reset or key == "f1")
        }
        metrics["inexact_share"] = self._decodes[False] / max(self._decodes.total(), 1)
        if reset:
            self._scorers, self._decodes = {}, Counter()
        return metrics
