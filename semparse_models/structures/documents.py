"""Whole documents, for the tasks that see more than a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from more_itertools import split_when

from semparse_models.structures.records import MAX_TEXT_LENGTH, Document, Position, Sentence


class PartCounter:
    """Numbers the parts of a text. A text that grows too long for one input starts again at 0."""

    def __init__(self) -> None:
        self._part, self._length = -1, 0

    def number(self, part: str) -> int:
        self._part, self._length = self._part + 1, self._length + len(part)
        if self._length > MAX_TEXT_LENGTH:
            self._part, self._length = 0, len(part)
        return self._part


def with_all_parts(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Each text as a list of its parts, such as the paragraphs of a file."""
    return split_when(documents, lambda previous, document: not document.continues(previous))


def sentences_of(parts: Iterable[Document]) -> list[Sentence]:
    return [sentence for part in parts for sentence in part.sentences]


def positioned(sentences: Iterable[Sentence], document: int, first: int = 0) -> list[Sentence]:
    return [
        replace(sentence, position=Position(document, index))
        for index, sentence in enumerate(sentences, start=first)
    ]


def with_positions(documents: Iterable[Document]) -> Iterator[Document]:
    """Numbers the sentences of each text, through all its parts."""
    for number, parts in enumerate(with_all_parts(documents)):
        count = 0
        for part in parts:
            yield replace(part, sentences=tuple(positioned(part.sentences, number, count)))
            count += len(part.sentences)


def starts_document(sentence: Sentence, previous: Sentence) -> bool:
    """A sentence with no position is a document by itself."""
    if sentence.position is None or previous.position is None:
        return True
    is_another = sentence.position.document != previous.position.document
    return is_another or sentence.position.sentence <= previous.position.sentence


def by_document(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    """The runs of sentences that are from one document."""
    return list(split_when(sentences, lambda first, second: starts_document(second, first)))
