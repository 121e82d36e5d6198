"""Stands in for CuPy: arrays are numpy's, and kernels are compiled with g++ against host.h."""

import ctypes
import functools
import re
import subprocess
import tempfile
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np

_AS_NUMPYS = [
    "concatenate",
    "exp",
    "flatnonzero",
    "lexsort",
    "maximum",
    "searchsorted",
    "stack",
    "where",
]


class DeviceArray(np.ndarray):
    """Kernels take only these, so an array that was never uploaded is caught."""


@functools.cache
def _library(code):
    names = re.findall(r"^KERNEL (?:__launch_bounds__\(.*?\)\s)?(\w+)", code, re.MULTILINE)
    launchers = (
        f'extern "C" int run_{n}(int* s, void** v) {{ return launch({n}, s, v); }}' for n in names
    )
    with tempfile.TemporaryDirectory() as folder:
        header = Path(__file__).with_name("host.h")
        flags = "-std=c++17", "-O1", "-fno-strict-aliasing", "-shared", "-fPIC", "-Wl,-Bsymbolic"
        command = [
            "g++",
            *flags,
            *["-DHAS_BARRIERS"] * ("__syncthreads" in code),
            "-include",
            header,
            "-x",
            "c++",
            "-",
            "-o",
            f"{folder}/kernels.so",
        ]
        subprocess.run(command, input="\n".join([code, *launchers]), text=True, check=True)
        return ctypes.CDLL(f"{folder}/kernels.so")


def _launch(code, name, grid, block, arguments):
    assert min(grid) > 0 and grid[1] <= 65_535
    values, codes = [], []
    for own in arguments:
        is_array = isinstance(own, DeviceArray)
        assert own.flags.c_contiguous if is_array else isinstance(own, np.generic), (
            name,
            type(own),
        )
        values.append(np.array([own.ctypes.data, own.size] if is_array else [own]))
        codes.append(own.itemsize * (-1 if own.dtype.kind == "f" else 1) * (100 if is_array else 1))
    sizes = np.array([*grid, *block, len(codes), *codes], np.int32)
    pointers = np.array([own.ctypes.data for own in values])
    status = _library(code)[f"run_{name}"](
        *(ctypes.c_void_p(own.ctypes.data) for own in (sizes, pointers))
    )
    assert not status, f"{name}: {['', 'wrong arguments', 'out of bounds'][status]}"


class _Stream(nullcontext):
    """Every launch has ended when it returns."""

    def __init__(self, non_blocking=False):
        super().__init__()

    def record(self):
        pass

    def wait_event(self, event):
        pass


class HostCupy:
    """It reports `free` bytes, and refuses an array of over `limit`."""

    def __init__(self):
        self.free = self.limit = 2**30
        self.largest = 0
        runtime = SimpleNamespace(getDevice=lambda: 0, memGetInfo=lambda: (self.free, 2**31))
        self.cuda = SimpleNamespace(
            runtime=runtime,
            Device=nullcontext,
            Stream=_Stream,
            get_current_stream=_Stream,
        )

    def asarray(self, array):
        assert isinstance(array, np.ndarray)
        if array.nbytes > self.limit:
            raise MemoryError
        self.largest = max(self.largest, array.nbytes)
        return array if isinstance(array, DeviceArray) else array.copy().view(DeviceArray)

    def asnumpy(self, array):
        return np.array(array)

    def full(self, shape, value, dtype=float):
        return self.asarray(np.full(shape, value, dtype))

    def zeros(self, shape, dtype=float):
        return self.full(shape, 0, dtype)

    def empty(self, shape, dtype=float):
        return self.full(shape, np.nan if np.dtype(dtype).kind == "f" else -1, dtype)

    def __getattr__(self, name):
        """Like CuPy's, these functions refuse an array that is on the host."""
        if name not in _AS_NUMPYS:
            raise AttributeError(name)

        def function(*arguments, **options):
            arrays = arguments[0] if isinstance(arguments[0], list) else arguments
            assert isinstance(arrays[0], DeviceArray) and np.ndarray not in map(type, arrays)
            return self.asarray(getattr(np, name)(*arguments, **options))

        return function

    def get_default_memory_pool(self):
        return SimpleNamespace(free_bytes=int, free_all_blocks=int, total_bytes=int)

    def RawModule(self, code, options):
        return SimpleNamespace(
            compile=lambda: _library(code),
            get_function=lambda name: functools.partial(_launch, code, name),
        )
