"""What the joint parser asks of each of its tasks."""

from collections.abc import Iterator
from typing import Protocol

from torch import nn

from semparse_models.losses.loss import LossValue
from semparse_models.models.batch import Encoded
from semparse_models.structures import Sentence


class Scorer(Protocol):
    def add(self, gold: Sentence, system: Sentence) -> None: ...

    def results(self) -> dict[str, float]: ...


class Task(nn.Module):
    """Turns records into decoding problems, and solutions back into records."""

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
