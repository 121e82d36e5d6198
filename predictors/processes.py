"""Parses batches in forked copies of this process, which share its model's memory.

Over half of parsing is Python, so threads would mostly wait for the interpreter's lock.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing.connection import wait
from threading import Thread
from typing import Any, Self

from semparse_models.inference.interpreting import stop_interpreting
from semparse_models.structures import Sentence

Parse = Callable[[Sequence[Sentence]], list[Sentence]]

#: Only on Linux is it safe to fork a process that has used the system's libraries.
CAN_FORK = sys.platform == "linux"
#: Each child needs memory for a batch of its own, and the parent could not feed many more.
MAX_PROCESSES = 4

#: In a child: how it parses.
_parse: Parse


def _exit_with_parent() -> None:
    parent: Any = multiprocessing.parent_process()
    wait([parent.sentinel])
    os._exit(1)


def _start_child(parse: Parse) -> None:
    """Ctrl-C reaches every process, and is for the parent to handle."""
    global _parse
    _parse = parse
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()


def _parse_in_child(batch: Sequence[Sentence]) -> list[Sentence]:
    return _parse(batch)


class ParsingProcesses:
    """A context in which `map` spreads batches over `count` processes.

    They start at the second batch, so a short input pays nothing for them.
    """

    def __init__(self, parse: Parse, count: int) -> None:
        self._parse, self._count = parse, count
        self._batches = 0
        self._pool: ProcessPoolExecutor | None = None

    def map(self, batches: Sequence[Sequence[Sentence]]) -> Iterator[list[Sentence]]:
        """It returns at once, and the parses come in order as they are ready."""
        self._batches += len(batches)
        if self._batches < 2 or not batches:
            return map(self._parse, batches)
        if self._pool is None:
            # What a first parse loads or compiles is then shared too.
            stop_interpreting()
            self._parse(batches[0][:1])
            context = multiprocessing.get_context("fork")
            self._pool = ProcessPoolExecutor(self._count, context, _start_child, (self._parse,))
        return self._pool.map(_parse_in_child, batches)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            remedy = "if memory is short, set OMP_NUM_THREADS=1"
            raise OSError(f"a process that was parsing has been killed; {remedy}") from None
