"""Tokenized text: a sentence on each line, with white space between its tokens."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from semparse_models.files import read_lines
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.text.visible import unbroken

_SPACE = re.compile(r"\s")


def read(source: Source, report: Report) -> Iterator[Document]:
    source.allow_selectors()
    for _, line in read_lines(source.path, source.encoding):
        if words := line.split():
            yield Document.of(Sentence.from_words(words))


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    """White space inside a token becomes `_`."""
    for document in documents:
        for sentence in document.sentences:
            stream.write(
                " ".join(_SPACE.sub("_", unbroken(word)) for word in sentence.words) + "\n"
            )
