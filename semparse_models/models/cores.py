"""One limit on the cores of the encoder and of the decoders."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TypeVar

import torch

from semparse_models.threads import limit_cores

Batch = TypeVar("Batch")
Answer = TypeVar("Answer")


def share_cores() -> None:
    """Keeps this thread's kernels to as many cores as torch has, as by `OMP_NUM_THREADS`."""
    give_forked_children_one_core()
    limit_cores(torch.get_num_threads())


def _set_thread_cores(count: int) -> None:
    """A thread's first call to torch resets its thread count, so this makes that call first."""
    torch.get_num_threads()
    torch.set_num_threads(count)


def two_at_a_time(work: Callable[[Batch], Answer], batches: Sequence[Batch]) -> list[Answer]:
    """Maps `work` over the batches in two threads, each of which has half of torch's cores.

    Much of parsing is Python, which runs on one core. This way the other cores go on with the
    encoder meanwhile. A third thread would mostly wait for the interpreter's lock.
    """
    cores = torch.get_num_threads()
    if min(cores, len(batches)) < 2:
        return list(map(work, batches))
    pool = ThreadPoolExecutor(2, initializer=_set_thread_cores, initargs=(cores // 2,))
    try:
        return list(pool.map(work, batches))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)  # Threads that start later take the last count that was set.


@cache
def give_forked_children_one_core() -> None:
    """From now on, torch uses one thread in any process that is forked from this one.

    A child inherits the record of its parent's OpenMP threads but not the threads, and would wait
    for them for ever. The workers of torch's own data loader avoid that in the same way.
    """
    if hasattr(os, "register_at_fork"):  # Windows cannot fork.
        os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))
