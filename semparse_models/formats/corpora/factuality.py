"""Ratings of whether events happened, from -3 (surely not) to 3 (surely), with a sentence a line.

    {"tokens": ["Kim", "never", "left"], "events": [{"token": 2, "factuality": -3.0}]}

An event is read as a proposition with a target of one token, a factuality and no roleset. A corpus
rates only some of a sentence's predicates, so a token without a rating may still be a predicate.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from semparse_models.errors import InputError
from semparse_models.files import read_lines
from semparse_models.formats import jsonl, schema
from semparse_models.formats.corpora.malformed import Entries, document_or_error, well_formed
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Frame, Sentence


def has_factuality_name(path: Path) -> bool:
    """Whether the name ends in `.factuality.jsonl`, which tells it from our other JSON Lines."""
    return path.name.lower().removesuffix(".gz").endswith(".factuality.jsonl")


def _sentence(entry: schema.RatedSentenceObject) -> Sentence:
    ratings: dict[int, float] = {}
    for index, event in enumerate(entry.events):
        if event.token >= len(entry.tokens):
            raise InputError(
                f"events[{index}] rates token {event.token}, and the last token is "
                f"{len(entry.tokens) - 1}; tokens count from 0"
            )
        if event.token in ratings:
            raise InputError(f"token {event.token} is rated twice; give the mean of its ratings")
        ratings[event.token] = event.factuality
    events = tuple(Frame((token,), factuality=ratings[token]) for token in sorted(ratings))
    # With no rating the sentence is not annotated. An empty tuple would say it has no predicate.
    return Sentence.from_words(entry.tokens, propositions=events or None)


def _document(line: str) -> Document:
    entry = schema.validated(schema.RatedSentenceObject, jsonl.loads(line))
    return Document.of(_sentence(entry), entry.id)


def entries(source: Source, report: Report) -> Entries:
    source.allow_selectors()
    for number, line in read_lines(source.path, source.encoding):
        if line.strip():
            yield document_or_error(partial(_document, line), source.path, number)


def read(source: Source, report: Report) -> Iterator[Document]:
    return well_formed(entries(source, report), report)


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    """Each proposition that has a factuality is an event, on the first token of its target."""
    for document in documents:
        identity = {} if document.id is None else {"id": document.id}
        for sentence in document.sentences:
            events = [
                {"token": proposition.target[0], "factuality": proposition.factuality}
                for proposition in sentence.propositions or ()
                if proposition.factuality is not None
            ]
            if sentence.words:
                stream.write(jsonl.dumps(identity | {"tokens": sentence.words, "events": events}))
