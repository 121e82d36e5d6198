"""A stream of inputs, each of which is a document or a failure."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.structures import Document, Sentence


class Failure(NamedTuple):
    """What stands in the place of a bad input's analysis."""

    error: InputError
    id: Any = None

    def to_json(self) -> jsonl.Json:
        return {"error": self.error.problem} | ({} if self.id is None else {"id": self.id})

    def to_row(self, place: int) -> jsonl.Json:
        """`place` is the input's position, which stands in for a missing id."""
        return {"id": place} | self.to_json()


Entry = TypeVar("Entry", Document, Document | Failure)


def with_sentences(entries: Sequence[Entry], sentences: Iterable[Sentence]) -> list[Entry]:
    """Deals the sentences out to the documents among the entries, as many as each had."""
    rest = iter(sentences)
    return [
        replace(entry, sentences=tuple(islice(rest, len(entry.sentences))))
        if isinstance(entry, Document)
        else entry
        for entry in entries
    ]
