"""Where a command's results go."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from semparse_models.errors import InputError
from semparse_models.files import atomic_write, check_output_file, refuse_overwriting

logger = logging.getLogger(__name__)

SOME_INPUTS_FAILED = 3


def end_with_failures(source: object, failures: int) -> None:
    if failures:
        logger.warning(
            "%s: %d of the inputs have an error in place of an analysis", source, failures
        )
        sys.stdout.flush()
        sys.exit(SOME_INPUTS_FAILED)


def output_path(output: str | None) -> Path:
    return Path("/dev/stdout" if output in (None, "-") else str(output)).expanduser()


def check_format_suits_output(format_name: str, output: str | None) -> None:
    if format_name == "xlsx" and output in (None, "-") and sys.stdout.isatty():
        raise InputError("a terminal cannot show xlsx; give --output FILE.xlsx")


@contextmanager
def results_to(output: str | None, *inputs: str | Path) -> Iterator[IO[str]]:
    """Standard output, or a file that is left as it was unless the whole block succeeds.

    `inputs` are the files and folders that the command reads, which it must not overwrite.
    """
    inputs = tuple("/dev/stdin" if str(path) == "-" else path for path in inputs)
    path = output_path(output)
    if output in (None, "-"):
        refuse_overwriting(path, *inputs)
        yield sys.stdout
        return
    check_output_file(path, *inputs)
    with atomic_write(path) as stream:
        yield stream
