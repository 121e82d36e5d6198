"""The tab-separated graphs of the SemEval 2014 and 2015 tasks on semantic dependency parsing.

The columns are id, form, lemma, tag, top, predicate, sense (2015 only), and then one column of
labels for each predicate. The columns of the tasks' companion data, which is syntax, are skipped.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from typing import IO

from semparse_models.errors import InputError
from semparse_models.files import read_lines
from semparse_models.formats.corpora.malformed import Entries, document_or_error, well_formed
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Arc, Document, Graph, Sentence
from semparse_models.structures.records import Column
from semparse_models.text.visible import unbroken

_HEADER = "#SDP 2015"
_DEVELOPMENT_PREFIX = "220"  # Section 20 of the Wall Street Journal.
_META_2014 = {"sdp_version": 2014}
_BREAKS = re.compile("[\t\n\r]")
_SIGNS = re.compile("[-+]")
_HEAD_NUMBER = re.compile("[0-9]+")
_PIECE_OF_A_TREE = re.compile(r"(\([^*]+)?\*\)*")

_Row = tuple[int, list[str]]


def _blocks(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[str | None, list[_Row]]]:
    """Each graph's id and numbered rows."""
    name: str | None = None
    rows: list[_Row] = []
    for number, line in lines:
        line = line.rstrip(" \t")
        if line and not line.startswith("#"):
            rows.append((number, line.split("\t")))
            continue
        if rows:
            yield name, rows
            name, rows = None, []
        if line and not line.startswith("#SDP "):
            name = line[1:].partition("\t")[0]  # A pasted companion file repeats it.
    if rows:
        yield name, rows


def _without_companions(rows: list[_Row]) -> list[_Row]:
    """Drops columns of syntax, which are told from a graph's labels by their values.

    AllenNLP's layout has a head and a relation after the tag. A companion file that is pasted to
    the right adds a tag, a head and a relation, or a tag and a piece of a tree.
    """
    widths = {len(cells) for _, cells in rows}
    if len(widths) > 1 or max(widths) <= 7:
        return rows
    columns = list(zip(*(cells for _, cells in rows), strict=True))

    def holds(index: int, pattern: re.Pattern[str]) -> bool:
        return all(map(pattern.fullmatch, columns[index]))

    if not holds(4, _SIGNS) and holds(6, _SIGNS) and holds(7, _SIGNS):
        del columns[4:6]
    widest_graph = 7 + columns[5].count("+")
    while len(columns) > widest_graph:
        if holds(-2, _HEAD_NUMBER):
            del columns[-3:]
        elif holds(-1, _PIECE_OF_A_TREE):
            del columns[-2:]
        else:
            break
    kept = zip(*columns, strict=True)
    return [(number, list(cells)) for (number, _), cells in zip(rows, kept, strict=True)]


def _check(rows: list[_Row]) -> None:
    for position, (number, cells) in enumerate(rows, start=1):
        if len(cells) < 6:
            problem = f"expected 6 or more columns with tabs between them, and found {len(cells)}"
        elif cells[0] != str(position):
            problem = f"expected token number {position}, and found {cells[0][:20]!r}"
        elif "" in cells:
            problem = f"column {cells.index('') + 1} is empty; write _ for no value"
        elif not {cells[4], cells[5]} <= {"+", "-"}:
            problem = (
                f"the top and predicate columns take + or -, not {cells[4]!r} and {cells[5]!r}"
            )
        else:
            continue
        raise InputError(problem, line=number)


def _column(rows: list[_Row], index: int) -> Column | None:
    values = tuple(None if cells[index] == "_" else sys.intern(cells[index]) for _, cells in rows)
    return values if any(values) else None


def _document(name: str | None, rows: list[_Row], report: Report) -> Document:
    if (graph_rows := _without_companions(rows)) != rows:
        report.note("graphs whose companion columns were skipped", f"#{name}")
        rows = graph_rows
    _check(rows)
    heads = [token for token, (_, cells) in enumerate(rows) if cells[5] == "+"]
    widths = [len(cells) - len(heads) for _, cells in rows]
    # Before its labels, a row has 6 columns in the 2014 format and 7 in that of 2015.
    fixed = 6 if widths.count(6) > widths.count(7) else 7
    for (number, cells), width in zip(rows, widths, strict=True):
        if width != fixed:
            raise InputError(
                f"expected {fixed + len(heads)} columns, as the graph has {len(heads)} predicates "
                f"marked +, and found {len(cells)}",
                line=number,
            )
    arcs = sorted(
        Arc(head, dependent, sys.intern(label))
        for dependent, (_, cells) in enumerate(rows)
        for head, label in zip(heads, cells[fixed:], strict=True)
        if label != "_"
    )
    if without_arcs := set(heads) - {arc.head for arc in arcs}:
        report.note("predicate marks dropped, as no arc leaves them", f"#{name}", len(without_arcs))
    sentence = Sentence.from_words(
        (sys.intern(cells[1]) for _, cells in rows),
        lemmas=_column(rows, 2),
        tags=_column(rows, 3),
        senses=_column(rows, 6) if fixed == 7 else None,
        graph=Graph(
            tuple(arcs), tuple(token for token, (_, cells) in enumerate(rows) if cells[4] == "+")
        ),
    )
    return Document.of(sentence, name, dict(_META_2014) if fixed == 6 else None)


def entries(source: Source, report: Report) -> Entries:
    source.allow_selectors(["train", "dev"])
    for name, rows in _blocks(read_lines(source.path, source.encoding)):
        in_development = (name or "").startswith(_DEVELOPMENT_PREFIX)
        if source.selector in (None, "dev" if in_development else "train"):
            yield document_or_error(partial(_document, name, rows, report), source.path)


def read(source: Source, report: Report) -> Iterator[Document]:
    return well_formed(entries(source, report), report)


def _cell(value: str | None) -> str:
    return _BREAKS.sub(" ", unbroken(value)) if value and value.strip(" \t\n\r") else "_"


def _rows(sentence: Sentence, with_senses: bool) -> Iterator[str]:
    if sentence.graph is None:
        raise InputError(f"the sentence {sentence.text[:60]!r} has no dependencies to write")
    labels = {(head, dependent): label for head, dependent, label in sentence.graph.arcs}
    heads = sorted({head for head, _ in labels})
    blank = (None,) * len(sentence)
    for token, word in enumerate(sentence.words):
        cells = [str(token + 1), word, (sentence.lemmas or blank)[token]]
        cells += [(sentence.tags or blank)[token], "+" if token in sentence.graph.tops else "-"]
        cells += ["+" if token in heads else "-"]
        cells += [(sentence.senses or blank)[token]] if with_senses else []
        cells += [labels.get((head, token)) for head in heads]
        yield "\t".join(map(_cell, cells)) + "\n"


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    """Writes the 2015 format, unless the first graph was read from the 2014 one."""
    with_senses: bool | None = None
    numbers = count(1)
    for document in documents:
        if with_senses is None:
            with_senses = document.meta != _META_2014
            stream.write(f"{_HEADER}\n" if with_senses else "")
        for position, sentence in enumerate(document.sentences, start=1):
            name = str(next(numbers) if document.id is None else document.id)
            if document.id is not None and len(document.sentences) > 1:
                name += f".{position}"
            stream.write(f"#{_cell(name)}\n{''.join(_rows(sentence, with_senses))}\n")
