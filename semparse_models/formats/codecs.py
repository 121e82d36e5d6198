"""The formats, by the names that commands know them by."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO

from semparse_models.formats import jsonl, terminal
from semparse_models.formats.coreference import corefud, gap, litbank, stories
from semparse_models.formats.corpora import (
    brackets,
    columns,
    conllu,
    factuality,
    framenet,
    marked,
    propbank,
    sdp,
    semeval,
    tokens,
)
from semparse_models.formats.corpora.malformed import Entries
from semparse_models.formats.documents import prose
from semparse_models.formats.source import Report, Source
from semparse_models.formats.tables import cells, frame_rows
from semparse_models.structures import Document
from semparse_models.structures.dependencies import SYNTAX
from semparse_models.structures.records import DM, FRAMES, PROPBANK, TREES
from semparse_models.structures.spans import ENTITIES

READERS: dict[str, Callable[[Source, Report], Iterator[Document]]] = {
    "jsonl": jsonl.read,
    "json": jsonl.read,
    "marked": marked.read,
    "framenet": framenet.read,
    "semeval": semeval.read,
    "sdp": sdp.read,
    "brackets": brackets.read,
    "propbank": propbank.read,
    "factuality": factuality.read,
    "conllu": conllu.read,
    "corefud": corefud.read,
    "litbank": litbank.read,
    "gap": gap.read,
    "stories": stories.read,
    "columns": columns.read,
    "tokens": tokens.read,
    "text": prose.read_text,
    "lines": prose.read_sentences,
}

#: The readers that can give a malformed sentence's error in its place.
ENTRY_READERS: dict[str, Callable[[Source, Report], Entries]] = {
    "sdp": sdp.entries,
    "brackets": brackets.entries,
    "propbank": propbank.entries,
    "factuality": factuality.entries,
    "columns": columns.entries,
}

WRITERS: dict[str, Callable[[Iterable[Document], IO[str]], None]] = {
    "jsonl": jsonl.write,
    "json": jsonl.write_array,
    "marked": marked.write,
    "framenet": framenet.write,
    "semeval": semeval.write,
    "sdp": sdp.write,
    "brackets": brackets.write,
    "propbank": propbank.write,
    "factuality": factuality.write,
    "tokens": tokens.write,
    "text": prose.write_text,
    "lines": prose.write_sentences,
    **{name: partial(frame_rows.write, format_name=name) for name in cells.FORMATS},
    "conllu": conllu.write,
    "columns": columns.write,
    "table": terminal.write,
}

#: These may refuse a document: XML cannot hold every text, nor columns every set of propositions.
FALLIBLE_WRITERS = ("framenet", "semeval", "propbank", "columns")
#: The formats that hold frames and nothing else.
FRAME_FORMATS = (*cells.FORMATS, "framenet", "semeval", "marked")
#: The usual name of the task that each format is for, under which its reader puts the annotation.
MAIN_TASK = {
    **dict.fromkeys(FRAME_FORMATS, FRAMES),
    **dict.fromkeys(["propbank", "factuality"], PROPBANK),
    "sdp": DM,
    "brackets": TREES,
    "conllu": SYNTAX,
    "columns": ENTITIES,
}
#: The same, for the formats that can show no other task's analysis.
ONLY_TASK = {name: MAIN_TASK[name] for name in (*FRAME_FORMATS, "sdp", "brackets", "factuality")}


def read_documents(
    source: Source, format_name: str, *, quiet: bool = False, report: Report | None = None
) -> Iterator[Document]:
    """Streams a corpus, and at its end logs its size and what was repaired or left out.

    If `quiet`, a corpus that needed no repair is not logged.
    """
    report, sentences, targets = report or Report(), 0, 0
    for document in READERS[format_name](source, report):
        sentences += len(document.sentences)
        for sentence in document.sentences:
            targets += len(sentence.frames or ()) + len(sentence.propositions or ())
        yield document
    if report.counts or not quiet:
        report.log(source, sentences, targets)
