"""Rows of events as a page with one table."""

from collections.abc import Iterable, Sequence
from typing import IO

from semparse_models.drawing import page
from semparse_models.drawing.markup import Markup, tag
from semparse_models.events.rows import Row


def _row(row: Row) -> Markup:
    cells = (
        tag("td", "", "" if value is None else str(value), dir="auto") for value in row.values()
    )
    return tag("tr", "", *cells)


def write(header: Sequence[str], rows: Iterable[Row], stream: IO[str]) -> None:
    names = tag("tr", "", *(tag("th", "", name, scope="col") for name in header))
    table = tag("table", "", names, *map(_row, rows))
    stream.write(page.page(Markup(tag("h1", "", "Who did what") + table)))
