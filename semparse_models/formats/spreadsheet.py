"""CSV. Input has a text in each row.

Output has a row for each argument, and one for each frame that has no argument.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from semparse_models.errors import InputError
from semparse_models.files import MAX_LINE_LENGTH, lines_or_errors
from semparse_models.formats.jsonl import Json
from semparse_models.structures import Document, Frame, Sentence
from semparse_models.text.words import composed

COLUMNS = (
    *("sentence", "frame", "lexical_unit", "frame_confidence", "target", "target_start"),
    *("target_end", "role", "argument", "argument_start", "argument_end", "argument_confidence"),
)

_FORMULA = re.compile(r"[\t\r]|\s*[-+=@－＋＝＠]")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?", re.ASCII)


def _records(path: Path, delimiter: str) -> Iterator[tuple[int, list[str] | InputError]]:
    """Yields each row's cells, or its error, with the number of the line on which it starts."""
    faults: list[InputError] = []
    quotes = 0

    def lines() -> Iterator[str]:
        nonlocal quotes
        for _, line in lines_or_errors(path):
            if isinstance(line, InputError):
                faults.append(line)
                line = ""
            quotes += line.count('"')
            is_inside_quotes = quotes % 2 == 1
            if not is_inside_quotes and delimiter != " ":
                line = line.rstrip(" ")
            yield f"{line}\n"

    csv.field_size_limit(MAX_LINE_LENGTH)
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number, cells, quotes = reader.line_num + 1, [], 0
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            faults.append(InputError(f"not CSV ({error}); check the row's quotation marks"))
        if faults or "".join(cells).strip():
            yield number, faults[0] if faults else cells
        faults.clear()


class Sheet:
    """The rows of a CSV file as input objects.

    `others` names every column but the text. Their cells go into each object's `meta`.
    """

    def __init__(self, path: Path, text_field: str, delimiter: str = ",") -> None:
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise InputError(f"the delimiter is one character, such as ';', not {delimiter!r}")
        self._records = _records(path, delimiter)
        number, header = next(self._records, (1, InputError("it has no row of column names")))
        if isinstance(header, InputError):
            raise InputError(header.problem, path, number)
        self._header = [name.strip() for name in header]
        wanted = composed(text_field).casefold()
        alike = [name for name in self._header if composed(name).casefold() == wanted]
        self._text_field = text_field = alike[0] if len(alike) == 1 else text_field
        if text_field not in self._header:
            names = ", ".join(repr(name[:60]) for name in self._header[:30])
            remedy = "give --text-field"
            if len(header) == 1:
                remedy += ", and --delimiter if it has more"
            raise InputError(
                f"the first row names no column {text_field!r}, only {names}; {remedy}", path
            )
        for place, name in enumerate(self._header):  # A spreadsheet may save nameless columns.
            if name in self._header[:place]:
                self._header[place] = f"{name}.{place + 1}"
        self.others = [name for name in self._header if name != text_field]

    def __iter__(self) -> Iterator[tuple[int, Json | InputError]]:
        for number, cells in self._records:
            if isinstance(cells, InputError):
                yield number, cells
            elif len(cells) != len(self._header):
                counts = f"the row has {len(cells)} cells, and the header {len(self._header)}"
                yield number, InputError(f"{counts}; put quotation marks around a text with commas")
            else:
                meta = dict(zip(self._header, cells, strict=True))
                text = meta.pop(self._text_field)
                yield number, {"text": text, "id": meta.get("id"), "meta": meta or None}


def _span(name: str, sentence: Sentence, start: int, end: int) -> Json:
    start, end = sentence.characters(start, end)
    offsets = {f"{name}_start": sentence.offset + start, f"{name}_end": sentence.offset + end}
    return {name: sentence.text[start:end]} | offsets


def _frame_rows(sentence: Sentence, frame: Frame) -> Iterator[Json]:
    frame_cells = {
        "sentence": sentence.text,
        "frame": frame.name,
        "lexical_unit": frame.lexical_unit,
    }
    shared = dict.fromkeys(COLUMNS) | frame_cells | {"frame_confidence": frame.confidence}
    shared |= _span("target", sentence, frame.target[0], frame.target[-1] + 1)
    for (role, start, end), confidence in frame.rated_arguments():
        argument = _span("argument", sentence, start, end)
        yield shared | argument | {"role": role, "argument_confidence": confidence}
    if not frame.arguments:
        yield shared


def _input_column_name(column: str) -> str:
    """Prefixes `input_` to a user's column if its name would clash with an output column's."""
    return f"input_{column}" if column.replace("input_", "") in COLUMNS else column


def rows(document: Document, given: Json) -> Iterator[Json]:
    """The document's output rows, each of which starts with the `given` columns."""
    given = {_input_column_name(str(name)): value for name, value in given.items()}
    for sentence in document.sentences:
        for frame in sentence.frames or ():
            yield from (given | row for row in _frame_rows(sentence, frame))


def _cell(value: Any) -> Any:
    """A text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    is_formula = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value


def write(
    documents: Iterable[Document], stream: IO[str], others: Sequence[str] | None = None
) -> None:
    """Writes a header and the rows of each document.

    A row starts with the values that `others` names in the document's `meta`. Without `others`, it
    starts with the columns `id` and `meta`.
    """
    writer = csv.writer(stream)
    names = ("id", "meta") if others is None else map(_input_column_name, others)
    writer.writerow(map(_cell, [*names, *COLUMNS]))
    for document in documents:
        given = {"id": document.id, "meta": document.meta} if others is None else document.meta
        writer.writerows(map(_cell, row.values()) for row in rows(document, given or {}))
