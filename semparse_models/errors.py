"""The errors that commands report in one message, without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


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


@contextmanager
def located(path: str | PathLike[str], line: int | None = None) -> Iterator[None]:
    """Gives a place to any `InputError` raised without one."""
    try:
        yield
    except InputError as error:
        if error.path is not None:
            raise
        raise InputError(error.problem, path, error.line or line) from None
