"""The rows of a CSV or TSV file, with each cell as it is in the file.

`csv.reader` splits the rows, but it cannot tell whether a TSV file's quotation marks enclose cells
or are text, nor whether reading can go on after a bad row, so this module decides those.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee

from semparse_models.errors import InputError
from semparse_models.files import MAX_LINE_LENGTH

#: Each row's cells, or its error, with the number of the line on which it starts.
Rows = Iterator[tuple[int, list[str] | InputError]]

_CELL_THAT_OPENS_WITH_A_QUOTE = re.compile(r'(^|\t)"')
#: How many rows are read ahead to learn what the quotation marks of a TSV file mean.
_LOOKAHEAD_ROWS = 1000


def _without_padding(line: str) -> str:
    """The line without the spaces before its end."""
    content = line.rstrip("\r\n")
    return content.rstrip(" ") + line[len(content) :]


def quoted_rows(
    lines: Iterable[str],
    delimiter: str,
    first_number: int = 1,
    *,
    has_space_before_cells: bool = False,
    has_space_after_rows: bool = False,
) -> Rows:
    """Rows in which quotation marks enclose a cell, as spreadsheets save them.

    A row with misplaced marks has an error in its place if it is plainly one line. Otherwise nobody
    can say where the next row starts, and the error is raised.
    """
    quotes = 0

    def counted_lines() -> Iterator[str]:
        nonlocal quotes
        for line in lines:
            quotes += line.count('"')
            trimmed = _without_padding(line)
            is_padded = has_space_after_rows or trimmed.rstrip("\r\n").endswith('"')
            yield trimmed if is_padded and quotes % 2 == 0 else line

    csv.field_size_limit(MAX_LINE_LENGTH)
    reader = csv.reader(
        counted_lines(), delimiter=delimiter, skipinitialspace=has_space_before_cells, strict=True
    )
    while True:
        lines_before, quotes = reader.line_num, 0
        number = first_number + lines_before
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            error = InputError(
                "a quotation mark opens a cell in this row, and none closes it at the cell's end; "
                "put quotation marks around the whole cell, and double those inside it",
                line=number,
            )
            if quotes % 2 or reader.line_num > lines_before + 1:
                raise error from None
            yield number, error


def _split_at_tabs(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")


def _quotes_enclose_cells(lines: Iterable[str], width: int) -> bool:
    """Whether the lines can be read as quoted TSV with no error, and no cell that swallows rows."""
    try:
        for _, cells in islice(quoted_rows(lines, "\t"), _LOOKAHEAD_ROWS):
            if isinstance(cells, InputError):
                return False
            row_lines = re.split("\r\n|\r|\n", "\t".join(cells))
            are_whole_rows = all(line.count("\t") == width - 1 for line in row_lines if line)
            if (
                width > 1
                and len(row_lines) > 1
                and are_whole_rows
                and any("\t" in cell for cell in cells)
            ):
                return False
    except InputError as error:
        if error.path is not None:  # The file cannot be read, however it is split.
            raise
        return False
    return True


def tab_separated_rows(
    lines: Iterator[str], first_number: int, width: int, *, has_space_after_rows: bool = False
) -> Rows:
    """Spreadsheets save TSV with quotation marks around some cells, and most programs with none.

    Both are read alike until a cell opens with a mark. The rows from there on show which it is.
    """
    is_bare = False
    number = first_number
    while (line := next(lines, None)) is not None:
        if not is_bare and _CELL_THAT_OPENS_WITH_A_QUOTE.search(line):
            lines, ahead = tee(lines)
            is_bare = not _quotes_enclose_cells(chain([line], ahead), width)
            del ahead  # While it lives, every later line is kept for it.
            if not is_bare:
                rest = chain([line], lines)
                yield from quoted_rows(
                    rest, "\t", number, has_space_after_rows=has_space_after_rows
                )
                return
        yield number, _split_at_tabs(_without_padding(line) if has_space_after_rows else line)
        number += 1
