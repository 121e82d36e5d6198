"""Reads GAP: passages in which one pronoun may refer to either of two names, or to neither."""

import re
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
_OFFSET = re.compile("[0-9]{1,9}")
_COLUMNS = (
    "Text",
    *(name + suffix for name in (_PRONOUN, *_NAMES) for suffix in ("", "-offset")),
    *(f"{name}-coref" for name in _NAMES),
)


def _check(row: Mapping[str, str]) -> None:
    if missing := [column for column in _COLUMNS if not row.get(column)]:
        raise InputError(f"the row has no {missing[0]}; GAP has a header, and tabs between columns")
    for column in (_PRONOUN, *_NAMES):
        words, offset = row[column], row[f"{column}-offset"].strip()
        if not (_OFFSET.fullmatch(offset) and row["Text"].startswith(words, int(offset))):
            raise InputError(f"the Text does not have {words[:60]!r} at the offset {offset[:20]}")
    for column in (f"{name}-coref" for name in _NAMES):
        if row[column].strip().upper() not in ("TRUE", "FALSE"):
            raise InputError(f"{column} is TRUE or FALSE, not {row[column][:60]!r}")


def _annotated(sentence: Sentence, row: Mapping[str, str], entities: Entities) -> Sentence:
    """No label is marked in full, since the passage's other mentions are not marked at all."""
    mentions = []
    for column in (_PRONOUN, *_NAMES):
        start = int(row[f"{column}-offset"]) - sentence.offset
        if tokens := tokens_under(sentence, start, start + len(row[column])):
            is_referent = row.get(f"{column}-coref", "").strip().upper() == "TRUE"
            entity = entities[_PRONOUN if is_referent else column]
            form = PRONOUN if column == _PRONOUN else NAME
            ends = tokens.start, tokens.stop
            mentions.append(Mention(*ends, entity, PERSON, form, ends))
    return sentence.with_annotation(COREFERENCE, Mentions.of(mentions, marked_labels=()))


def read(source: Source, report: Report) -> Iterator[Document]:
    source.allow_selectors()
    lines = read_lines(source.path, source.encoding)
    rows = ((number, line.split("\t")) for number, line in lines if line.strip())
    _, header = next(rows, (0, list[str]()))
    for number, cells in rows:
        row, entities = dict(zip(map(str.strip, header), cells, strict=False)), Entities()
        with located(source.path, number):
            _check(row)
        sentences = (_annotated(each, row, entities) for each in split_sentences(row["Text"]))
        yield Document(row["Text"], tuple(sentences), row.get("ID"))
