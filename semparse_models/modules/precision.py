"""Which of torch's kernels do the arithmetic."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from threading import Lock
from typing import Any

import torch


@cache
def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision(device: torch.device, wanted: bool) -> AbstractContextManager[Any]:
    """bfloat16, where the hardware has it. Emulated, it is far slower than float32."""
    if wanted and _has_bfloat16(device):
        return torch.autocast(device.type, torch.bfloat16)
    return nullcontext()


def full_precision(device: torch.device) -> AbstractContextManager[Any]:
    """Suspends `trainer.use_amp`, which is for the encoder alone.

    Scores are summed over whole structures and compared by the decoders, so they need float32.
    """
    return torch.autocast(device.type, enabled=False)


class _OneDnnSwitch:
    """torch has one switch for all threads, so the last thread to finish is the one to reset it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._users = 0
        self._was_enabled = True

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._was_enabled = bool(torch.backends.mkldnn.enabled)
                torch.backends.mkldnn.enabled = False  # type: ignore[assignment]
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                torch.backends.mkldnn.enabled = self._was_enabled  # type: ignore[assignment]


_ONEDNN_OFF = _OneDnnSwitch()


def without_onednn() -> AbstractContextManager[None]:
    """oneDNN keeps a kernel for each shape that it meets, so memory would grow with the text."""
    return _ONEDNN_OFF
