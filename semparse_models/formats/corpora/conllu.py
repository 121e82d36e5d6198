"""CoNLL-U: dependency trees, with the other analyses in MISC.

Of an input to parse, the words are read, with `sent_id`, multiword tokens and `SpaceAfter`. Of a
treebank, so are the lemmas, the tags and the basic tree. A file may have more columns, as Universal
Propositions has, or name its own in `# global.columns`, as CoNLL-U Plus does.

A sentence with a dependency tree is written as valid UD. One with none gets the head-rule
dependencies of its phrase-structure tree, and has its DM graph in DEPS.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, count, groupby, islice, zip_longest
from typing import IO, NamedTuple

from semparse_models.errors import InputError
from semparse_models.files import NumberedLines, read_lines
from semparse_models.formats.annotations import dependency_trees, usual_or_first
from semparse_models.formats.corpora.conllu_marks import (
    ENTITY_FIELDS,
    EntityMarks,
    incoming_arcs,
    misc_column,
)
from semparse_models.formats.corpora.malformed import well_formed
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.structures.dependencies import SYNTAX, DependencyTree, check_heads
from semparse_models.structures.documents import PartCounter
from semparse_models.structures.lexicalised import lexicalise
from semparse_models.structures.mentions import mentions_of
from semparse_models.structures.records import (
    MAX_SENTENCE_LENGTH,
    MAX_TEXT_LENGTH,
    Column,
    MultiwordToken,
)
from semparse_models.text.words import composed

_SPACE = re.compile(r"\s+")
_SENTENCE_ID = re.compile(r"# *sent_id *=(.*)")
_NEW_DOCUMENT = re.compile(r"# *newdoc\b *(?:id *=(.*))?")
_COLUMN_NAMES = re.compile(r"# *global\.columns *=(.*)")
_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
#: A word's number, a multiword token's range, or an empty node's decimal.
_WORD_ID = re.compile(r"([0-9]{1,6})(?:([-.])([0-9]{1,6}))?")
_HEAD = re.compile(r"[0-9]{1,6}")
#: Room for a longest sentence, with its comments, multiword tokens and empty nodes.
_MAX_LINES = 10 * MAX_SENTENCE_LENGTH


class Block(NamedTuple):
    """A sentence as the file has it."""

    sentence: Sentence
    comments: list[str]
    #: Each word's or empty node's tokens, and its cells by the names of their columns.
    nodes: list[tuple[range, dict[str, str]]]

    @property
    def new_document(self) -> str | None:
        """The id of the document that it starts, which may be empty."""
        matches = filter(None, map(_NEW_DOCUMENT.match, self.comments))
        return next(((match[1] or "").strip() for match in matches), None)


def _has_space_after(misc: str) -> bool:
    return "SpaceAfter=No" not in misc.strip().split("|")


def _cells(line: str, columns: Sequence[str]) -> dict[str, str]:
    """By the names of their columns. Any further cells are dropped."""
    cells = dict(zip(columns, line.rstrip(" ").split("\t"), strict=False))
    if cells.keys() != set(columns) or not cells["FORM"]:
        number = "ten" if columns == _COLUMNS else len(columns)
        raise InputError(f"not CoNLL-U: a word's line has {number} columns, with tabs between them")
    return cells


def _column(rows: Sequence[Mapping[str, str]], name: str) -> Column:
    cells = (row.get(name, "").strip() for row in rows)
    return tuple(None if cell in ("", "_") else cell for cell in cells)


def _dependency_tree(rows: Sequence[Mapping[str, str]]) -> DependencyTree | None:
    numbers, relations = _column(rows, "HEAD"), _column(rows, "DEPREL")
    if not any(numbers):
        return None
    heads, words = list[int | None](), [row["FORM"] for row in rows]
    for word, number, relation in zip(words, numbers, relations, strict=True):
        if not (number and relation and _HEAD.fullmatch(number)):
            raise InputError(f"the word {word[:60]!r} needs a number as its HEAD, and a DEPREL")
        heads.append(int(number) - 1 if int(number) else None)
    check_heads(heads, words)
    return DependencyTree(tuple(heads), tuple(map(str, relations)), _column(rows, "UPOS"))


def _annotated(sentence: Sentence, rows: Sequence[Mapping[str, str]]) -> Sentence:
    lemmas, tags = _column(rows, "LEMMA"), _column(rows, "XPOS")
    sentence = replace(
        sentence, lemmas=lemmas if any(lemmas) else None, tags=tags if any(tags) else None
    )
    return sentence.with_annotation(SYNTAX, _dependency_tree(rows))


def _comments(lines: Iterable[str | InputError]) -> list[str]:
    return [line for line in lines if isinstance(line, str) and line.startswith("#")]


def _parsed_block(lines: Sequence[str], columns: Sequence[str], is_treebank: bool) -> Block:
    """The text has a multiword token's form if that is just its words, or else those words."""
    words, spaces_after, sent_id = list[str](), list[bool](), None
    nodes = []
    multiword_tokens: dict[MultiwordToken, bool] = {}  # With whether a space follows each.
    for line in lines:
        if line.startswith("#"):
            sent_id = match[1].strip() if (match := _SENTENCE_ID.match(line)) else sent_id
            continue
        cells = _cells(line, columns)
        word_id = cells.get("ID", str(len(words) + 1)).strip()
        if not (id_parts := _WORD_ID.fullmatch(word_id)):
            raise InputError(f"not CoNLL-U: {word_id[:20]!r} is not the number of a word")
        first, separator, last = id_parts.groups()
        if separator == ".":  # An empty node is no word of the text.
            nodes.append((range(len(words), len(words)), cells))
            continue
        if int(first) != len(words) + 1:
            remedy = "number the words from 1, and put a blank line between sentences"
            raise InputError(f"word {word_id} follows word {len(words)}; {remedy}")
        form, has_space_after = cells["FORM"], _has_space_after(cells.get("MISC", "_"))
        if separator == "-":
            multiword_tokens[MultiwordToken(len(words), int(last), form)] = has_space_after
        else:
            nodes.append((range(len(words), len(words) + 1), cells))
            words.append(form)
            spaces_after.append(has_space_after)
    reached = 0
    for (start, end, form), has_space_after in multiword_tokens.items():
        if not reached <= start < end - 1 < len(words):
            problem = f"the multiword token {start + 1}-{end} needs two or more words of its own"
            raise InputError(problem)
        is_spelled_out = form != "".join(words[start:end])
        spaces_after[start:end] = [is_spelled_out] * (end - start - 1) + [has_space_after]
        reached = end
    pieces = [word + " " * has_space for word, has_space in zip(words, spaces_after, strict=True)]
    sentence = Sentence(
        "".join([*pieces[:-1], *words[-1:]]),
        tuple(words),
        tuple(accumulate(map(len, pieces), initial=0))[:-1],
        sent_id=sent_id,
        multiword_tokens=tuple(multiword_tokens),
        space_after=all(spaces_after[-1:]),
    )
    if is_treebank:
        sentence = _annotated(sentence, [cells for tokens, cells in nodes if tokens])
    return Block(sentence, _comments(lines), nodes)


