"""Frames as a table: a row for each argument, and one for each frame that has no argument."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from semparse_models.formats.jsonl import Json
from semparse_models.formats.tables import cells
from semparse_models.formats.tables.input_columns import InputColumns, input_cells
from semparse_models.structures import Document, Frame, Sentence

COLUMNS = (
    *("sentence", "frame", "lexical_unit", "frame_confidence", "target", "target_start"),
    *("target_end", "role", "argument", "argument_start", "argument_end", "argument_confidence"),
)

#: More bytes of waiting rows than this go to disk.
_MAX_HELD_SIZE = 2**24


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


def _document_rows(document: Document) -> Iterator[Json]:
    for sentence in document.sentences:
        for frame in sentence.frames or ():
            yield from _frame_rows(sentence, frame)


def rows(document: Document, place: int) -> Iterator[Json]:
    """The rows for programs. `place` is the input's position, which stands in for a missing id."""
    given = input_cells(document, place, COLUMNS)
    return (given | row for row in _document_rows(document))


def _cells_by_document(documents: Iterable[Document]) -> Iterator[tuple[Document, list[list[Any]]]]:
    for document in documents:
        yield document, [list(row.values()) for row in _document_rows(document)]


def _write_cells(
    cells_by_document: Iterable[tuple[Document, list[list[Any]]]],
    stream: IO[str],
    format_name: str,
    columns: InputColumns,
) -> None:
    whole_rows = (
        columns.cells(document) + row for document, rows in cells_by_document for row in rows
    )
    cells.write([*columns.header(COLUMNS), *COLUMNS], whole_rows, stream, format_name)


def write(
    documents: Iterable[Document],
    stream: IO[str],
    format_name: str = "csv",
    columns: InputColumns | None = None,
) -> None:
    """Writes a header and the rows of each document, which start with `columns`.

    Without `columns`, each key of any document's `meta` is one. The header is then unknown until
    the last document has come, so the rows wait in a temporary file.
    """
    if columns is not None:
        _write_cells(_cells_by_document(documents), stream, format_name, columns)
        return
    with tempfile.SpooledTemporaryFile(_MAX_HELD_SIZE, "w+", encoding="ascii") as waiting:

        def set_aside() -> Iterator[Document]:
            for document, rows in _cells_by_document(documents):
                print(json.dumps([document.id, document.meta, document.file, rows]), file=waiting)
                yield document

        columns = InputColumns.of(set_aside())
        waiting.seek(0)
        taken_up = (
            (Document("", (), name, meta, file), rows)
            for name, meta, file, rows in map(json.loads, waiting)
        )
        _write_cells(taken_up, stream, format_name, columns)
