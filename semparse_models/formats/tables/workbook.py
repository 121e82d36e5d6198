"""Excel's `.xlsx`, as rows of cells. openpyxl is imported only when needed, since it is slow to."""

import io
import logging
import re
import shutil
import tempfile
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from semparse_models.errors import InputError
from semparse_models.files import open_bytes
from semparse_models.formats.tables.typed_cells import MAX_DIGITS, TypedText, typed

logger = logging.getLogger(__name__)

#: Excel's limits. It counts a cell's length in UTF-16 units, of which an emoji has two.
MAX_ROWS, MAX_CELL_LENGTH = 2**20, 32_767
#: Ours: a workbook's texts are all held in memory while it is read.
MAX_UNPACKED_SIZE = 2**30

#: What the format spells as `_x0001_`: what XML cannot hold, and a `_` that begins such a spelling.
_MUST_ESCAPE = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
)
_PARTIAL_ESCAPE = re.compile(r"_x[0-9A-F]{0,4}\Z")
#: Excel shows `####` for a date or a number that is wider than its column, by default 8 digits.
_TYPED_COLUMN_WIDTH = 20
#: What zipfile, the XML parser and openpyxl raise on a damaged file.
_DAMAGE = BadZipFile, zlib.error, SyntaxError, LookupError, ValueError, TypeError, OSError


class UnsavedFormula(str):
    """The text of a formula that was saved without its value."""


class Worksheet(NamedTuple):
    is_hidden: bool
    rows: Iterator[tuple[int, list[str]]]


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        remedy = "save it as an Excel workbook with no password, or as CSV"
        raise InputError(f"not a whole .xlsx file ({error}); {remedy}", path) from None


def _unsaved_formulas(sheet: Any, has_placeholders: bool) -> dict[str, UnsavedFormula]:
    """Each under its cell's name. openpyxl gives either formulas or values, so the XML is read."""
    from openpyxl.xml.functions import iterparse

    formulas = {}
    with sheet._get_source() as xml:
        for _, element in iterparse(xml):
            if not element.tag.endswith("}row"):
                continue
            for cell in element.iterfind("{*}c/{*}f/.."):
                value = cell.findtext("{*}v")
                is_empty_text = value == "" and cell.get("t") == "str"
                if not (value or is_empty_text) or (has_placeholders and value == "0"):
                    formulas[cell.get("r")] = UnsavedFormula("=" + cell.findtext("{*}f"))
            element.clear()
    return formulas


def _as_text(cell: Any, unsaved_formulas: dict[str, UnsavedFormula]) -> str:
    from openpyxl.cell.read_only import EMPTY_CELL
    from openpyxl.utils.escape import unescape

    if unsaved_formulas and cell is not EMPTY_CELL and cell.coordinate in unsaved_formulas:
        return unsaved_formulas[cell.coordinate]
    if isinstance(cell.value, str):
        # An escape is one UTF-16 unit, so an emoji's two must be joined.
        units = unescape(cell.value).encode("utf-16-le", "surrogatepass")
        return units.decode("utf-16-le", "surrogatepass")
    return "" if cell.value is None else typed(cell.value, cell.number_format)


def _numbered_rows(
    sheet: Any, path: Path, has_placeholders: bool
) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some programs state too small a size, which would hide rows.
    with _reporting_damage(path):
        unsaved_formulas = _unsaved_formulas(sheet, has_placeholders)
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            yield number, [_as_text(cell, unsaved_formulas) for cell in cells]


def read_sheets(path: Path) -> dict[str, Worksheet]:
    """Each sheet's numbered rows, under its name. A formula gives the value that was saved."""
    from openpyxl import load_workbook

    with open_bytes(path) as stream:
        content = io.BytesIO(stream.read())
    with _reporting_damage(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They tell of styles and other parts that are not read.
        parts = ZipFile(content)
        if sum(part.file_size for part in parts.infolist()) > MAX_UNPACKED_SIZE:
            raise InputError("the workbook unpacks to over the limit of 1 GB; save it as CSV", path)
        book = load_workbook(content, read_only=True, data_only=True)
        # XlsxWriter saves 0 as every formula's value, and asks Excel to calculate them on opening.
        has_placeholders = any(
            b'fullCalcOnLoad="1"' in parts.read(name)
            for name in parts.namelist()
            if name.endswith("workbook.xml")
        )
    return {
        sheet.title: Worksheet(
            sheet.sheet_state != "visible", _numbered_rows(sheet, path, has_placeholders)
        )
        for sheet in book.worksheets
    }


def _fitted(text: str) -> str:
    """The text, escaped and cut to what a cell holds."""
    escaped = _MUST_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    units = escaped.encode("utf-16-le")
    if len(units) <= 2 * MAX_CELL_LENGTH:
        return escaped
    logger.warning("%r… is cut to what a cell of xlsx holds; csv would keep it all", text[:40])
    kept = units[: 2 * (MAX_CELL_LENGTH - 1)].decode("utf-16-le", "ignore")
    return _PARTIAL_ESCAPE.sub("", kept) + "…"


def _cell(content: Any, sheet: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    value = content.value if isinstance(content, TypedText) else content
    if isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
        value = str(content)  # Excel would round a long id.
    if isinstance(value, str):
        cell = WriteOnlyCell(sheet, _fitted(value))
        cell.data_type = "s"  # Or `=1+1` would be a formula, and `#N/A` an error.
    elif isinstance(content, TypedText):
        cell = WriteOnlyCell(sheet, value)
        cell.number_format = content.number_format
    else:
        return value
    return cell


def _add_sheet(book: Any, header: Sequence[str], first_row: Sequence[Any]) -> Any:
    from openpyxl.utils import get_column_letter

    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for column, content in enumerate(first_row, start=1):
        if isinstance(content, TypedText) and content.number_format != "General":
            sheet.column_dimensions[get_column_letter(column)].width = _TYPED_COLUMN_WIDTH
    sheet.append([_cell(name, sheet) for name in header])
    return sheet


def write(header: Sequence[str], rows: Iterable[Sequence[Any]], stream: IO[bytes]) -> None:
    """Rows wait on disk until the last has come. Those that overflow a sheet go on another."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    try:
        for written, row in enumerate(rows):
            if written % (MAX_ROWS - 1) == 0:
                sheet = _add_sheet(book, header, row)
            sheet.append([_cell(value, sheet) for value in row])
        if not book.worksheets:
            _add_sheet(book, header, ())
    finally:
        for sheet in book.worksheets:  # One that is left open prints a traceback at exit.
            sheet.close()
    with tempfile.TemporaryFile() as packed:  # Zipping goes back in its file, and a stream may not.
        book.save(packed)
        packed.seek(0)
        shutil.copyfileobj(packed, stream)
