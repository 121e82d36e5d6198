"""One GPU: its kernels, its arrays, and batches that fit its memory."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from semparse_models.errors import InputError
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cky.tables import LEFT_IS_TAG, RIGHT_IS_TAG

Answer = TypeVar("Answer")
#: An array on the device.
Array = Any

OPTIONS = ("--std=c++17",)

_THREADS, _MOST_BLOCKS = 64, 65_535
#: A batch has up to this many words, which is enough to fill any device.
_WORDS = 2**17
_REMEDY = "or choose the tree_decoder cky"


def open_cupy() -> Any:
    """Imports CuPy and returns it, after checking that it has a device."""
    try:
        cupy = importlib.import_module("cupy")
    except ImportError:
        raise InputError(
            f"cupy_cky needs CuPy; pip install 'semparse-models[cuda]', {_REMEDY}"
        ) from None
    try:
        cupy.cuda.runtime.getDevice()
    except RuntimeError as error:
        raise InputError(
            f"cupy_cky found no CUDA 13 device ({error}); install NVIDIA's driver, {_REMEDY}"
        ) from None
    return cupy


def source_of(name: str, **constants: int) -> str:
    """The source of a `.cu` file, preceded by the definitions that all kernels share."""
    return with_prelude(Path(__file__).with_name(f"{name}.cu").read_text(), **constants)


def with_prelude(kernels: str, **constants: float) -> str:
    constants |= {"LEFT_IS_TAG": LEFT_IS_TAG, "RIGHT_IS_TAG": RIGHT_IS_TAG}
    defined = "".join(f"#define {name} {value}\n" for name, value in constants.items())
    return defined + Path(__file__).with_name("common.cu").read_text() + kernels


class Kernels:
    """The kernels of one source. CuPy compiles them at their first launch, and caches them."""

    def __init__(self, cupy: Any, source: str) -> None:
        self._module = cupy.RawModule(code=source, options=OPTIONS)
        self._function = cache(self._module.get_function)

    def compile(self) -> None:
        self._module.compile()

    def launch(
        self, name: str, threads: int, items: int, *arguments: Any, together: int = _THREADS
    ) -> None:
        """Launches a kernel on the current stream.

        The grid has `threads` threads along x, in blocks of `together`, and `items` along y.
        """
        if threads and items:
            grid = int(-(-threads // together)), int(min(items, _MOST_BLOCKS))
            typed = [
                np.int32(argument) if isinstance(argument, int | np.integer) else argument
                for argument in arguments
            ]
            self._function(name)(grid, (together,), tuple(typed))


def _batches(
    problems: Sequence[Problem], size: Callable[[int], int], memory: int
) -> Iterator[list[int]]:
    lengths = [len(problem.words) for problem in problems]
    batch: list[int] = []
    words = taken = 0
    for index in sorted(range(len(problems)), key=lengths.__getitem__, reverse=True):
        length, needed = lengths[index], size(lengths[index])
        if batch and (words + length > _WORDS or taken + needed > memory):
            yield batch
            batch, words, taken = [], 0, 0
        batch.append(index)
        words, taken = words + length, taken + needed
    if batch:
        yield batch


class Device:
    """The GPU that is current when this object is made. It must be current at every use too."""

    def __init__(self) -> None:
        self.xp = open_cupy()

    def upload(self, array: ArrayLike, dtype: DTypeLike = np.int32) -> Array:
        return self.xp.asarray(np.ascontiguousarray(array, dtype))

    def log_zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        """An array of minus infinity, which is the log weight of no derivation."""
        return self.xp.full(shape, -np.inf, dtype)

    def kernels(self, name: str) -> Kernels:
        return Kernels(self.xp, source_of(name))

    def free_memory(self) -> int:
        return int(
            self.xp.cuda.runtime.memGetInfo()[0] + self.xp.get_default_memory_pool().free_bytes()
        )

    def in_batches(
        self,
        work: Callable[[list[Problem]], Answer],
        problems: Sequence[Problem],
        size: Callable[[int], int],
    ) -> Iterator[tuple[list[int], Answer]]:
        """Yields each batch's indices and answer. `size` maps a length to bytes.

        A batch has its longest sentences first. It takes half of the free memory, and is halved if
        an allocation still fails.
        """
        pending = list(_batches(problems, size, self.free_memory() // 2))
        while pending:
            batch = pending.pop()
            try:
                answer = work([problems[index] for index in batch])
            except MemoryError:
                if len(batch) == 1:
                    length = len(problems[batch[0]].words)
                    problem = f"a sentence of {length} words does not fit in the GPU's free memory"
                    raise InputError(f"{problem}; free some, {_REMEDY}") from None
                pending += batch[: len(batch) // 2], batch[len(batch) // 2 :]
            else:
                yield batch, answer

    def answers(
        self,
        work: Callable[[list[Problem]], Sequence[Answer]],
        problems: Sequence[Problem],
        size: Callable[[int], int],
    ) -> list[Answer]:
        """Runs `work` in batches, and returns the answers in the problems' order."""
        batches = self.in_batches(work, problems, size)
        found = {index: answer for batch in batches for index, answer in zip(*batch, strict=True)}
        return [found[index] for index in range(len(problems))]
