"""Checks that a GPU which the user asked for can be used."""

import torch

from semparse_models.errors import InputError


def check_device(number: int) -> None:
    """A number below 0 is the CPU.

    AllenNLP's own check only counts the devices, and torch counts those whose driver is too old.
    """
    if number < 0:
        return
    if not torch.backends.cuda.is_built():
        reason = "this build of torch has no CUDA"
    elif not torch.cuda.is_available():
        reason = f"torch finds no GPU with a driver for CUDA {torch.version.cuda}"
    elif number >= torch.cuda.device_count():
        reason = f"the last GPU is number {torch.cuda.device_count() - 1}"
    else:
        return
    raise InputError(f"cannot use GPU {number}: {reason}; the device -1 is the CPU")
