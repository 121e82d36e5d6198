"""One limit on the cores of the encoder and of the decoders."""

import numba
import torch


def share_cores() -> None:
    """Keeps this thread's kernels to as many cores as torch has, as by `OMP_NUM_THREADS`.

    numba takes every core by default, and as it starts it gives them all to torch too, since the
    two have one OpenMP. Processes that share a machine would then spin in each other's way.
    """
    count = torch.get_num_threads()
    numba.set_num_threads(min(count, numba.get_num_threads()))
    if torch.get_num_threads() != count:
        torch.set_num_threads(count)
