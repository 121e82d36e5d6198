"""Runs small problems as plain Python, on a machine where numba has not yet compiled their kernel.

Compiling the decoders takes about a minute, and interpreting them for a few sentences about a
second. So a first short text is answered at once, and only a longer one waits for the compiler.
"""

import time
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from semparse_models.kernel_cache import is_compiled

#: The most scores in one call that is interpreted. They take up to a few seconds.
_MAX_SCORES = 1_000_000
#: How much longer this process may spend on interpreting. After that, it compiles.
_seconds_left = 5.0


def stop_interpreting() -> None:
    """For a process that will have much to do, and would rather compile at its start."""
    global _seconds_left
    _seconds_left = 0.0


@cache
def as_python(kernel: Any) -> Callable[..., Any]:
    """A copy of the kernel's function, which calls such copies of the kernels that it uses."""
    function = kernel.py_func
    names = function.__globals__
    used = {name: names.get(name) for name in function.__code__.co_names}
    copies = {name: as_python(value) for name, value in used.items() if is_jitted(value)}
    return FunctionType(function.__code__, names | copies)


def run(kernel: Any, scores: int, *arguments: Any) -> None:
    """Calls a kernel that writes its answers into its arguments, which hold that many scores."""
    global _seconds_left
    if _seconds_left <= 0 or scores > _MAX_SCORES or is_compiled(kernel):
        kernel(*arguments)
        return
    # numba takes a Python float for a double, where numpy would narrow it to fit the other operand.
    doubles = (np.float64(value) if isinstance(value, float) else value for value in arguments)
    start = time.perf_counter()
    with np.errstate(all="ignore"):  # Compiled code takes the log of zero in silence.
        as_python(kernel)(*doubles)
    _seconds_left -= time.perf_counter() - start
