"""The XML of SemEval-2007 task 19, which its official scorer reads."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import IO

from lxml import etree

from semparse_models.errors import InputError, located
from semparse_models.formats.corpora.annotation_xml import format_sentence, parse_xml, read_sentence
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document

_NESTING = ["corpus", "documents", "document", "paragraphs", "paragraph", "sentences"]


def read(source: Source, report: Report) -> Iterator[Document]:
    """The format marks no tokens, so they end at white space and at the edges of labels."""
    source.allow_selectors()
    root = parse_xml(source.path)
    if (tag := etree.QName(root).localname) != "corpus":
        raise InputError(f"SemEval XML begins with <corpus>, and this with <{tag}>", source.path)
    with located(source.path):
        for element in root.iter("{*}sentence"):
            sentence = read_sentence(element, source.path, report, cut_at_labels=True)
            yield Document.of(sentence, element.get("ID"))


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    stream.write("".join(f"<{tag}>" for tag in _NESTING) + "\n")
    numbers = count()
    for document in documents:
        for sentence in document.sentences:
            stream.write(format_sentence(sentence, str(next(numbers)), wrapped=True))
    stream.write("".join(f"</{tag}>" for tag in reversed(_NESTING)) + "\n")
