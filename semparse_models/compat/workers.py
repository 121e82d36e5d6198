"""Communication between the workers of distributed training."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from torch import distributed

Value = TypeVar("Value")

IS_ALONE = ContextVar("is_alone", default=False)
#: The file in which the workers of one machine find each other, instead of on a TCP port.
MEETING_FILE = ContextVar[str | None]("meeting_file", default=None)


def join_workers(init_method: str, **options: Any) -> None:
    if path := MEETING_FILE.get():
        init_method = f"file://{path}"
    distributed.init_process_group(init_method=init_method, **options)


def rank_and_count() -> tuple[int, int]:
    """This worker's rank, and how many workers there are."""
    if IS_ALONE.get() or not (distributed.is_available() and distributed.is_initialized()):
        return 0, 1
    return distributed.get_rank(), distributed.get_world_size()


def gathered(value: Value) -> list[Value]:
    """Gathers every worker's value, in order of rank. Every worker must make this call."""
    _, count = rank_and_count()
    values = [value] * count
    if count > 1:
        distributed.all_gather_object(values, value)
    return values


@contextmanager
def ignoring_other_workers() -> Iterator[None]:
    """In this block, AllenNLP and this module act as if training were not distributed."""
    before = IS_ALONE.set(True)
    try:
        yield
    finally:
        IS_ALONE.reset(before)
