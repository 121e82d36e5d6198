"""Any format that `parse` and `predict` read, as a stream of a predictor's inputs."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from typing import Any

from semparse_models.errors import InputError
from semparse_models.files import NumberedLines, lines_or_errors
from semparse_models.formats import conllu, jsonl, prose
from semparse_models.formats.codecs import READERS
from semparse_models.formats.source import Report, Source

#: Each input or answer with its line, if its format has lines. An unreadable input is its error.
Feed = Iterator[tuple[int | None, Any]]

#: The formats that hold nothing but text.
PLAIN = ("text", "lines", "tokens")
FORMATS = tuple(dict.fromkeys([*PLAIN, "csv", "conllu", *READERS]))

_LINE_READERS: dict[str, Callable[[str], Any]] = {
    "text": lambda paragraph: {"text": paragraph},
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


def of_file(source: Source, format_name: str) -> Feed:
    if format_name not in (*_LINE_READERS, "conllu"):
        return ((None, document) for document in READERS[format_name](source, Report()))
    source.allow_selectors()
    if source.path.is_dir():
        raise InputError(
            "this is a folder; name a file, a corpus's format with --from, or --workers",
            source.path,
        )
    lines = lines_or_errors(source.path)
    if format_name == "conllu":
        return conllu.inputs(lines)
    pieces = prose.paragraphs(lines) if format_name == "text" else lines
    return of_lines(pieces, _LINE_READERS[format_name])


def answered(feed: Feed, answer: Callable[[Iterable[Any]], Iterable[Any]]) -> Feed:
    """Each input's line with its answer. `answer` streams one for each input, in their order."""
    for_lines, for_inputs = tee(feed)
    answers = answer(value for _, value in for_inputs)
    return zip((line for line, _ in for_lines), answers, strict=True)


def error_object(error: jsonl.Json, line: int | None) -> jsonl.Json:
    """What JSON Lines output has in the place of a bad input."""
    return error | {"line": line} if line else error
