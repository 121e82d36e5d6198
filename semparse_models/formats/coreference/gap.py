"""Reads GAP: passages in which one pronoun may refer to either of two names, or to neither."""

import csv
from collections.abc import Iterator, Mapping

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats.coreference.gold import Entities
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.structures.mentions import (
    COREFERENCE,
    NAME,
    PERSON,
    PRONOUN,
    Mention,
    Mentions,
)
from semparse_models.text.segmentation import split_sentences
from semparse_models.text.tokens import tokens_under

_PRONOUN, _NAMES = "Pronoun", ("A", "B")


def _annotated(sentence: Sentence, row: Mapping[str, str], entities: Entities) -> Sentence:
    """No label is marked in full, since the passage's other mentions are not marked at all."""
    mentions = []
    for column in (_PRONOUN, *_NAMES):
        start = int(row[f"{column}-offset"]) - sentence.offset
        if tokens := tokens_under(sentence, start, start + len(row[column])):
            is_referent = row.get(f"{column}-coref", "").upper() == "TRUE"
            entity = entities[_PRONOUN if is_referent else column]
            form = PRONOUN if column == _PRONOUN else NAME
            ends = tokens.start, tokens.stop
            mentions.append(Mention(*ends, entity, PERSON, form, ends))
    return sentence.with_annotation(COREFERENCE, Mentions.of(mentions, marked_labels=()))


def read(source: Source, report: Report) -> Iterator[Document]:
    source.allow_selectors()
    lines = (line for _, line in read_lines(source.path, source.encoding))
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    for row in rows:
        with located(source.path, rows.line_num):
            try:
                text, entities = row["Text"], Entities()
                sentences = [_annotated(each, row, entities) for each in split_sentences(text)]
            except (KeyError, ValueError):
                raise InputError("the row lacks GAP's columns, or an offset is no number") from None
        yield Document(text, tuple(sentences), row.get("ID"))
