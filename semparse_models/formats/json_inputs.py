"""A `.json` file of inputs: an array of them, a single one, or JSON Lines under that name."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from semparse_models.errors import InputError, located
from semparse_models.files import MAX_LINE_LENGTH, NumberedLines
from semparse_models.formats import jsonl

_BETWEEN_ITEMS = re.compile(r"\s*,?\s*")


def _is_whole_object(line: str | InputError) -> bool:
    try:
        return isinstance(line, str) and isinstance(jsonl.loads(line), dict)
    except InputError:
        return False


def has_an_object_a_line(lines: NumberedLines) -> tuple[bool, NumberedLines]:
    """Whether the first line that is not blank is a whole object, and the lines from there on."""
    for number, line in lines:
        if isinstance(line, InputError) or line.strip():
            return _is_whole_object(line), chain([(number, line)], lines)
    return True, lines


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


def items(lines: NumberedLines, path: Path) -> Iterator[tuple[int, Any]]:
    """Each input with its first line. A string in an array is a text."""
    content = _joined(lines, path)
    with located(path):
        value = jsonl.loads(content, 'the file is an array such as [{"text": "Kim left."}]')
    if not isinstance(value, list):
        yield 1, value
        return
    for number, item in zip(_lines_of_items(content, len(value)), value, strict=True):
        yield number, {"text": item} if isinstance(item, str) else item
