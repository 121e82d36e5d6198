"""What all the Models share: parsing, and scoring the parses."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import repeat
from typing import Any

import torch
from allennlp.models import Model
from overrides import overrides

from semparse_models.compat.processes import gathered
from semparse_models.errors import NotFiniteError
from semparse_models.metrics.tally import merged
from semparse_models.models.cores import share_cores
from semparse_models.modules.batch import Encoded
from semparse_models.modules.precision import without_onednn
from semparse_models.modules.pruning.recall import PruningTally
from semparse_models.structures import Sentence
from semparse_models.tasks.task import Task
from semparse_models.tasks.trees.task import TreeTask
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

    def _with_lemmas(self, sentence: Sentence) -> Sentence:
        columns = sentence.words, sentence.tags or repeat(None), repeat(self.vocab.language)
        return replace(sentence, lemmas=tuple(map(lemmatize, *columns)))

    def _parse(self, batch: Encoded, sentences: Sequence[Sentence], names: Any) -> list[Sentence]:
        share_cores()
        sentences = [self._with_tags(sentence) for sentence in sentences]
        if "trees" not in names and isinstance(trees := self.tasks.get("trees"), TreeTask):
            sentences = trees.tagged(batch.holding(sentences))
        for task in (task for name, task in self.tasks.items() if name in names):
            sentences, exact = task.parse(batch.holding(sentences))
            self._decodes.update(exact)
        return [self._with_lemmas(sentence) for sentence in sentences]

    def _warn_of_unused(self, sentences: Sequence[Sentence]) -> None:
        for name in _ANNOTATIONS.keys() - self.tasks.keys() - self._warned if self.tasks else ():
            if any(getattr(sentence, _ANNOTATIONS[name]) for sentence in sentences):
                logger.warning("The model lacks the task %s, and ignores its annotation", name)
                self._warned.add(name)

    def _evaluate(self, batch: Encoded) -> list[Sentence]:
        gold = [sentence for sentence, _ in batch.sentences]
        scored = {name for name, task in self.tasks.items() if any(map(task.annotates, gold))}
        needed = scored or set(self.tasks)  # With nothing to score, everything is wanted.
        parsed = self._parse(batch, [sentence.without_answers() for sentence in gold], needed)
        for name in scored:
            self.tasks[name].review(gold, parsed)
            self.tasks[name].review_unaided(gold, batch.holding(parsed))
        self._pruned.add(batch, self.max_span_width)
        return parsed

    @torch.inference_mode()
    def parse(
        self,
        sentences: Sequence[Sentence],
        tasks: Collection[str] | None = None,
        frames: Collection[str] | None = None,
    ) -> list[Sentence]:
        """Each sentence's analyses, or those in `tasks`. Given tags, targets and frames are kept.

        With `frames`, targets that can evoke none of them are not looked for.
        """
        with naming(sentences), without_onednn():
            batch = self.encode(sentences)._replace(frames=frames)
            return self._parse(batch, sentences, tasks or self.tasks)

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = {
            f"{name}_{key}": value
            for name, task in sorted(self.tasks.items())
            for key, value in task.figures(reset).items()
        }
        decodes = sum(gathered(self._decodes), Counter[bool]()) if reset else self._decodes
        metrics["inexact_share"] = decodes[False] / max(decodes.total(), 1)
        if reset:
            metrics |= merged(gathered(self._pruned)).results()
            self._decodes, self._pruned = Counter(), PruningTally()
        return metrics
