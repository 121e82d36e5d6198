"""The `.gold_conll` files of the PropBank release and of CoNLL-2012.

A token is a row, and a blank line ends a sentence. Both layouts begin with the document, the number
of the sentence or part, the token's number, the word, the tag, a piece of the tree and a lemma.

- The PropBank release goes on with the roleset, and then a column for each predicate.
- CoNLL-2012 goes on with the roleset's sense alone, a word sense, the speaker, named entities, a
  column for each predicate, and coreference.

The writer writes the first layout.
"""

import re
import sys
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import partial
from itertools import compress
from pathlib import Path
from typing import IO, NamedTuple

from semparse_models.errors import InputError
from semparse_models.files import read_lines
from semparse_models.files.folders import files_under
from semparse_models.formats.corpora.bracket_columns import EMPTY_CELL, format_column, read_column
from semparse_models.formats.corpora.brackets import SEPARATOR, unescape
from semparse_models.formats.corpora.malformed import Entries, document_or_error, well_formed
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Argument, Bracket, Document, Frame, Sentence, Tree
from semparse_models.structures.records import Column
from semparse_models.structures.rolesets import is_roleset_name, lemma_of_roleset
from semparse_models.structures.tree import ROOT
from semparse_models.text.visible import unbroken

_DOCUMENT, _PART, _TOKEN, _WORD, _TAG, _TREE, _LEMMA, _ROLESET = range(8)
#: How many columns each layout has besides those of the predicates.
_RELEASE_WIDTH, _CONLL_2012_WIDTH = 8, 12
_NO_VALUE = "-"
_PREDICATE, _PARTICLE = "V", "C-V"
_LIGHT_VERB_SENSE = ".LV"
# Only ASCII space separates cells, so a word may have a no-break space in it.
_CELL = re.compile(r"\S+", re.ASCII)
_SENTENCE_ID = re.compile(r"(.+):([0-9]+)")


class _Row(NamedTuple):
    line: int
    cells: list[str]


def has_propbank_name(path: Path) -> bool:
    """Whether the name ends in `.gold_conll`, or as CoNLL-2012's `.v4_gold_conll` does."""
    return Source(path).suffix.endswith("gold_conll")


def files_of(source: Source) -> list[Path]:
    source.allow_selectors()
    if not source.path.is_dir():
        return [source.path]
    files = list(filter(has_propbank_name, files_under(source.path)))
    if not files:
        raise InputError("no .gold_conll file is here", source.path)
    return files


def _rows_by_sentence(path: Path, encoding: str | None) -> Iterator[list[_Row]]:
    rows: list[_Row] = []
    for number, line in read_lines(path, encoding):
        cells = _CELL.findall(line)
        if cells and not cells[0].startswith("#"):
            rows.append(_Row(number, cells))
        elif rows and (not cells or cells[:2] == ["#end", "document"]):
            yield rows
            rows = []
    if rows:
        yield rows


def _check_rows(rows: list[_Row]) -> None:
    """Checks that the tokens are numbered in order, and that all have as many columns."""
    for token, (line, cells) in enumerate(rows):
        if len(cells) < _RELEASE_WIDTH:
            problem = f"expected {_RELEASE_WIDTH} or more columns, and found {len(cells)}"
            raise InputError(problem, line=line)
        if cells[_TOKEN] != str(token):
            problem = f"expected token number {token} in column 3, and found {cells[_TOKEN][:20]!r}"
            raise InputError(f"{problem}; tokens count from 0 after each blank line", line=line)
    ((usual_width, _),) = Counter(len(row.cells) for row in rows).most_common(1)
    for line, cells in rows:
        if len(cells) != usual_width:
            problem = f"this row has {len(cells)} columns, and others of its sentence {usual_width}"
            raise InputError(problem, line=line)


def _is_conll_2012(rows: list[_Row]) -> bool:
    """Its ninth column is a word sense, where the PropBank release has brackets or nothing."""
    is_wide_enough = len(rows[0].cells) >= _CONLL_2012_WIDTH
    return is_wide_enough and not any(EMPTY_CELL in row.cells[_RELEASE_WIDTH] for row in rows)


