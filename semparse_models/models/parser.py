"""What all the Models share: parsing, and scoring the parses."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from allennlp.models import Model
from overrides import overrides

from semparse_models.errors import NotFiniteError
from semparse_models.models.batch import Encoded
from semparse_models.models.pruner_metrics import PruningTally
from semparse_models.models.task import Task
from semparse_models.structures import Sentence
from semparse_models.text.words import lemmatize

logger = logging.getLogger(__name__)

_ANNOTATIONS = {"frames": "frames", "dm": "graph", "trees": "tree"}


@contextmanager
def naming(sentences: Sequence[Sentence]) -> Iterator[None]:
    """Adds the sentences to the message of any `NotFiniteError`."""
    try:
        yield
    except NotFiniteError as error:
        listing = "".join(f"\n  {sentence.text[:200]}" for sentence in sentences)
        remedy = "in training, try a lower learning rate"
        raise NotFiniteError(f"{error} ({remedy}). The batch's sentences:{listing}") from None


def _with_lemmas(sentence: Sentence) -> Sentence:
    tags = sentence.tags or (None,) * len(sentence)
    return replace(sentence, lemmas=tuple(map(lemmatize, sentence.words, tags)))


class Parser(Model):
    default_predictor = "joint_parser"
    #: How many words, padding included, are best parsed at once.
    batch_words = 1000

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        #: Trees come first, since their tags help the frames task to look up lexical units.
        self.tasks: dict[str, Task] = {}
        self.max_span_width = 0
        self._decodes: Counter[bool] = Counter()
        self._pruned = PruningTally()
        self._warned: set[str] = set()

    def encode(self, sentences: Sequence[Sentence]) -> Encoded:
        raise NotImplementedError

    def _with_tags(self, sentence: Sentence) -> Sentence:
        tagger = self.vocab.word_features and self.vocab.word_features.tagger
        if sentence.tags is None and "trees" not in self.tasks and tagger:
            return replace(sentence, tags=tagger(sentence.words))
        return sentence

    def _parse(self, batch: Encoded, sentences: Sequence[Sentence], names: Any) -> list[Sentence]:
        sentences = [self._with_tags(sentence) for sentence in sentences]
        for task in (task for name, task in self.tasks.items() if name in names):
            sentences, exact = task.parse(batch.holding(sentences))
            self._decodes.update(exact)
        return [_with_lemmas(sentence) for sentence in sentences]

    def _warn_of_unused(self, sentences: Sequence[Sentence]) -> None:
        for name in _ANNOTATIONS.keys() - self.tasks.keys() - self._warned if self.tasks else ():
            if any(getattr(sentence, _ANNOTATIONS[name]) for sentence in sentences):
                logger.warning("The model lacks the task %s, and ignores its annotation", name)
                self._warned.add(name)

    def _evaluate(self, batch: Encoded) -> list[Sentence]:
        gold = [sentence for sentence, _ in batch.sentences]
        scored = {name for name, task in self.tasks.items() if any(map(task.annotates, gold))}
        # Frames need tags, as in `parse`. With nothing to score, everything is wanted.
        needed = scored | {"trees"} if "frames" in scored else scored or set(self.tasks)
        parsed = self._parse(batch, [sentence.without_answers() for sentence in gold], needed)
        for name in scored:
            self.tasks[name].review(gold, parsed)
        self._pruned.add(batch, self.max_span_width)
        return parsed

    @torch.no_grad()
    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Every analysis of each sentence. Given tags, targets and their frames are kept."""
        with naming(sentences):
            return self._parse(self.encode(sentences), sentences, self.tasks)

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = {
            f"{name}_{key}": value
            for name, task in sorted(self.tasks.items())
            for key, value in task.figures(reset).items()
        }
        metrics["inexact_share"] = self._decodes[False] / max(self._decodes.total(), 1)
        if reset:
            metrics |= self._pruned.results()
            self._decodes, self._pruned = Counter(), PruningTally()
        return metrics
