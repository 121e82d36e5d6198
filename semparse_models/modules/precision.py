"""bfloat16 arithmetic, where the hardware has it. Emulated, it is far slower than float32."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import torch


@cache
def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision(device: torch.device, wanted: bool) -> AbstractContextManager[Any]:
    if wanted and _has_bfloat16(device):
        return torch.autocast(device.type, torch.bfloat16)
    return nullcontext()
