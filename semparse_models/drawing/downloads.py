"""Links that hold the whole of a page's analyses in their addresses, and so need no server."""

import io
from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import partial
from typing import IO

from markupsafe import Markup

from semparse_models.drawing.markup import tag
from semparse_models.events.rows import EventTable
from semparse_models.formats import jsonl
from semparse_models.formats.tables import frame_rows
from semparse_models.formats.tables.input_columns import InputColumns
from semparse_models.structures import Document


def _link(text: str, file_name: str, write: Callable[[IO[str]], None]) -> Markup:
    content = io.StringIO()
    write(content)
    encoded = b64encode(content.getvalue().encode(errors="replace")).decode()
    media_type = "text/csv" if file_name.endswith(".csv") else "application/json"
    address = f"data:{media_type};charset=utf-8;base64,{encoded}"
    return tag("a", "", text, href=address, download=file_name)


def draw(documents: Sequence[Document], table: EventTable | None) -> Markup:
    """`table` is `None` if the documents can have no events."""
    columns, links = InputColumns.of(documents), []
    if table is not None:
        write = partial(table.write, documents, to="csv", columns=columns)
        links.append(_link("events (CSV)", "events.csv", write))
    if any(sentence.frames is not None for entry in documents for sentence in entry.sentences):
        write = partial(frame_rows.write, documents, columns=columns)
        links.append(_link("frames (CSV)", "analysis.csv", write))
    json_name = "analysis.json" if len(documents) == 1 else "analysis.jsonl"
    links.append(_link("everything (JSON)", json_name, partial(jsonl.write, documents)))
    return tag("p", "note downloads", tag("span", "", "Download"), *links)
