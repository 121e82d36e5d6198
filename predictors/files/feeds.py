"""Any format that `parse` and `predict` read, as a stream of a predictor's inputs."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, tee
from typing import Any, TypeVar

from semparse_models.errors import InputError
from semparse_models.files import NumberedLines, lines_or_errors
from semparse_models.formats import json_array, jsonl
from semparse_models.formats.codecs import ENTRY_READERS, READERS, read_documents
from semparse_models.formats.corpora import conllu
from semparse_models.formats.corpora.malformed import unless_mostly_malformed
from semparse_models.formats.documents import extraction, prose
from semparse_models.formats.json_input import Paragraph
from semparse_models.formats.source import Report, Source
from semparse_models.formats.tables import cells
from semparse_models.structures.documents import PartCounter

#: Each input or answer with its line, if its format has lines. An unreadable input is its error.
Feed = Iterator[tuple[int | None, Any]]
Place = TypeVar("Place")

#: The formats that hold nothing but text.
PLAIN = ("text", "lines", "tokens")
JSON = ("json", "jsonl")
FORMATS = tuple(dict.fromkeys([*PLAIN, *extraction.FORMATS, *cells.FORMATS, *READERS]))

_LINE_READERS: dict[str, Callable[[str], Any]] = {
    "lines": lambda line: {"sentence": line},
    "tokens": lambda line: {"tokens": line.split()},
    "jsonl": jsonl.loads,
}


def of_lines(lines: NumberedLines, read_line: Callable[[str], Any]) -> Feed:
    """Blank lines are skipped, and a line that cannot be read has its error in its place."""
    for number, line in lines:
        if isinstance(line, InputError):
            yield number, line
        elif line.strip():
            try:
                value = read_line(line)
            except InputError as error:
                value = error
            yield number, value


def of_text(text: str, format_name: str) -> Feed:
    """Prose is one input, whatever its paragraphs."""
    if format_name == "text":
        return iter([(1, {"text": text})])
    if format_name not in _LINE_READERS:
        raise InputError(f"--text takes text, lines, tokens or jsonl; put {format_name} in a file")
    lines = (line.removesuffix("\n") for line in io.StringIO(text, newline=None))
    return of_lines(enumerate(lines, start=1), _LINE_READERS[format_name])


def _of_json(lines: NumberedLines, source: Source, format_name: str) -> Feed:
    """Arrays and JSON Lines are often saved under each other's names."""
    if format_name == "json":
        is_json_lines, lines = json_array.has_an_object_a_line(lines)
    else:
        is_array, lines = json_array.opens_an_array(lines)
        is_json_lines = not is_array
    yield from (
        of_lines(lines, jsonl.loads) if is_json_lines else json_array.items(lines, source.path)
    )


def of_file(source: Source, format_name: str) -> Feed:
    """For any format but a table's, whose rows a `Sheet` gives."""
    if format_name in extraction.FORMATS:
        return ((None, {"text": text}) for text in extraction.texts(source, format_name))
    if format_name in ENTRY_READERS:
        entries = unless_mostly_malformed(ENTRY_READERS[format_name](source, Report()))
        return ((entry.line if isinstance(entry, InputError) else None, entry) for entry in entries)
    if format_name not in (*_LINE_READERS, "text", "json", "conllu"):
        return ((None, document) for document in read_documents(source, format_name, quiet=True))
    source.allow_selectors()
    lines = lines_or_errors(source.path, source.encoding)
    if format_name == "conllu":
        return conllu.inputs(lines)
    if format_name in JSON:
        return _of_json(lines, source, format_name)
    if format_name == "text":
        parts = PartCounter()
        return of_lines(prose.passages(lines), lambda text: Paragraph(text, parts.number(text)))
    return of_lines(lines, _LINE_READERS[format_name])


def with_text_under(key: str, feed: Feed) -> Feed:
    """Takes each object's text from the given key. The other keys become its `meta`."""
    for line, value in feed:
        if not isinstance(value, dict):
            yield line, value
        elif key in value:
            meta = {name: item for name, item in value.items() if name != key}
            yield line, {"text": value[key], "id": meta.get("id"), "meta": meta or None}
        else:
            keys = ", ".join(repr(name[:60]) for name in islice(value, 30))
            yield line, InputError(f"the object has no key {key!r}, only {keys}")


def answered(
    feed: Iterable[tuple[Place, Any]], answer: Callable[[Iterable[Any]], Iterable[Any]]
) -> Iterator[tuple[Place, Any]]:
    """Each input's place with its answer. `answer` streams one for each input, in their order."""
    for_places, for_inputs = tee(feed)
    answers = answer(value for _, value in for_inputs)
    return zip((place for place, _ in for_places), answers, strict=True)


def error_object(error: jsonl.Json, line: int | None) -> jsonl.Json:
    """What JSON Lines output has in the place of a bad input."""
    return error | {"line": line} if line else error
