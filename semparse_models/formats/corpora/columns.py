"""A token on each line with its BIO or BIOES tag, as in CoNLL-2003 and Universal NER's `.iob2`.

Spans that nest have a column of tags for each layer, or several tags in a cell, as `B-ORG|B-LOC`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, zip_longest
from typing import IO, NamedTuple

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats.annotations import span_sets, usual_or_first
from semparse_models.formats.corpora.malformed import Entries, document_or_error, well_formed
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.structures.spans import ENTITIES, Span, Spans

_OUTSIDE = "O"
#: BILOU has `L` and `U` for `E` and `S`, and BMES has `M` for `I`.
_ONE_TAG = r"O|[BIMELSU](?:[-_][^|\x00-\x1f]+)?"
_TAG = re.compile(rf"(?:{_ONE_TAG})(?:\|(?:{_ONE_TAG}))*")
#: The label of a span whose tags are just `B` and `I`.
_NO_LABEL = "span"
#: Labels of noun chunks, by which a column is known to be of chunks.
_CHUNK_LABELS = {"NP", "NC"}
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_KEYED_COMMENT = re.compile(r"# *(\w[\w. -]*)=(?: (.*))?")


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Block(NamedTuple):
    sent_id: str | None
    rows: list[_Row]


class ColumnChoice(NamedTuple):
    """Which columns to read, counted from 1. Those that are `None` are found from the file."""

    word: int | None = None
    tags: Sequence[int] | None = None


def _unquoted(cell: str) -> str:
    """A spreadsheet quotes a cell that has a comma or a quotation mark, and doubles that mark."""
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted and {",", '"'} & set(quoted[1]) else cell


def _cells(line: str) -> list[str]:
    line = line.strip(" \t")
    if "\t" not in line:
        return re.split(" +", line)
    return [_unquoted(cell.strip(" ")) for cell in line.split("\t")]


def _block(lines: Iterable[tuple[int, str]]) -> _Block:
    """A line that starts with `#` is a token's if it has a tag, as a hashtag's line has."""
    sent_id, rows = None, []
    for number, line in lines:
        cells = _cells(line)
        if comment := _KEYED_COMMENT.fullmatch(line.strip()):
            sent_id = comment[2] if comment[1].rstrip() == "sent_id" else sent_id
        elif cells[0] != "-DOCSTART-" and (
            not cells[0].startswith("#") or any(map(_TAG.fullmatch, cells[1:]))
        ):
            rows.append(_Row(number, cells))
    return _Block(sent_id, rows)


def _blocks(source: Source) -> list[_Block]:
    groups = groupby(read_lines(source.path, source.encoding), lambda line: not line[1].strip())
    blocks = (_block(lines) for are_blank, lines in groups if not are_blank)
    return [block for block in blocks if block.rows]


def _word_column(rows: Sequence[_Row]) -> int:
    """The first, unless that numbers the tokens."""
    numbered = sum(len(cells) > 2 and cells[0].isdecimal() for _, cells in rows)
    return int(numbered > len(rows) / 2)


def _tag_columns(rows: Sequence[_Row], word_column: int) -> list[int]:
    """Those that have a tag in most rows. A column of chunks is read only if there is no other."""
    counts, of_chunks = Counter[int](), set[int]()
    for _, cells in rows:
        for column, cell in enumerate(cells):
            if column > word_column and _TAG.fullmatch(cell):
                counts[column] += 1
                if cell[2:] in _CHUNK_LABELS:
                    of_chunks.add(column)
    columns = sorted(column for column, count in counts.items() if count > len(rows) / 2)
    if not columns:
        example = "a word and a tag such as O or B-PER, with tabs or spaces between them"
        raise InputError(f"no column here has tags; each line needs {example}", line=rows[0].line)
    return [column for column in columns if column not in of_chunks] or columns


def spans_under(tags: Sequence[str]) -> list[Span]:
    """As in `conlleval`, a tag that cannot continue the span before it starts a new one."""
    spans: list[Span] = []
    open_label = None
    for token, tag in enumerate(tags):
        position, label = tag[0], None if tag == _OUTSIDE else tag[2:] or _NO_LABEL
        if label and label == open_label and position in "IMEL":
            spans[-1] = spans[-1]._replace(end=token + 1)
        elif label:
            spans.append(Span(label, token, token + 1))
        open_label = label if position in "BIM" else None
    return spans


def _cell(row: _Row, column: int, what: str) -> str:
    if column >= len(row.cells) or not row.cells[column]:
        raise InputError(f"the line has no {what} in column {column + 1}", line=row.line)
    return row.cells[column]


def _stacked_tags(row: _Row, column: int) -> list[str]:
    if not _TAG.fullmatch(cell := _cell(row, column, "tag")):
        problem = f"column {column + 1} has {cell[:60]!r}, and not a tag such as O or B-PER"
        raise InputError(problem, line=row.line)
    return cell.split("|")


def _document(
    block: _Block, word_column: int, tag_columns: Sequence[int], report: Report
) -> Document:
    words = [_cell(row, word_column, "word") for row in block.rows]
    spans = []
    for column in tag_columns:
        stacks = [_stacked_tags(row, column) for row in block.rows]
        for layer in zip_longest(*stacks, fillvalue=_OUTSIDE):
            spans += spans_under(layer)
    for span in spans:
        if span.label == _OUTSIDE:
            report.note("tags such as B-O, read as O", f"line {block.rows[span.start].line}")
    sentence = Sentence.from_words(words, sent_id=block.sent_id)
    annotation = Spans.of(spans).relabelled({_OUTSIDE: None})
    return Document.of(sentence.with_annotation(ENTITIES, annotation), block.sent_id)


def entries(source: Source, report: Report, choice: ColumnChoice | None = None) -> Entries:
    source.allow_selectors()
    word, tags = choice or ColumnChoice()
    blocks = _blocks(source)
    if not (rows := [row for block in blocks for row in block.rows]):
        return
    word_column = word - 1 if word else _word_column(rows)
    with located(source.path):
        tag_columns = [column - 1 for column in tags] if tags else _tag_columns(rows, word_column)
    for block in blocks:
        parse = partial(_document, block, word_column, tag_columns, report)
        yield document_or_error(parse, source.path, block.rows[0].line)


def read(source: Source, report: Report, choice: ColumnChoice | None = None) -> Iterator[Document]:
    return well_formed(entries(source, report, choice), report)


def _tags(spans: Spans, length: int) -> list[str]:
    """Each token's tags, from the outermost layer to the last in which it is in a span."""
    stacks: list[list[str]] = [[] for _ in range(length)]
    for depth, layer in enumerate(spans.layers()):
        for label, start, end, _ in layer:
            if "|" in label:
                raise InputError(f"the label {label!r} cannot be in a tag, as it has a |")
            for token in range(start, end):
                stacks[token] += [_OUTSIDE] * (depth - len(stacks[token]))
                stacks[token].append(f"{'B' if token == start else 'I'}-{label}")
    return ["|".join(stack) or _OUTSIDE for stack in stacks]


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    """A word and its BIO tag on each line, with a tab between them."""
    for document in documents:
        for sentence in filter(len, document.sentences):
            if (spans := usual_or_first(span_sets(sentence), ENTITIES)) is None:
                raise InputError(f"the sentence {sentence.text[:60]!r} has no spans to write")
            if sentence.sent_id is not None:
                stream.write(f"# sent_id = {' '.join(str(sentence.sent_id).split())}\n")
            for word, tag in zip(sentence.words, _tags(spans, len(sentence)), strict=True):
                stream.write(f"{' '.join(word.split()) or '_'}\t{tag}\n")
            stream.write("\n")
