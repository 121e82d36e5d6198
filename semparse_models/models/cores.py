"""One limit on the cores of the encoder and of the decoders."""

import os
from functools import cache, partial

import torch

from semparse_models.threads import limit_cores


def share_cores() -> None:
    """Keeps this thread's kernels to as many cores as torch has, as by `OMP_NUM_THREADS`."""
    give_forked_children_one_core()
    limit_cores(torch.get_num_threads())


@cache
def give_forked_children_one_core() -> None:
    """From now on, torch uses one thread in any process that is forked from this one.

    A child inherits the record of its parent's OpenMP threads but not the threads, and would wait
    for them for ever. The workers of torch's own data loader avoid that in the same way.
    """
    if hasattr(os, "register_at_fork"):  # Windows cannot fork.
        os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))
