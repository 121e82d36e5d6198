"""Reads LitBank: excerpts of novels, with their people, places and speakers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats.coreference.gold import (
    PEOPLE_AND_PLACES,
    Entities,
    joined,
    with_groups,
)
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.structures.mentions import (
    COREFERENCE,
    NAME,
    NOUN,
    ORGANIZATION,
    PERSON,
    PLACE,
    PRONOUN,
    THING,
    Mention,
    Mentions,
    Quotation,
)

_LABELS = {"PER": PERSON, "ORG": ORGANIZATION, "FAC": PLACE, "GPE": PLACE, "LOC": PLACE}
_FORMS = {"PROP": NAME, "NOM": NOUN, "PRON": PRONOUN}


def _rows(path: Path, kind: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """Each row of this kind with its line, and its first `width` cells after the kind."""
    for number, line in read_lines(path):
        row_kind, *cells = line.rstrip(" ").split("\t")
        if row_kind == kind:
            if len(cells) < width:
                raise InputError(f"a {kind} row has {width + 1} columns, with tabs", path, number)
            yield number, cells[:width]


def _ends(cells: Sequence[str], sentences: Sequence[Sentence]) -> list[int]:
    """The sentence and token where a span starts, and those of its last token."""
    if all(cell.isdecimal() for cell in cells):
        first_line, first, last_line, last = ends = list(map(int, cells))
        is_in_order = (first_line, first) <= (last_line, last) and last_line < len(sentences)
        if is_in_order and first < len(sentences[first_line]) and last < len(sentences[last_line]):
            return ends
    raise InputError(f"the excerpt has no span at {' '.join(cells)[:60]}")


def _head(words: Sequence[str], start: int, end: int, form: str) -> tuple[int, int] | None:
    """LitBank marks no heads, so only those of single words and of bare names are known."""
    is_bare_name = form == NAME and all(word[0].isupper() for word in words[start:end])
    has_article = words[start].lower() == "the"
    return (start, end) if end - start == 1 or (is_bare_name and not has_article) else None


def _mentions(
    path: Path, sentences: Sequence[Sentence], entities: Entities
) -> dict[int, list[Mention]]:
    """By sentence. The few mentions that run over two sentences are left out."""
    entity_ids = {mention: entity for _, (mention, entity) in _rows(path, "COREF", 2)}
    by_sentence = defaultdict[int, list[Mention]](list)
    for number, (key, *ends, _, label, kind) in _rows(path, "MENTION", 8):
        with located(path, number):
            line, start, last_line, last = _ends(ends, sentences)
            if kind not in _FORMS:
                raise InputError(f"a mention is {', '.join(_FORMS)}, and not {kind[:60]!r}")
        if line == last_line:
            end, form = last + 1, _FORMS[kind]
            head = _head(sentences[line].words, start, end, form)
            entity = entities[entity_ids.get(key, key)]
            by_sentence[line].append(
                Mention(start, end, entity, _LABELS.get(label, THING), form, head)
            )
    return by_sentence


def _quotations(
    path: Path, sentences: Sequence[Sentence], entities: Entities
) -> dict[int, list[Quotation]]:
    speakers = {quotation: entity for _, (quotation, entity) in _rows(path, "ATTRIB", 2)}
    by_sentence = defaultdict[int, list[Quotation]](list)
    for number, (key, *ends) in _rows(path, "QUOTE", 5):
        with located(path, number):
            first_line, first, last_line, last = _ends(ends, sentences)
        speaker = entities.get(speakers.get(key, ""))
        for line in range(first_line, last_line + 1):
            start = first if line == first_line else 0
            end = last + 1 if line == last_line else len(sentences[line])
            by_sentence[line].append(Quotation(start, end, speaker, None, line > first_line))
    return by_sentence


def _document(folder: Path, name: str) -> Document:
    lines = read_lines(folder / f"coref/tsv/{name}.txt")
    sentences = [Sentence.from_words(line.split()) for _, line in lines]
    entities = Entities()
    mentions = _mentions(folder / f"coref/tsv/{name}.ann", sentences, entities)
    quotations = _quotations(folder / f"quotations/tsv/{name}.ann", sentences, entities)
    for line, sentence in enumerate(sentences):
        found = with_groups(mentions[line], sentence.words)
        annotation = Mentions.of(found, sorted(quotations[line]), PEOPLE_AND_PLACES)
        sentences[line] = sentence.with_annotation(COREFERENCE, annotation)
    return joined(filter(len, sentences), name)


def read(source: Source, report: Report) -> Iterator[Document]:
    """The folder that `allennlp corpora get litbank` makes, with `#train` or `#dev`."""
    source.allow_selectors(["train", "dev"])
    if source.selector is None:
        raise InputError("choose a part of LitBank with #train or #dev", source.path)
    for _, name in read_lines(source.path / f"{source.selector}.ids"):
        if name.strip():
            yield _document(source.path, name.strip())
