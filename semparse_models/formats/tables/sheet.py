"""A table with a text in each row, from CSV, TSV or xlsx, as input objects.

The delimiter is chosen by the header, because `csv.Sniffer` fails on a file with a title or a
single column, and takes the apostrophes of prose for quotation marks.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from semparse_models.errors import InputError, located
from semparse_models.files import lines_with_ends, unreadable_line_error
from semparse_models.formats.jsonl import Json
from semparse_models.formats.source import Source
from semparse_models.formats.tables import delimited, workbook
from semparse_models.formats.tables.delimited import Rows
from semparse_models.formats.tables.typed_cells import with_date_type
from semparse_models.text.words import composed

_DELIMITERS = ",;\t|"
#: Excel's way to name the delimiter, on the first line.
_DELIMITER_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*\s*', re.IGNORECASE)
#: The header is looked for in this many rows.
_TOP_ROWS = 30
#: A delimiter that no text has, since a line with NUL is refused.
_NO_DELIMITER = "\0"


class _Header(NamedTuple):
    line: int
    names: list[str]


def _count_filled(cells: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _comparable(name: str) -> str:
    return composed(name).strip().casefold()


def _top_rows(rows: Rows) -> list[tuple[int, list[str]]]:
    """The first rows, up to any error that ends the reading."""
    top = []
    with suppress(InputError):
        for number, cells in islice(rows, _TOP_ROWS):
            if not isinstance(cells, InputError):
                top.append((number, cells))
    return top


def _find_header(top: Sequence[tuple[int, list[str]]], text_field: str) -> _Header | None:
    """The first row that names the text's column, if any rows above it look like a title.

    A title is set off by a blank row, or has fewer cells than the header. Without that test, a
    row of data that has the column's name for a value would be taken for the header.
    """
    one_cell_header, widest_above, is_after_blank = None, 0, False
    for number, cells in top:
        filled = _count_filled(cells)
        has_name = _comparable(text_field) in map(_comparable, cells)
        if one_cell_header and filled and not (has_name and filled > 1):
            break
        if has_name and (is_after_blank or filled > widest_above):
            if filled > 1:
                return _Header(number, cells)
            one_cell_header = _Header(number, cells)  # Or a title, if a wider header follows.
        widest_above, is_after_blank = max(widest_above, filled), not filled
    return one_cell_header


def _no_header_error(
    tops: Iterable[Sequence[tuple[int, list[str]]]], text_field: str, source: Source
) -> InputError:
    """`tops` are the first rows in each way of reading the file."""
    first_rows = [next((cells for _, cells in top if _count_filled(cells)), []) for top in tops]
    first_row = max(first_rows, key=len, default=[])
    if not first_row:
        return InputError("it has no row of column names", source.path)
    names = ", ".join(repr(name.strip()[:60]) for name in first_row[:30])
    remedy = "give --text-field" + (", and --delimiter if it has more" * (len(first_row) == 1))
    problem = f"the first row names no column {text_field!r}, only {names}; {remedy}"
    return InputError(problem, source.path)


def _readable_lines(source: Source) -> Iterator[str]:
    """An unreadable line raises its error, since it may hold the quotation mark that ends a row."""
    for number, line in enumerate(lines_with_ends(source.path, source.encoding), start=1):
        if error := unreadable_line_error(line, source.path, number, source.encoding):
            raise error
        yield line


def _open_delimited(
    source: Source, text_field: str, delimiter: str | None, is_tsv: bool
) -> tuple[_Header, Rows]:
    source.allow_selectors()
    lines = _readable_lines(source)
    top_lines = list(islice(lines, _TOP_ROWS))
    if top_lines and (named := _DELIMITER_LINE.fullmatch(top_lines[0])):
        delimiter, top_lines[0] = delimiter or named[1], "\n"
    tops = {
        candidate: _top_rows(
            delimited.quoted_rows(top_lines, candidate, has_space_before_cells=True)
        )
        for candidate in delimiter or ("\t" * is_tsv + _DELIMITERS)
    }
    headers = {
        key: header for key, top in tops.items() if (header := _find_header(top, text_field))
    }
    if not headers:
        raise _no_header_error(tops.values(), text_field, source)
    chosen = max(headers, key=lambda candidate: len(headers[candidate].names))
    header = headers[chosen]

    # The header's own spacing shows which spaces are layout, and which are the cells'.
    header_end = header.line + sum(len(re.findall("\r\n|\r|\n", name)) for name in header.names)
    header_text = "".join(top_lines[header.line - 1 : header_end])
    is_padded = chosen != " " and header_text.rstrip("\r\n").endswith(" ")
    is_spaced = chosen == " " or header_text.count(f"{chosen} ") >= max(len(header.names) - 1, 1)
    body = chain(top_lines[header_end:], lines)
    if chosen == "\t":
        return header, delimited.tab_separated_rows(
            body, header_end + 1, len(header.names), has_space_after_rows=is_padded
        )
    if len(header.names) == 1 and not delimiter:
        chosen = _NO_DELIMITER
    return header, delimited.quoted_rows(
        body,
        chosen,
        header_end + 1,
        has_space_before_cells=is_spaced,
        has_space_after_rows=is_padded,
    )


def _open_workbook(source: Source, text_field: str) -> tuple[_Header, Rows]:
    """Reads the sheet that the selector names, or else the only one that has the text's column.

    A hidden sheet counts only if no visible one has that column.
    """
    sheets = workbook.read_sheets(source.path)
    source.allow_selectors(sheets)
    tops = {
        name: list(islice(sheet.rows, _TOP_ROWS))
        for name, sheet in sheets.items()
        if source.selector in (None, name)
    }
    headers = {
        key: header for key, top in tops.items() if (header := _find_header(top, text_field))
    }
    if not headers:
        raise _no_header_error(tops.values(), text_field, source)
    headers = {name: headers[name] for name in headers if not sheets[name].is_hidden} or headers
    (name, header), *others = headers.items()
    if others:
        problem = f"the sheets {', '.join(map(repr, headers))} each have a column {text_field!r}"
        raise InputError(f"{problem}; name one, as in '{source.path}#{name}'", source.path)
    blank_row = [""] * len(header.names)  # A workbook leaves out the empty cells at a row's end.
    body = chain(tops[name][header.line :], sheets[name].rows)
    return header, ((number, cells + blank_row[len(cells) :]) for number, cells in body)


class Sheet:
    """The rows under a table's header, as input objects.

    `others` names every column but the text. Their cells go into each object's `meta`. Without a
    `delimiter`, it is the one that gives the header the most columns.
    """

    def __init__(
        self, source: Source, format_name: str, text_field: str, delimiter: str | None = None
    ) -> None:
        if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
            raise InputError(f"the delimiter is one character, such as ';', not {delimiter!r}")
        if format_name == "xlsx":
            header, self._rows = _open_workbook(source, text_field)
            self._remedy = "give each column a name"
        else:
            header, self._rows = _open_delimited(
                source, text_field, delimiter, format_name == "tsv"
            )
            self._remedy = "give it a cell for each column, and quote a text that has the delimiter"
        self._path, self._is_workbook = source.path, format_name == "xlsx"
        self._written_names = [name.strip() for name in header.names]
        self._names: list[str] = []
        for place, name in enumerate(self._written_names, start=1):
            # A spreadsheet may save several nameless columns.
            self._names.append(f"{name}.{place}" if name in self._names else name)
        self._text_field, self._id_field = self._column(text_field), self._column("id")
        self.others = [name for name in self._names if name != self._text_field]

    def _column(self, wanted: str) -> str:
        """The header's spelling of a name, which may be in another letter case."""
        alike = [name for name in self._names if _comparable(name) == _comparable(wanted)]
        return alike[0] if alike and wanted not in alike else wanted

    def _input(self, cells: list[str]) -> Json | InputError:
        width = len(self._names)
        if len(cells) < width or _count_filled(cells[width:]):
            counts = f"the row has {len(cells)} cells, and the header {width}"
            return InputError(f"{counts}; {self._remedy}")
        meta = dict(zip(self._names, cells, strict=False))
        text = meta.pop(self._text_field)
        if isinstance(text, workbook.UnsavedFormula):
            remedy = "open the workbook in Excel or LibreOffice, recalculate it and save it"
            return InputError(f"the text is a formula with no saved value ({text[:60]}); {remedy}")
        if not self._is_workbook:
            meta = {name: with_date_type(cell) for name, cell in meta.items()}
        return {"text": str(text), "id": meta.get(self._id_field), "meta": meta or None}

    def _repeats_the_header(self, cells: list[str]) -> bool:
        """Concatenated files repeat their header."""
        return len(cells) > 1 and [cell.strip("\ufeff ") for cell in cells] == self._written_names

    def __iter__(self) -> Iterator[tuple[int, Json | InputError]]:
        with located(self._path):
            for number, cells in self._rows:
                if isinstance(cells, InputError):
                    yield number, cells
                elif _count_filled(cells) and not self._repeats_the_header(cells):
                    yield number, self._input(cells)
