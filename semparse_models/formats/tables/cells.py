"""A header and rows of cells, written for a spreadsheet. Text never becomes a formula."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any

from semparse_models.formats.tables import workbook

_DELIMITERS = {"csv": ",", "tsv": "\t"}
FORMATS = (*_DELIMITERS, "xlsx")

_FORMULA = re.compile(r"[\t\r]|\s*[-+=@－＋＝＠]")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?%?", re.ASCII)


def _flattened(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def _guarded(value: Any) -> Any:
    """A text that a spreadsheet would run as a formula gets an apostrophe before it."""
    is_formula = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value


def write(
    header: Sequence[str], rows: Iterable[Iterable[Any]], stream: IO[str], format_name: str
) -> None:
    """Writes each row as it comes. A cell is any JSON value, and `None` is an empty one.

    `xlsx` is not text, so it goes to the stream's `buffer`.
    """
    flat_rows = ([_flattened(value) for value in row] for row in rows)
    if format_name == "xlsx":
        workbook.write(header, flat_rows, stream.buffer)  # type: ignore[attr-defined]
        return
    # Excel needs a byte-order mark to read UTF-8. A program after a pipe may not expect one.
    if stream is not sys.stdout:
        stream.write("\ufeff")
    writer = csv.writer(stream, delimiter=_DELIMITERS[format_name])
    writer.writerows(map(_guarded, row) for row in chain([header], flat_rows))
