"""Any format that `parse` reads, as a stream of the predictor's inputs."""

import io
from collections.abc import Iterator
from typing import Any

from semparse_models.errors import InputError
from semparse_models.files import NumberedLines, lines_or_errors
from semparse_models.formats import conllu, jsonl, prose
from semparse_models.formats.codecs import READERS
from semparse_models.formats.source import Report, Source

#: Each input with its line, if its format has lines. It is an object, a record or an error.
Feed = Iterator[tuple[int | None, Any]]

PLAIN = ("text", "lines", "tokens")
FORMATS = tuple(dict.fromkeys([*PLAIN, "csv", "conllu", *READERS]))


def _object(line: str, format_name: str) -> Any:
    try:
        if format_name == "jsonl":
            return jsonl.loads(line)
    except InputError as error:
        return error
    if format_name == "tokens":
        return {"tokens": line.split()}
    return {"text" if format_name == "text" else "sentence": line}


def _of_lines(lines: NumberedLines, format_name: str) -> Feed:
    for number, line in prose.paragraphs(lines) if format_name == "text" else lines:
        if isinstance(line, InputError):
            yield number, line
        elif line.strip():
            yield number, _object(line, format_name)


def of_text(text: str, format_name: str) -> Feed:
    """Prose is one input, whatever its paragraphs."""
    if format_name == "text":
        return iter([(1, {"text": text})])
    if format_name not in (*PLAIN, "jsonl"):
        raise InputError(f"--text takes text, lines, tokens or jsonl; put {format_name} in a file")
    lines = (line.removesuffix("\n") for line in io.StringIO(text, newline=None))
    return _of_lines(enumerate(lines, start=1), format_name)


def of_file(source: Source, format_name: str) -> Feed:
    if format_name not in (*PLAIN, "jsonl", "conllu"):
        return ((None, document) for document in READERS[format_name](source, Report()))
    source.allow_selectors()
    if source.path.is_dir():
        raise InputError(
            "this is a folder; name a file, a corpus's format with --from, or --workers",
            source.path,
        )
    lines = lines_or_errors(source.path)
    return conllu.inputs(lines) if format_name == "conllu" else _of_lines(lines, format_name)