def _checked_block(
    block: Sequence[str | InputError], columns: Sequence[str], is_treebank: bool
) -> Block:
    lines = []
    for line in block:
        if isinstance(line, InputError):
            raise line
        lines.append(line)
    if len(lines) > _MAX_LINES or sum(map(len, lines)) > MAX_TEXT_LENGTH:
        remedy = "put a blank line between sentences"
        raise InputError(f"the sentence is over the limit of {MAX_SENTENCE_LENGTH} words; {remedy}")
    return _parsed_block(lines, columns, is_treebank)


def blocks(lines: NumberedLines, is_treebank: bool) -> Iterator[tuple[int, Block | InputError]]:
    """Each sentence, or its error, with its first line. Only a treebank's annotation is read.

    An error follows a block that has only its comments, since they may start a document.
    """

    def is_blank(numbered_line: tuple[int, str | InputError]) -> bool:
        return isinstance(numbered_line[1], str) and not numbered_line[1].strip()

    columns: Sequence[str] = _COLUMNS
    for are_blank, group in groupby(lines, is_blank):
        if are_blank:
            continue
        numbers, block = zip(*islice(group, _MAX_LINES + 1), strict=True)
        for line in block:
            if isinstance(line, str) and (named := _COLUMN_NAMES.match(line)):
                columns = named[1].upper().split()
        if "FORM" not in columns:
            problem = "global.columns has no FORM, so the file has no words to parse"
            yield numbers[0], InputError(f"{problem}; merge it with its treebank first")
            return
        try:
            yield numbers[0], _checked_block(block, columns, is_treebank)
        except InputError as error:
            yield numbers[0], Block(Sentence.from_words(()), _comments(block), [])
            yield error.line or numbers[0], error


def inputs(
    lines: NumberedLines, is_treebank: bool = False
) -> Iterator[tuple[int, Document | InputError]]:
    """A sentence to parse is a part of its `# newdoc`, or else of the file."""
    parts = PartCounter()
    for line, block in blocks(lines, is_treebank):
        if isinstance(block, InputError):
            yield line, block
            continue
        if block.new_document is not None:
            parts = PartCounter()
        if block.sentence.words:
            document = Document.of(block.sentence, block.sentence.sent_id)
            # A sentence that is too long will be refused, which must leave no gap in the numbers.
            if not is_treebank and len(block.sentence) <= MAX_SENTENCE_LENGTH:
                document = replace(document, part=parts.number(document.text))
            yield line, document


def read(source: Source, report: Report) -> Iterator[Document]:
    source.allow_selectors()
    entries = (
        InputError(entry.problem, source.path, line) if isinstance(entry, InputError) else entry
        for line, entry in inputs(read_lines(source.path, source.encoding), is_treebank=True)
    )
    return well_formed(entries, report)


