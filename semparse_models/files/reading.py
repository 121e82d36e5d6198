"""A file's bytes, or its lines of text.

Text is UTF-8 unless an encoding is named. A byte-order mark overrules both.
"""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import cast

import webencodings

from semparse_models.errors import InputError

MAX_LINE_LENGTH = 64 * 2**20

#: Lines with their numbers. An unreadable line's error stands in its place.
NumberedLines = Iterator[tuple[int, str | InputError]]

_BLOCK_SIZE = 2**16
#: What the decoder leaves in place of a byte that it cannot read.
_UNDECODED = re.compile("[\udc80-\udcff]")


class UndecodableError(InputError):
    """Some bytes are not text in the encoding in which their file is read."""


def _undecodable(path: Path, number: int | None, encoding: str | None) -> UndecodableError:
    if encoding:
        problem = f"not {encoding} text; give another --encoding, or save the file as UTF-8"
    else:
        problem = (
            "not UTF-8 text; save the file as UTF-8, or name its encoding to `parse` or `convert`, "
            "as in --encoding cp1252"
        )
    return UndecodableError(problem, path, number)


def check_encoding(encoding: str | None) -> None:
    """Refuses a name that is not one of Python's text encodings."""
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        remedy = "use a name such as cp1252, latin-1, mac-roman or utf-16-le"
        raise InputError(f"--encoding {encoding} is unknown; {remedy}") from None


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedIOBase]:
    """Opens a file. Failing to open or to read it is an `InputError`."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else opener(path, "rb") as stream:
            yield cast(io.BufferedIOBase, stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"not a whole gzip file ({error})", path) from None
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path) from None


def _decoded_blocks(path: Path, encoding: str | None) -> Iterator[str]:
    """The text, in blocks that never divide a CRLF. It does not wait for a pipe to fill one."""
    codec = codecs.lookup(encoding or "utf-8")
    line_ends = io.IncrementalNewlineDecoder(None, translate=False)
    with open_bytes(path) as stream:
        try:
            blocks, _ = webencodings.iter_decode(
                iter(lambda: stream.read1(_BLOCK_SIZE), b""),
                webencodings.Encoding(codec.name, codec),
                errors="surrogateescape",
            )
            yield from map(line_ends.decode, blocks)
        except UnicodeError as error:  # A lone surrogate in UTF-16, say, cannot be escaped.
            raise _undecodable(path, None, getattr(error, "encoding", encoding)) from None
    yield line_ends.decode("", final=True)


def lines_with_ends(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Each line with its line end, unchecked: `unreadable_line_error` checks it.

    Only the start of a line that is over the limit is kept.
    """
    pieces, length = list[str](), 0
    for block in _decoded_blocks(path, encoding):
        for piece in io.StringIO(block, newline=""):
            if length <= MAX_LINE_LENGTH:
                pieces.append(piece)
                length += len(piece)
            if piece.endswith(("\n", "\r")):
                yield "".join(pieces)
                pieces, length = [], 0
    if pieces:
        yield "".join(pieces)


def unreadable_line_error(
    line: str, path: Path, number: int, encoding: str | None
) -> InputError | None:
    if len(line.rstrip("\r\n")) > MAX_LINE_LENGTH:
        return InputError("the line is over the limit of 64 MB", path, number)
    if "\0" in line:
        remedy = "remove it, or give `parse` or `convert` the right --encoding, such as utf-16-le"
        problem = f"not {encoding or 'UTF-8'} text, since it has a NUL character; {remedy}"
        return UndecodableError(problem, path, number)
    return _undecodable(path, number, encoding) if _UNDECODED.search(line) else None


def lines_or_errors(path: Path, encoding: str | None = None) -> NumberedLines:
    """Numbered lines, without their ends. Reading goes on after an unreadable one."""
    for number, line in enumerate(lines_with_ends(path, encoding), start=1):
        line = line.rstrip("\r\n")
        yield number, unreadable_line_error(line, path, number, encoding) or line


def read_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Numbered lines, without their ends. An unreadable one raises its error."""
    for number, line in lines_or_errors(path, encoding):
        if isinstance(line, InputError):
            raise line
        yield number, line
