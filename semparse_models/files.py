"""Files in and out: UTF-8, gzipped if the name ends in `.gz`, and `-` for standard input."""

import errno
import gzip
import io
import os
import re
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, cast

from semparse_models.errors import InputError

MAX_LINE_LENGTH = 64 * 2**20

#: Lines with their numbers. An unreadable line's error stands in its place.
NumberedLines = Iterator[tuple[int, str | InputError]]

_UNDECODED = re.compile("[\0\udc80-\udcff]")
_TEMPORARY = re.compile(r"\.[0-9a-f]{32}(\.\w+)?")
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Opens a file. Failing to open or to read it is an `InputError`."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else opener(path, "rb") as stream:
            yield cast(IO[bytes], stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"not a whole gzip file ({error})", path) from None
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path) from None


def lines_or_errors(path: Path) -> NumberedLines:
    """Without their ends."""
    with open_bytes(path) as raw:
        stream = io.TextIOWrapper(raw, encoding="utf-8-sig", errors="surrogateescape")
        lines = iter(lambda: stream.readline(MAX_LINE_LENGTH + 1), "")
        for number, line in enumerate(lines, start=1):
            if len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
                yield number, InputError("the line is over the limit of 64 MB", path, number)
                next((rest for rest in lines if rest.endswith("\n")), None)
            elif _UNDECODED.search(line):
                yield number, InputError("not UTF-8 text; save the file as UTF-8", path, number)
            else:
                yield number, line.removesuffix("\n")


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines, without their ends."""
    for number, line in lines_or_errors(path):
        if isinstance(line, InputError):
            raise line
        yield number, line


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` if the block succeeds."""
    if path.exists() and not path.is_file():
        yield path  # A device or a pipe must not be replaced.
        return
    temporary = path.resolve().with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        temporary.touch()
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", path) from None
    try:
        yield temporary
        with temporary.open("rb") as written:
            os.fsync(written.fileno())  # Or a power cut could leave the name without the content.
        os.replace(temporary, path.resolve())
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise InputError(f"cannot write it: {error.strerror}", path) from None
        raise
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Makes the folder, keeps other runs out of it, and deletes what a killed one half wrote."""
    import fcntl

    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some shared file systems have no locks.
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError("another run is writing to this folder", folder) from None
        for path in folder.iterdir():
            if _TEMPORARY.fullmatch(path.name) and path.is_file():
                path.unlink()
        yield
    finally:
        os.close(handle)


def open_for_writing(path: Path) -> IO[str]:
    """Half a character, which only JSON can hold, becomes a question mark."""
    opener = gzip.open if path.suffix == ".gz" else open
    return cast(IO[str], opener(path, "wt", encoding="utf-8", errors="replace", newline="\n"))


def refuse_overwriting(output: str | Path, *inputs: str | Path) -> None:
    """Refuses an output that is one of the inputs, or a file in an input folder."""
    if not os.path.isfile(output):
        return
    for source in filter(os.path.exists, inputs):
        if (
            os.path.samefile(output, source)
            or Path(source).resolve() in Path(output).resolve().parents
        ):
            raise InputError("this is an input too; choose another output file", output)
