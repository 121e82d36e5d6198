"""Sentences with their vectors, as the tasks get them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from torch import Tensor

from semparse_models.structures import Sentence

Item = TypeVar("Item")

#: How many spans or pairs of tokens are scored at once, which bounds memory.
_MAX_PARTS = 60_000


class Placed(NamedTuple):
    """A sentence whose vectors begin at the row `start`."""

    sentence: Sentence
    start: int


class Encoded(NamedTuple):
    tokens: Tensor  # (tokens, dim)
    sentences: list[Placed]

    def where(self, test: Callable[[Sentence], bool]) -> "Encoded":
        return Encoded(self.tokens, [placed for placed in self.sentences if test(placed.sentence)])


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
