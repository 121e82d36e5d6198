"""Recognises our own outputs by their content, so that a folder's text is not counted twice."""

import json
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import Any

from predictors.files import feeds
from semparse_models.errors import InputError
from semparse_models.events.terminal import is_table_of_events
from semparse_models.files import open_bytes
from semparse_models.formats import suffixes
from semparse_models.formats.source import Source
from semparse_models.formats.tables import cells
from semparse_models.formats.tables.sheet import Sheet
from semparse_models.formats.terminal import is_table_of_analyses

#: The file that describes a folder of shards.
MANIFEST = "manifest.json"

#: The other formats that we write look just like a corpus or a text, and may cover many files.
_RECOGNISABLE_FORMATS = (*feeds.JSON, *cells.FORMATS, "html", "conllu", "table")
#: How a corpus looks as we write it, which tells its format under any name.
_CORPUS_PATTERNS = {
    "columns": rb"\A(# sent_id = .*\n)?\S+\t(O|B-\S+)\r?\n",
    "conllu": rb"\A# (sent_id|newdoc id) = ",
    "sdp": rb"\A#SDP 2015\r?\n",
    "semeval": rb"\A<\?xml .*\n<corpus><documents>",
    "framenet": rb"\A<\?xml .*\n<fullTextAnnotation ",
    "brackets": rb"\A\(\w* ?\(\S+ ",
    "propbank": rb"\A\S+ \d+ 0 .*\*",
    "marked": rb"\[\*\w+: ",
}
#: So much of a file is looked at.
_HEAD_SIZE, _HEAD_OBJECTS = 2**16, 20


class Kind(Enum):
    #: These may be inputs again.
    ANALYSES = auto()
    #: A table of events or of frames, or a page.
    REPORT = auto()


def _kind_of_columns(names: Collection[str]) -> Kind | None:
    has_sense = "roleset" in names or "frame_confidence" in names
    is_ours = has_sense and {"sentence", "frame", "target", "target_end"} <= set(names)
    return Kind.REPORT if is_ours else None


def _kind_of_object(value: Any) -> Kind | None:
    """An annotated corpus has the shape of analyses too, but no `file` and no confidences."""
    if not isinstance(value, dict):
        return None
    sentences = json.dumps(value.get("sentences"))
    if '"tokens": ' in sentences and ("file" in value or '"confidence": ' in sentences):
        return Kind.ANALYSES
    return _kind_of_columns(value)


def _head(path: Path) -> bytes:
    with open_bytes(path) as stream:
        return stream.read(_HEAD_SIZE)


def _first_objects(path: Path, head: bytes) -> list[Any]:
    feed = feeds.of_file(Source(path), "json") if head.startswith((b"{", b"[")) else ()
    return [value for _, value in islice(feed, _HEAD_OBJECTS)]


def _kind_of_content(source: Source) -> Kind | None:
    if suffixes.format_of(source.path, ["xlsx"]):
        return _kind_of_columns(Sheet(source, "xlsx", "target_start").others)
    head = _head(source.path)
    if head == b"[\n]\n" or b'</head><body><main class="semparse page">' in head:
        return Kind.REPORT
    if re.search(_CORPUS_PATTERNS["conllu"], head) and b"\n# file = " in head:
        return Kind.ANALYSES
    text = head.decode(errors="replace")
    if is_table_of_events(text) or is_table_of_analyses(text):
        return Kind.REPORT
    if values := _first_objects(source.path, head):
        if all(map(_is_our_error, values)):
            return Kind.REPORT
        return next(filter(None, map(_kind_of_object, values)), None)
    if b"target_start" in head:
        return _kind_of_columns(Sheet(source, "csv", "target_start").others)
    return None


def _is_our_error(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() - {"line", "id"} == {"error", "file"}


def kind_of_output(path: Path) -> Kind | None:
    """`None` if the file is no output of ours."""
    try:
        return _kind_of_content(Source(path))
    except InputError:  # Whatever is wrong with it is reported when it is read as an input.
        return None


def annotated_format(path: Path) -> str | None:
    """The file's format, if it holds annotated sentences, whether a model's or a corpus's."""
    if format_name := suffixes.format_of(path, _CORPUS_PATTERNS):
        return format_name
    head = b""
    with suppress(InputError):
        head = _head(path)
        for value in _first_objects(path, head):
            if isinstance(value, dict) and value.keys() & {"sentences", "frames", "events"}:
                return "json"
    return next((name for name, look in _CORPUS_PATTERNS.items() if re.search(look, head)), None)


def is_our_manifest(path: Path) -> bool:
    if path.name != MANIFEST:
        return False
    try:
        return {"model", "input", "options", "finished"} <= set(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return False


def check_output_is_recognisable(format_name: str, output: Path, sources: Iterable[Source]) -> None:
    """Refuses to put into an input folder what the next run would take for an input."""
    if format_name in _RECOGNISABLE_FORMATS:
        return
    for source in sources:
        if source.path.resolve() in output.resolve().parents:
            problem = f"the next run would read this {format_name} file as an input"
            raise InputError(f"{problem}; write it outside {source.path}", output)
