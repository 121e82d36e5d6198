"""Plain text: `text` has blank lines between paragraphs, and `lines` a sentence on each line."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from semparse_models.errors import InputError, located
from semparse_models.files import NumberedLines, lines_or_errors, read_lines
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document
from semparse_models.structures.records import MAX_TEXT_LENGTH
from semparse_models.text.segmentation import as_one_sentence, split_sentences

#: So many characters before the limit are searched for a sentence at which to cut a paragraph.
_SEARCHED_LENGTH = 20_000


def paragraphs(lines: NumberedLines) -> NumberedLines:
    """Yields each paragraph with the number of its first line.

    If a paragraph has an unreadable line or is too long, an error is yielded in its place.
    """
    first_number, size, kept_lines = 0, 0, list[str]()
    fault: tuple[int, InputError] | None = None
    for number, line in chain(lines, [(0, "")]):
        if isinstance(line, str) and not line.strip():
            if first_number:
                yield fault or (first_number, "\n".join(kept_lines))
            first_number, size, kept_lines, fault = 0, 0, [], None
            continue
        first_number = first_number or number
        if isinstance(line, InputError):
            fault = fault or (number, line)
        elif (size := size + len(line) + bool(kept_lines)) <= MAX_TEXT_LENGTH:
            kept_lines.append(line)
        elif not fault:
            problem = f"over {MAX_TEXT_LENGTH:,} characters follow with no blank line"
            fault = first_number, InputError(problem)


def _cut_before(text: str, limit: int) -> int:
    """An offset shortly before the limit at which a sentence starts, and if possible a line too."""
    window_start = limit - _SEARCHED_LENGTH
    # The window's own edges fall inside its first and last sentences.
    sentences = split_sentences(text[window_start:limit])[1:-1]
    starts = [window_start + sentence.offset for sentence in sentences]
    line_starts = [start for start in starts if text[start - 1] == "\n"]
    return max(line_starts or starts, default=limit)


def _with_added_breaks(lines: NumberedLines) -> NumberedLines:
    """Puts blank lines between the sentences of any paragraph that is over the limit."""
    first_number, size, held_lines = 0, 0, list[str]()
    for number, line in chain(lines, [(0, "")]):
        if isinstance(line, InputError) or not line.strip():
            if held_lines:
                yield first_number, "\n".join(held_lines)
            yield number, line
            first_number, size, held_lines = 0, 0, []
            continue
        first_number = first_number or number
        size += len(line) + bool(held_lines)
        held_lines.append(line)
        while size > MAX_TEXT_LENGTH:
            text = "\n".join(held_lines)
            cut = _cut_before(text, MAX_TEXT_LENGTH)
            yield first_number, text[:cut].removesuffix("\n")
            yield first_number, ""
            first_number += text.count("\n", 0, cut)
            size, held_lines = len(text) - cut, [text[cut:]]


def passages(lines: NumberedLines) -> NumberedLines:
    """As `paragraphs`, but one that is too long comes in parts, each of whole sentences."""
    return paragraphs(_with_added_breaks(lines))


def read_text(source: Source, report: Report) -> Iterator[Document]:
    source.allow_selectors()
    for number, text in passages(lines_or_errors(source.path, source.encoding)):
        if isinstance(text, InputError):
            raise InputError(text.problem, source.path, number)
        yield Document(text, tuple(split_sentences(text)))


def read_sentences(source: Source, report: Report) -> Iterator[Document]:
    source.allow_selectors()
    for number, line in read_lines(source.path, source.encoding):
        if line.strip():
            with located(source.path, number):
                sentences = as_one_sentence(line)
            yield Document(line, tuple(sentences))


def _lines(document: Document) -> list[str]:
    return [" ".join(sentence.text.split()) for sentence in document.sentences]


def write_text(documents: Iterable[Document], stream: IO[str]) -> None:
    stream.writelines(" ".join(_lines(document)) + "\n\n" for document in documents)


def write_sentences(documents: Iterable[Document], stream: IO[str]) -> None:
    stream.writelines(f"{line}\n" for document in documents for line in _lines(document))
