"""A JSON array in a file. We write an item on each line, and stream any array that is so."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

from semparse_models.errors import InputError, located
from semparse_models.files import MAX_LINE_LENGTH, NumberedLines
from semparse_models.formats.json_text import loads

_BETWEEN_ITEMS = re.compile(r"\s*,?\s*")
_ARRAY_OF_OBJECTS = re.compile(r"\s*\[\s*($|\{|\]\s*$)")


def _whole_object(line: str) -> dict[str, Any] | None:
    try:
        value = loads(line)
    except InputError:
        return None
    return value if isinstance(value, dict) else None


def _first_line(lines: NumberedLines) -> tuple[str, NumberedLines]:
    """The first line that is not blank, or "" if it is unreadable, and the lines from there on."""
    for number, line in lines:
        if isinstance(line, InputError) or line.strip():
            return line if isinstance(line, str) else "", chain([(number, line)], lines)
    return "{}", lines


def has_an_object_a_line(lines: NumberedLines) -> tuple[bool, NumberedLines]:
    """Whether a `.json` file is JSON Lines, and its lines."""
    first, lines = _first_line(lines)
    return _whole_object(first) is not None, lines


def opens_an_array(lines: NumberedLines) -> tuple[bool, NumberedLines]:
    """Whether a file that is said to be JSON Lines is an array of objects, and its lines."""
    first, lines = _first_line(lines)
    return bool(_ARRAY_OF_OBJECTS.match(first)), lines


def _joined(lines: NumberedLines, path: Path) -> str:
    kept: list[str] = []
    size = 0
    for number, line in lines:
        if isinstance(line, InputError):
            raise line
        if (size := size + len(line) + 1) > MAX_LINE_LENGTH:
            remedy = "save it as JSON Lines, with one object on each line"
            raise InputError(f"the JSON is over the limit of 64 MB; {remedy}", path)
        kept += [""] * (number - 1 - len(kept)) + [line]  # Blank lines keep the numbers true.
    return "\n".join(kept)


def _lines_of_items(array: str, count: int) -> Iterator[int]:
    """The line on which each item of a valid array starts."""
    decoder, number, counted, end = json.JSONDecoder(), 1, 0, array.index("[") + 1
    for _ in range(count):
        start = _BETWEEN_ITEMS.match(array, end).end()  # type: ignore[union-attr]
        number, counted = number + array.count("\n", counted, start), start
        yield number
        _, end = decoder.raw_decode(array, start)


def _items_read_whole(lines: NumberedLines, path: Path) -> Iterator[tuple[int, Any]]:
    content = _joined(lines, path)
    with located(path):
        value = loads(content, 'the file is an array such as [{"text": "Kim left."}]')
    if not isinstance(value, list):
        yield 1, value
        return
    for number, item in zip(_lines_of_items(content, len(value)), value, strict=True):
        yield number, {"text": item} if isinstance(item, str) else item


def items(lines: NumberedLines, path: Path) -> Iterator[tuple[int, Any]]:
    """Each item with its first line. A string is a text, and a value that is no array one item."""
    first, lines = _first_line(lines)
    if first.strip() == "[":
        opening, unread = next(lines), []
        for number, line in lines:
            ends_an_item = isinstance(line, str) and line.rstrip().endswith("},")
            if not ends_an_item or (item := _whole_object(str(line).rstrip()[:-1])) is None:
                unread = [(number, line)]
                break
            yield number, item
        lines = chain([opening], unread, lines)
    yield from _items_read_whole(lines, path)


class _ItemWriter(io.TextIOBase):
    def __init__(self, stream: IO[str]) -> None:
        self._stream, self._separator = stream, ""

    def write(self, line: str) -> int:
        self._stream.write(f"{self._separator}\n{line.rstrip()}")
        self._separator = ","
        return len(line)


@contextmanager
def from_lines(stream: IO[str]) -> Iterator[IO[str]]:
    """A stream that takes JSON Lines, a whole line at a time, and writes them as one array."""
    stream.write("[")
    yield cast(IO[str], _ItemWriter(stream))
    stream.write("\n]\n")
