"""Reads CorefUD: CoNLL-U whose MISC has mentions in brackets, as in `Entity=(e1-person-2`.

A mention's form and head are read off the dependency tree, where the tree settles them. A mention
in several pieces is read as its last piece, and one that has only empty nodes is left out.
"""

import re
from collections.abc import Iterator, Sequence

from more_itertools import split_before

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats.coreference.gold import Entities, joined, with_groups
from semparse_models.formats.corpora import conllu
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.structures.dependencies import SYNTAX, DependencyTree
from semparse_models.structures.mentions import (
    COREFERENCE,
    NAME,
    NOUN,
    OTHER,
    PRONOUN,
    THING,
    Mention,
    Mentions,
)

_FIELD_NAMES = re.compile(r"# *global\.Entity *=(.*)")
_BRACKETS = re.compile(r"(?:^|\|)Entity=([^|]*)")
_BRACKET = re.compile(r"(\(?)([^()]+)(\)?)")
_PIECE = re.compile(r"(.*?)(?:\[([0-9]+)/([0-9]+)\])?")
_FORMS = {"PROPN": NAME, "NOUN": NOUN, "NUM": NOUN, "SYM": NOUN, "PRON": PRONOUN, "DET": PRONOUN}


def _name_around(top: int, span: range, tree: DependencyTree) -> tuple[int, int] | None:
    """A name is known only if it fills its mention, but for a "the" and an "'s".

    Otherwise the tree does not show which words are a title, or what follows the name.
    """
    start = span.start + (tree.upos[span.start] == "DET" and span.start < top)
    end = span.stop - (tree.upos[span.stop - 1] == "PART" and top < span.stop - 1)
    is_plain = all(
        tree.upos[token] in ("PROPN", "ADJ") and tree.relations[token] != "nmod:desc"
        for token in range(start, end)
    )
    return (start, end) if is_plain else None


def _with_form_and_head(mention: Mention, sentence: Sentence) -> Mention:
    if (tree := sentence.annotation(SYNTAX)) is None or not any(tree.upos):
        return mention
    span = range(mention.start, mention.end)
    top = next(token for token in span if tree.heads[token] not in span)
    form = _FORMS.get(tree.upos[top], OTHER)
    if form == NAME:
        return mention._replace(form=form, head=_name_around(top, span, tree))
    # The word to count is the first noun in "the head of sales", and the last in "lots of sales".
    if top + 1 in span and sentence.words[top + 1].lower() == "of":
        return mention
    return mention._replace(form=form, head=(top, top + 1))


def _label(entity_type: str) -> str:
    return THING if entity_type in ("", "other") else entity_type


def _mentions(block: conllu.Block, type_field: int | None, entities: Entities) -> list[Mention]:
    mentions, opened = [], list[tuple[str, int, str]]()
    for tokens, cells in block.nodes:
        brackets = _BRACKETS.search(cells.get("MISC", "").strip())
        for opens, inside, closes in _BRACKET.findall(brackets[1] if brackets else ""):
            key, *_ = fields = inside.split("-")
            if opens:
                label = fields[type_field : type_field + 1] if type_field else []
                opened.append((key, tokens.start, _label("".join(label).lower())))
            if closes:
                places = [place for place, each in enumerate(opened) if each[0] == key]
                if not places:
                    raise InputError(f"a mention of {key[:60]} ends, and none has begun")
                _, start, label_of_mention = opened.pop(places[-1])
                entity, piece, pieces = _PIECE.fullmatch(key).groups()  # type: ignore[union-attr]
                if piece == pieces and start < tokens.stop:
                    mentions.append(Mention(start, tokens.stop, entities[entity], label_of_mention))
    if opened:
        raise InputError(f"a mention of {opened[0][0][:60]} does not end in its sentence")
    return mentions


def _type_field(comments: Sequence[str], previous: int | None) -> int | None:
    """Which of a mention's fields is its type."""
    for match in filter(None, map(_FIELD_NAMES.match, comments)):
        names = match[1].strip().split("-")
        return next((names.index(name) for name in ("etype", "entity") if name in names), None)
    return previous


def _blocks(source: Source) -> Iterator[tuple[int, conllu.Block]]:
    """A malformed sentence is refused, since its document would not be whole without it."""
    for line, block in conllu.blocks(read_lines(source.path, source.encoding), is_treebank=True):
        if isinstance(block, InputError):
            raise InputError(block.problem, source.path, line)
        yield line, block


def read(source: Source, report: Report) -> Iterator[Document]:
    """A document for each `# newdoc`."""
    source.allow_selectors()
    type_field: int | None = 1
    has_mentions = False
    for blocks in split_before(_blocks(source), lambda each: each[1].new_document is not None):
        entities, sentences = Entities(), []
        for line, block in blocks:
            type_field, sentence = _type_field(block.comments, type_field), block.sentence
            with located(source.path, line):
                found = _mentions(block, type_field, entities)
            found = with_groups([_with_form_and_head(m, sentence) for m in found], sentence.words)
            if sentence.words:
                sentences.append(sentence.with_annotation(COREFERENCE, Mentions.of(found)))
        has_mentions |= bool(entities)
        if sentences:
            yield joined(sentences, blocks[0][1].new_document or None)
    if not has_mentions:
        raise InputError("no word has `Entity=` in its MISC, so this is not CorefUD", source.path)
