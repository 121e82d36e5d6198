"""Excel's `.xlsx`, as rows of cells. openpyxl is imported only when needed, since it is slow to."""

import datetime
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
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from semparse_models.errors import InputError
from semparse_models.files import open_bytes

logger = logging.getLogger(__name__)

#: Excel's limits.
MAX_ROWS, MAX_CELL_LENGTH = 2**20, 32_767
_MAX_DIGITS = 15
#: Ours: a workbook's texts are all held in memory while it is read.
MAX_UNPACKED_SIZE = 2**30

#: What the format spells as `_x0001_`: what XML cannot hold, and a `_` that begins such a spelling.
_MUST_ESCAPE = re.compile(
    "[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
)
#: What zipfile, the XML parser and openpyxl raise on a damaged file.
_DAMAGE = BadZipFile, zlib.error, SyntaxError, LookupError, ValueError, TypeError, OSError


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        remedy = "save it as an Excel workbook with no password, or as CSV"
        raise InputError(f"not a whole .xlsx file ({error}); {remedy}", path) from None


def _as_text(value: Any) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()  # Excel keeps a date as its midnight.
    return "" if value is None else unescape(str(value))


def _numbered_rows(sheet: Any, path: Path) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some programs state too small a size, which would hide rows.
    with _reporting_damage(path):
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            yield number, [_as_text(value) for value in values]


def read_sheets(path: Path) -> dict[str, Iterator[tuple[int, list[str]]]]:
    """Each sheet's numbered rows, under its name. A formula gives the value that was saved."""
    from openpyxl import load_workbook

    with open_bytes(path) as stream:
        content = io.BytesIO(stream.read())
    with _reporting_damage(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They tell of styles and other parts that are not read.
        if sum(part.file_size for part in ZipFile(content).infolist()) > MAX_UNPACKED_SIZE:
            raise InputError("the workbook unpacks to over the limit of 1 GB; save it as CSV", path)
        book = load_workbook(content, read_only=True, data_only=True)
    return {sheet.title: _numbered_rows(sheet, path) for sheet in book.worksheets}


def _cell(value: Any, sheet: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, int) and abs(value) >= 10**_MAX_DIGITS:
        value = str(value)  # Excel would round a long id.
    if not isinstance(value, str):
        return value
    text = _MUST_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
    if len(text) > MAX_CELL_LENGTH:
        logger.warning("%r… is cut to what a cell of xlsx holds; csv would keep it all", text[:40])
        text = text[: MAX_CELL_LENGTH - 1] + "…"
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # Or `=1+1` would be a formula, and `#N/A` an error.
    return cell


def _add_sheet(book: Any, header: Sequence[str]) -> Any:
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    sheet.append([_cell(name, sheet) for name in header])
    return sheet


def write(header: Sequence[str], rows: Iterable[Iterable[Any]], stream: IO[bytes]) -> None:
    """Rows wait on disk until the last has come. Those that overflow a sheet go on another."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = _add_sheet(book, header)
    try:
        for written, row in enumerate(rows):
            if written and written % (MAX_ROWS - 1) == 0:
                sheet = _add_sheet(book, header)
            sheet.append([_cell(value, sheet) for value in row])
    finally:
        for sheet in book.worksheets:  # One that is left open prints a traceback at exit.
            sheet.close()
    with tempfile.TemporaryFile() as packed:  # Zipping goes back in its file, and a stream may not.
        book.save(packed)
        packed.seek(0)
        shutil.copyfileobj(packed, stream)
