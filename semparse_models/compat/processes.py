"""What the workers of distributed training need of each other."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

Value = TypeVar("Value")


def place() -> tuple[int, int]:
    """This worker's rank, and how many there are."""
    from allennlp.common import util
    from torch import distributed

    return (
        (distributed.get_rank(), distributed.get_world_size()) if util.is_distributed() else (0, 1)
    )


def gathered(value: Value) -> list[Value]:
    """Every worker's value, by rank. All must call this at the same point."""
    from torch import distributed

    values = [value] * place()[1]
    if len(values) > 1:
        distributed.all_gather_object(values, value)
    return values


@contextmanager
def alone() -> Iterator[None]:
    """Inside it, AllenNLP and this module act as if there were no other worker."""
    from allennlp.common import util

    stock, util.is_distributed = util.is_distributed, lambda: False
    try:
        yield
    finally:
        util.is_distributed = stock
