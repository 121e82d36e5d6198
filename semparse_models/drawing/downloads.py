"""Links that hold the whole of a page's analyses, and so need no server."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import IO

from markupsafe import Markup

from semparse_models.drawing.deferral import Deferral
from semparse_models.drawing.markup import tag
from semparse_models.events.rows import EventTable
from semparse_models.formats import jsonl
from semparse_models.formats.tables import frame_rows
from semparse_models.formats.tables.input_columns import InputColumns
from semparse_models.structures import Document


def _link(
    text: str, file_name: str, write: Callable[[IO[str]], None], deferral: Deferral
) -> Markup:
    content = io.StringIO()
    write(content)
    media_type = "text/csv" if file_name.endswith(".csv") else "application/json"
    encoded = content.getvalue().encode(errors="replace")
    return deferral.download(text, file_name, media_type, encoded)


def draw(documents: Sequence[Document], table: EventTable | None, deferral: Deferral) -> Markup:
    """`table` is `None` if the documents can have no events."""
    columns, links = InputColumns.of(documents), []
    if table is not None:
        write = partial(table.write, documents, to="csv", columns=columns)
        links.append(_link("events (CSV)", "events.csv", write, deferral))
    if any(sentence.frames is not None for entry in documents for sentence in entry.sentences):
        write = partial(frame_rows.write, documents, columns=columns)
        links.append(_link("frames (CSV)", "analysis.csv", write, deferral))
    json_name = "analysis.json" if len(documents) == 1 else "analysis.jsonl"
    links.append(_link("everything (JSON)", json_name, partial(jsonl.write, documents), deferral))
    return tag("p", "note downloads", tag("span", "", "Download"), *links)