def _spans(rows: list[_Row], column: int) -> list[Bracket]:
    return read_column(((row.line, row.cells[column]) for row in rows), column + 1)


def _values(cells: Iterable[str]) -> Column | None:
    values = tuple(None if cell == _NO_VALUE else sys.intern(cell) for cell in cells)
    return values if any(values) else None


def _tree(rows: list[_Row], words: tuple[str, ...]) -> Tree | None:
    if all(row.cells[_TREE] in (EMPTY_CELL, _NO_VALUE) for row in rows):
        return None
    brackets = _spans(rows, _TREE)
    if (brackets[0].start, brackets[0].end) != (0, len(rows)):
        problem = f"column {_TREE + 1}: the tree's first bracket must cover the whole sentence"
        raise InputError(problem, line=rows[0].line)
    return Tree(tuple(brackets), tuple(sys.intern(row.cells[_TAG]) for row in rows), words)


def _roleset_name(row: _Row, is_conll_2012: bool) -> str:
    lemma, name = row.cells[_LEMMA], row.cells[_ROLESET]
    if is_conll_2012:
        name = f"{lemma}.{name}"
    if not (is_roleset_name(name) and name.isprintable()):
        remedy = "write a lemma and a sense, as in sell.01, or - for a word that is no predicate"
        raise InputError(f"{name[:40]!r} is not a roleset; {remedy}", line=row.line)
    return sys.intern(name)


def _proposition(
    rows: list[_Row], predicate: int, name: str, column: int, place: str, report: Report
) -> Frame:
    """The target always begins with `predicate`, the token whose row names the roleset."""
    arguments, marked_tokens = [], set[int]()
    for label, start, end in _spans(rows, column):
        if label in (_PREDICATE, _PARTICLE):
            marked_tokens.update(range(start, end))
        else:
            arguments.append(Argument(label, start, end))
    if not marked_tokens:
        report.note("predicates whose column has no V", place)
    elif predicate not in marked_tokens:
        raise InputError(
            f"column {column + 1} belongs to {name[:40]}, but has its V on another word; "
            "the predicates' columns are in the order of their rows",
            line=rows[predicate].line,
        )
    elif min(marked_tokens) < predicate:
        report.note("targets cut to begin at the word that has the roleset", place)
    particles = sorted(token for token in marked_tokens if token > predicate)
    return Frame((predicate, *particles), name, arguments=tuple(arguments))


def _propositions(
    rows: list[_Row], path: Path, report: Report, rolesets: Container[str] | None
) -> Iterator[Frame]:
    predicates = [token for token, row in enumerate(rows) if row.cells[_ROLESET] != _NO_VALUE]
    is_conll_2012, width = _is_conll_2012(rows), len(rows[0].cells)
    if is_conll_2012:
        columns = range(_CONLL_2012_WIDTH - 1, width - 1)  # Coreference comes after them.
    else:
        columns = range(_RELEASE_WIDTH, width)
    names = [_roleset_name(rows[predicate], is_conll_2012) for predicate in predicates]
    if len(columns) != len(predicates):
        raise InputError(
            f"the sentence that begins here has {len(predicates)} rolesets and {len(columns)} "
            "columns of arguments; each predicate has one of each",
            line=rows[0].line,
        )
    for predicate, name, column in zip(predicates, names, columns, strict=True):
        place = f"{name} at {path.name}:{rows[predicate].line}"
        # Any verb can be a light verb, and the frame files list that sense for hardly any.
        if rolesets is not None and name not in rolesets and not name.endswith(_LIGHT_VERB_SENSE):
            report.note("predicates whose roleset the frame files lack", place)
        yield _proposition(rows, predicate, name, column, place, report)


def _document(
    rows: list[_Row], path: Path, report: Report, rolesets: Container[str] | None
) -> Document:
    _check_rows(rows)
    words = tuple(sys.intern(unescape(row.cells[_WORD])) for row in rows)
    sentence = Sentence.from_words(
        words,
        lemmas=_values(
            _NO_VALUE if cells[_ROLESET] == _NO_VALUE else cells[_LEMMA] for _, cells in rows
        ),
        tags=_values(row.cells[_TAG] for row in rows),
        tree=_tree(rows, words),
        propositions=tuple(_propositions(rows, path, report, rolesets)),
    )
    return Document.of(sentence, f"{rows[0].cells[_DOCUMENT]}:{rows[0].cells[_PART]}")


