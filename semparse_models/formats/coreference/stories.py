"""Reads mentions in brackets, one sentence a line: `[Kim|P1 name] sold [[her|P1] *boat*|T1].`

docs/documents.md defines the format.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from more_itertools import split_at

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats.coreference.gold import PEOPLE_AND_PLACES, Entities, joined
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.structures.mentions import (
    COREFERENCE,
    GROUP,
    LABELS,
    NAME,
    NOUN,
    PRONOUN,
    Mention,
    Mentions,
    Quotation,
)
from semparse_models.text.segmentation import as_one_sentence
from semparse_models.text.tokens import tokens_under
from semparse_models.text.words import ENGLISH

#: A title may follow.
_NEW_DOCUMENT = re.compile(r"#\s*document\b", re.IGNORECASE)
_COMMENT = re.compile(r"#(\s|$)")
#: A file with this line marks every thing, and not only those that are named or mentioned twice.
_ALL_THINGS = "# all things"
_SAYS = "says"
_LABELS = dict(zip("POLT", LABELS, strict=True))
_PIECE = re.compile(
    rf"""
    (?P<open>\[)
    | \| \s* (?P<id>[POLT][0-9]+) (?:\s+ (?P<kind>{NAME}|{GROUP}|{_SAYS}))? \s* \]
    | (?P<star>\*)
    | (?P<stray>[]|])
    | \\(?P<escaped>.)
    | (?P<plain>[^][|*\\]+|\\)
    """,
    re.VERBOSE,
)
_REMEDY = r"mark a mention as [words|P1] or [words|O2 name], and put \ before a plain [, ], | or *"


class _Mark(NamedTuple):
    """Offsets are of characters. `stars` are those of the mention itself, and not of inner ones."""

    start: int
    end: int
    stars: list[int]
    entity_id: str
    kind: str | None


def _text_and_marks(line: str) -> tuple[str, list[_Mark]]:
    text, marks, opened = "", [], list[tuple[int, list[int]]]()
    for piece in _PIECE.finditer(line):
        if piece["open"]:
            opened.append((len(text), []))
        elif piece["id"] and opened:
            start, stars = opened.pop()
            marks.append(_Mark(start, len(text), stars, piece["id"], piece["kind"]))
        elif piece["star"] and opened:
            opened[-1][1].append(len(text))
        elif piece["escaped"] or piece["plain"]:
            text += piece["escaped"] or piece["plain"]
        else:
            place = f"the {piece[0][0]} at column {piece.start() + 1}"
            raise InputError(f"{place} marks nothing; {_REMEDY}")
    if opened:
        raise InputError(f"a bracket is never closed; {_REMEDY}")
    return text, marks


def _tokens(start: int, end: int, sentence: Sentence) -> tuple[int, int]:
    if not (tokens := tokens_under(sentence, start - sentence.offset, end - sentence.offset)):
        raise InputError("a pair of brackets or stars holds no word")
    return tokens.start, tokens.stop


def _mention(mark: _Mark, sentence: Sentence, entities: Entities) -> Mention:
    if len(mark.stars) not in (0, 2):
        raise InputError(f"a mention of {mark.entity_id} needs one pair of stars, or none")
    ends = _tokens(mark.start, mark.end, sentence)
    head = _tokens(mark.stars[0], mark.stars[1], sentence) if mark.stars else ends
    form = mark.kind or (NOUN if mark.stars else PRONOUN)
    label = _LABELS[mark.entity_id[0]]
    return Mention(*ends, entities[mark.entity_id], label, form, None if form == GROUP else head)


def _sentence(line: str, entities: Entities, language: str, labels: tuple[str, ...]) -> Sentence:
    text, marks = _text_and_marks(line)
    if not (sentences := as_one_sentence(text, language)):
        raise InputError("the line has no word")
    (sentence,) = sentences
    mentions = [_mention(mark, sentence, entities) for mark in marks if mark.kind != _SAYS]
    quotations = [
        Quotation(*_tokens(mark.start, mark.end, sentence), entities[mark.entity_id])
        for mark in marks
        if mark.kind == _SAYS
    ]
    annotation = Mentions.of(mentions, quotations, labels)
    return sentence.with_annotation(COREFERENCE, annotation)


def _read_file(path: Path, encoding: str | None, language: str) -> Iterator[Document]:
    lines = [(number, line.strip()) for number, line in read_lines(path, encoding)]
    labels = LABELS if any(line == _ALL_THINGS for _, line in lines) else PEOPLE_AND_PLACES
    for story in split_at(lines, lambda numbered: bool(_NEW_DOCUMENT.match(numbered[1]))):
        entities, sentences = Entities(), []
        for number, line in story:
            if line and not _COMMENT.match(line):
                with located(path, number):
                    sentences.append(_sentence(line, entities, language, labels))
        if sentences:
            yield joined(sentences, f"{path.name}:{story[0][0]}")


def read(source: Source, report: Report, language: str = ENGLISH) -> Iterator[Document]:
    """A file, or the `.txt` files of a folder."""
    source.allow_selectors()
    for path in source.files_with_suffix(".txt"):
        yield from _read_file(path, source.encoding, language)
