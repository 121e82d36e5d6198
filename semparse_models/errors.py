"""The errors that commands report in one message, without a traceback."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from os import PathLike

#: How to train with less memory.
SMALLER_BATCHES = "halve data_loader.batch_words, double trainer.num_gradient_accumulation_steps"


class InputError(ValueError):
    """Something the user gave is wrong: a file, a path, a config or one input."""

    def __init__(
        self, problem: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(problem, path, line)
        self.problem = problem
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}: {self.problem}" if place else self.problem


class NotFiniteError(ArithmeticError):
    """A score or a loss is NaN or infinite."""


def is_out_of_memory(error: BaseException) -> bool:
    """torch and CuPy each have a class of this name, and torch has none for the CPU."""
    is_named = type(error).__name__ == "OutOfMemoryError"
    return is_named or isinstance(error, MemoryError) or "can't allocate memory" in str(error)


def is_expected(error: BaseException) -> bool:
    """Whether the input or the machine caused it, and not a bug in the program."""
    return isinstance(error, InputError | NotFiniteError | OSError) or is_out_of_memory(error)


def message_for(error: Exception, memory_remedy: str) -> str:
    """For an expected error. The remedy is shown if the error is a lack of memory."""
    if not is_out_of_memory(error):
        return str(error)
    return f"out of memory ({str(error).partition('. ')[0] or 'on the CPU'}); {memory_remedy}"


def check_name(name: str, known: Collection[str], problem: str) -> None:
    """Refuses a name that is not known, and offers the nearest that is."""
    if name not in known:
        nearest = get_close_matches(name, list(known), 1, cutoff=0)
        raise InputError(f"{problem}; did you mean {nearest[0]!r}?" if nearest else problem)


@contextmanager
def located(path: str | PathLike[str], line: int | None = None) -> Iterator[None]:
    """Adds this path and line to any `InputError` that is raised without a path."""
    try:
        yield
    except InputError as error:
        if error.path is not None:
            raise
        raise InputError(error.problem, path, error.line or line) from None
