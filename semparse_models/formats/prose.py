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
            remedy = "put blank lines between paragraphs, or give --from lines"
            problem = f"the paragraph is over the limit of {MAX_TEXT_LENGTH:,} characters; {remedy}"
            fault = first_number, InputError(problem)


def read_text(source: Source, report: Report) -> Iterator[Document]:
    source.allow_selectors()
    for number, text in paragraphs(lines_or_errors(source.path, source.encoding)):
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