def entries(source: Source, report: Report, rolesets: Container[str] | None = None) -> Entries:
    for path in files_of(source):
        for rows in _rows_by_sentence(path, source.encoding):
            parse = partial(_document, rows, path, report, rolesets)
            yield document_or_error(parse, path, rows[0].line)


def read(
    source: Source, report: Report, rolesets: Container[str] | None = None
) -> Iterator[Document]:
    """Each sentence is a document, whose id is its first two columns joined by a colon.

    If the names of the known `rolesets` are given, predicates with another are kept and counted.
    """
    return well_formed(entries(source, report, rolesets), report)


def _cell(value: str | None) -> str:
    return SEPARATOR.sub("_", unbroken(value)) if value else _NO_VALUE


def _tag_column(sentence: Sentence) -> Column:
    if sentence.tags is None and sentence.tree is not None:
        return tuple(compress(sentence.tree.tags, sentence.tree.overt))
    return sentence.tags or (None,) * len(sentence)


def _tree_column(sentence: Sentence) -> list[str]:
    """Empty elements have no row and are left out. A root with no label is written as `TOP`."""
    if sentence.tree is None:
        return [EMPTY_CELL] * len(sentence)
    brackets = sentence.tree.only(sentence.tree.overt).brackets or [Bracket(ROOT, 0, len(sentence))]
    labelled = [Bracket(label or ROOT, start, end) for label, start, end in brackets]
    return format_column(labelled, len(sentence))


def _argument_column(proposition: Frame, length: int) -> list[str]:
    """The target's first unbroken run of tokens is the V, and each later one is a C-V."""
    spans = [Bracket(*argument) for argument in proposition.arguments]
    for start, end in proposition.target_runs():
        spans.append(
            Bracket(_PREDICATE if start == proposition.target[0] else _PARTICLE, start, end)
        )
    return format_column(spans, length)


def _columns_from_the_word(sentence: Sentence) -> list[Iterable[str | None]]:
    if sentence.propositions is None:
        raise InputError("it has no propositions to write")
    propositions = sorted(sentence.propositions, key=lambda proposition: proposition.target)
    lemmas: list[str | None] = [None] * len(sentence)
    names: list[str | None] = [None] * len(sentence)
    for proposition in propositions:
        predicate, name = proposition.target[0], "_".join((proposition.name or "").split())
        if not is_roleset_name(name):
            raise InputError(f"{sentence.words[predicate][:40]!r} needs a roleset, such as sell.01")
        if names[predicate] is not None:
            raise InputError(f"{sentence.words[predicate][:40]!r} begins two predicates")
        names[predicate] = name
        known_lemma = sentence.lemmas[predicate] if sentence.lemmas else None
        lemmas[predicate] = known_lemma or lemma_of_roleset(name)
    arguments = [_argument_column(proposition, len(sentence)) for proposition in propositions]
    return [
        sentence.words,
        _tag_column(sentence),
        _tree_column(sentence),
        lemmas,
        names,
        *arguments,
    ]


def _place_columns(document: Document, document_number: int, position: int) -> tuple[str, str]:
    """The first two columns of a sentence. An id that `read` made is taken apart again."""
    name, part = str(document_number if document.id is None else document.id), str(position)
    if len(document.sentences) == 1 and (match := _SENTENCE_ID.fullmatch(name)):
        name, part = match[1], match[2]
    return f"_{name}" if name.startswith("#") else name, part  # A # would begin a comment.


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    """White space inside a cell becomes `_`. Confidences and factuality have no column."""
    for document_number, document in enumerate(documents, start=1):
        for position, sentence in enumerate(document.sentences):
            if not sentence.words:
                continue
            try:
                columns = _columns_from_the_word(sentence)
            except InputError as error:
                raise InputError(f"the sentence {sentence.text[:60]!r}: {error.problem}") from None
            place = _place_columns(document, document_number, position)
            for token, cells in enumerate(zip(*columns, strict=True)):
                stream.write(" ".join(map(_cell, (*place, str(token), *cells))) + "\n")
            stream.write("\n")
