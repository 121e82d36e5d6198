"""What the joint parser asks of each of its tasks."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from torch import nn

from semparse_models.compat.processes import gathered
from semparse_models.losses.loss import LossValue
from semparse_models.metrics.tally import merged
from semparse_models.modules.batch import Encoded
from semparse_models.structures import Sentence

#: The figures of an official scorer that training and `allennlp evaluate` report.
_REPORTED = {"precision", "recall", "f1", "accuracy", "ambiguous_accuracy", "tag_accuracy"}


class Scorer(Protocol):
    def add(self, gold: Sentence, system: Sentence) -> None: ...

    def results(self) -> dict[str, float]: ...


class Task(nn.Module):
    """Turns records into decoding problems, and solutions back into records."""

    _tally: Scorer | None = None

    def annotates(self, sentence: Sentence) -> bool:
        """Whether the sentence has gold annotation of this kind."""
        raise NotImplementedError

    def losses(self, batch: Encoded) -> Iterator[LossValue]:
        """The terms of the loss on annotated sentences."""
        raise NotImplementedError

    def parse(self, batch: Encoded) -> tuple[list[Sentence], list[bool]]:
        """The sentences with this task's analysis, and whether each decode was exact."""
        raise NotImplementedError

    def official_scorer(self) -> Scorer:
        raise NotImplementedError

    def review(self, gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> None:
        """Scores what the last call of `parse` gave."""
        self._tally = self._tally or self.official_scorer()
        for expected, found in zip(gold, parsed, strict=True):
            if self.annotates(expected):
                self._tally.add(expected, found)

    def review_unaided(self, gold: Sequence[Sentence], parsed: Encoded) -> None:
        """Scores a parse with no help, for a task that `review` gives some, such as targets."""

    def figures(self, reset: bool) -> dict[str, float]:
        """Those of all workers' reviews since the last reset. Until the next, only our own F1."""
        tally = self._tally
        if reset:
            tally, self._tally = merged(gathered(tally)), None
        results = tally.results() if tally else {}
        return {k: v for k, v in results.items() if k in _REPORTED and (reset or k == "f1")}
