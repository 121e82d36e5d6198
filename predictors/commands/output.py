"""Where a command's results go."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from semparse_models.errors import InputError
from semparse_models.files import open_for_writing, refuse_overwriting, replacing


@contextmanager
def results_to(output: str | None, *inputs: str | Path) -> Iterator[IO[str]]:
    """Standard output, or a file that is left as it was unless the whole block succeeds."""
    if output in (None, "-"):
        refuse_overwriting("/dev/stdout", *inputs)
        yield sys.stdout
        return
    path = Path(str(output)).expanduser()
    if path.is_dir():
        raise InputError("this is a folder; name a file for the output", path)
    refuse_overwriting(path, *inputs)
    with replacing(path) as temporary, open_for_writing(temporary) as stream:
        yield stream