def _field(text: str | None) -> str:
    return _SPACE.sub(" ", text or "").strip() or "_"


def _symbol(text: str | None) -> str:
    return _field(text).replace(" ", "_")


def _heads(sentence: Sentence, syntax: DependencyTree | None) -> list[tuple[int | str, str]]:
    if syntax:
        numbers = (0 if head is None else head + 1 for head in syntax.heads)
        return list(zip(numbers, map(_symbol, syntax.relations), strict=True))
    if sentence.tree is None:
        return [("_", "_")] * len(sentence)
    heads: list[tuple[int | str, str]] = [(0, "root")] * len(sentence)
    for head, dependent, label in lexicalise(sentence.tree).arcs:
        heads[dependent] = head + 1, label
    return heads


def _spaces_after(sentence: Sentence, following: Sentence | None) -> list[bool]:
    """Whether a space follows each token. `following` is the document's next sentence."""
    ends = [sentence.characters(token, token + 1)[1] for token in range(len(sentence))]
    spaces = [end != start for end, start in zip(ends, sentence.starts[1:], strict=False)]
    touches_next = (
        following and following.offset + following.starts[0] == sentence.offset + ends[-1]
    )
    return [*spaces, sentence.space_after and not touches_next]


def _word_lines(
    sentence: Sentence,
    syntax: DependencyTree | None,
    spaces_after: Sequence[bool],
    entities: EntityMarks,
) -> Iterator[str]:
    blank = (None,) * len(sentence)
    lemmas, tags = sentence.lemmas or blank, sentence.tags or blank
    upos, heads = syntax.upos if syntax else blank, _heads(sentence, syntax)
    # In UD, DEPS is kept for enhanced dependencies.
    dm_arcs = incoming_arcs(sentence)
    deps = ["_" if syntax else "|".join(arcs) or "_" for arcs in dm_arcs]
    misc = misc_column(sentence, spaces_after, dm_arcs if syntax else (), entities)
    multiword_tokens = {multiword.start: multiword for multiword in sentence.multiword_tokens}
    for token, word in enumerate(sentence.words):
        if token in multiword_tokens:
            _, end, form = multiword_tokens[token]
            space_mark = "_" if spaces_after[end - 1] else "SpaceAfter=No"
            yield "\t".join([f"{token + 1}-{end}", _field(form), *"_" * 7, space_mark]) + "\n"
        head, relation = heads[token]
        fields = [str(token + 1), _field(word), _field(lemmas[token])]
        fields += [_symbol(upos[token]), _symbol(tags[token]), "_"]
        fields += [str(head), relation, deps[token], misc[token]]
        yield "\t".join(fields) + "\n"


def _text_as_written(sentence: Sentence) -> str:
    """It must spell the tokens, so any markup between two of them becomes a space."""
    text = sentence.text
    multiword_tokens = {start: (end, form) for start, end, form in sentence.multiword_tokens}
    for token in reversed(range(len(sentence))):
        if token in multiword_tokens:
            end, form = multiword_tokens[token]
            first, last = sentence.characters(token, end)
            text = text[:first] + form + text[last:]
        gap_start = sentence.characters(token - 1, token)[1] if token else sentence.starts[0]
        if text[gap_start : sentence.starts[token]].strip():
            text = f"{text[:gap_start]} {text[sentence.starts[token] :]}"
    return text


def _text_header(document: Document, sentences: Sequence[Sentence]) -> str:
    has_id = document.id not in (None, sentences[0].sent_id)
    new_document = f"# newdoc id = {_field(str(document.id))}\n" if has_id else ""
    if not any(map(mentions_of, sentences)):
        return new_document
    return (new_document or "# newdoc\n") + ENTITY_FIELDS


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    """A sentence with no `sent_id` of its own gets its number in the stream."""
    sentence_number, text_numbers, previous = 0, count(1), None
    for document in documents:
        sentences = [sentence for sentence in document.sentences if sentence.words]
        if not (previous and document.continues(previous)):
            entities, is_text_begun = EntityMarks(next(text_numbers)), False
        if sentences and not is_text_begun:
            stream.write(_text_header(document, sentences))
        previous, is_text_begun = document, is_text_begun or bool(sentences)
        for sentence, following in zip_longest(sentences, sentences[1:]):
            sentence_number += 1
            sent_id = sentence_number if sentence.sent_id in (None, "") else sentence.sent_id
            syntax = usual_or_first(dependency_trees(sentence), SYNTAX)
            lines = [
                f"# sent_id = {(_symbol if syntax else _field)(str(sent_id))}\n",
                f"# text = {_field(_text_as_written(sentence))}\n",
                *([] if document.file is None else [f"# file = {_field(document.file)}\n"]),
                *_word_lines(sentence, syntax, _spaces_after(sentence, following), entities),
            ]
            stream.writelines(map(composed, lines) if syntax else lines)  # UD requires NFC.
            stream.write("\n")
