"""Sentences with their vectors, as the tasks get them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from torch import Tensor, nn

from semparse_models.modules.frames import Target
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.parts import Flags

Item = TypeVar("Item")

#: How many spans or pairs of tokens are scored at once, which bounds memory.
_MAX_PARTS = 60_000


class Placed(NamedTuple):
    """A sentence whose vectors begin at the row `start`."""

    sentence: Sentence
    start: int

    def target(self, frame: Frame) -> Target:
        return Target(self.start, len(self.sentence), frame.target[0], frame.target[-1])


class Pruning(Protocol):
    """What one pruner keeps of a batch. `None` stands for everything."""

    def spans(self, targets: Sequence[Target], max_width: int) -> list[Flags] | None:
        """For each target, a flag for each of `all_spans`."""

    def arcs(self, sentences: Sequence[Placed]) -> list[Flags] | None:
        """For each sentence, (heads, dependents)."""

    def constituents(self, sentences: Sequence[Placed]) -> list[Flags] | None:
        """For each sentence, a flag for each of `all_spans`."""


def _union(choices: Sequence[list[Flags] | None], count: int) -> Sequence[Flags | None]:
    if not choices or any(choice is None for choice in choices):
        return [None] * count
    if len(choices) == 1:
        return choices[0] or []
    return [np.any(flags, axis=0) for flags in zip(*choices, strict=True)]


class Encoded(NamedTuple):
    """In an ensemble, `peers` has the other members' modules, each with its member's vectors."""

    tokens: Tensor  # (tokens, dim)
    sentences: list[Placed]
    prunings: tuple[Pruning, ...] = ()
    peers: tuple[tuple[nn.Module, Tensor], ...] = ()
    #: The frames that are wanted, if not all.
    frames: Collection[str] | None = None

    def where(self, test: Callable[[Sentence], bool]) -> "Encoded":
        return self._replace(sentences=[own for own in self.sentences if test(own.sentence)])

    def holding(self, sentences: Sequence[Sentence]) -> "Encoded":
        """The same batch, with other records of the same sentences."""
        starts = [start for _, start in self.sentences]
        return self._replace(sentences=list(map(Placed, sentences, starts)))

    def views(self, task: Item) -> list[tuple[Item, Tensor]]:
        """The task and its like in each other member, with their vectors."""
        return [(task, self.tokens), *((t, v) for t, v in self.peers if isinstance(t, type(task)))]

    def kept_spans(self, targets: Sequence[Target], max_width: int) -> Sequence[Flags | None]:
        return _union([own.spans(targets, max_width) for own in self.prunings], len(targets))

    def kept_arcs(self, sentences: Sequence[Placed]) -> Sequence[Flags | None]:
        return _union([own.arcs(sentences) for own in self.prunings], len(sentences))

    def kept_constituents(self, sentences: Sequence[Placed]) -> Sequence[Flags | None]:
        return _union([own.constituents(sentences) for own in self.prunings], len(sentences))


def chunks(items: Sequence[Item], parts: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Runs of items that are small enough to score together."""
    chunk: list[Item] = []
    size = 0
    for item in items:
        if chunk and size + parts(item) > _MAX_PARTS:
            yield chunk
            chunk, size = [], 0
        chunk.append(item)
        size += parts(item)
    if chunk:
        yield chunk
