"""Analyses laid out for people. This format is only written."""

import json
import os
import shutil
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from semparse_models.formats.brackets import format_tree
from semparse_models.structures import Document, Sentence

# Control characters, halves of characters, and the marks that reorder what follows them.
_UNSAFE = {"Cc", "Cs", "LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI", "PDF", "PDI"}
#: A terminal's codes.
BOLD, DIM, FRAME, ROLE = "1", "2", "1;36", "33"


class _Row(NamedTuple):
    name: str
    style: str
    value: str
    confidence: float | None = None


def printable(text: str) -> str:
    """One line that cannot send a terminal a command."""
    return "".join(
        ascii(c)[1:-1] if {unicodedata.category(c), unicodedata.bidirectional(c)} & _UNSAFE else c
        for c in " ".join(text.split())
    )


def styled(text: str, style: str, stream: IO[str]) -> str:
    has_colour = text and stream.isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[{style}m{text}\x1b[0m" if has_colour else text


def wrapped(text: str, indent: int, stream: IO[str]) -> str:
    """On a terminal, text that starts at the column `indent` stays to the right of it."""
    if not stream.isatty():
        return text
    width = max(shutil.get_terminal_size().columns - indent, 20)
    return f"\n{'':{indent}}".join(textwrap.wrap(text, width, break_on_hyphens=False))


def _rows(sentence: Sentence) -> Iterator[_Row]:
    words = sentence.words
    for frame in sentence.frames or ():
        pieces = (sentence.text[start:end] for start, end in sentence.target_characters(frame))
        yield _Row(frame.name or "?", FRAME, " … ".join(pieces), frame.confidence)
        for (role, *span), confidence in frame.rated_arguments():
            yield _Row(
                f"- {role}", ROLE, sentence.text[slice(*sentence.characters(*span))], confidence
            )
    if sentence.graph is not None:
        arcs = [f"{label}({words[head]}, {words[to]})" for head, to, label in sentence.graph.arcs]
        yield _Row(
            "dm", DIM, " ".join([f"top({words[top]})" for top in sentence.graph.tops] + arcs)
        )
    if sentence.tree is not None:
        yield _Row("tree", DIM, format_tree(sentence.tree))
    for task, annotation in sentence.annotations.items():
        yield _Row(task, DIM, json.dumps(annotation, ensure_ascii=False))


def _lines(sentence: Sentence, stream: IO[str]) -> Iterator[str]:
    yield styled(wrapped(printable(sentence.text), 0, stream), BOLD, stream)
    rows = list(_rows(sentence))
    width = max((len(printable(row.name)) for row in rows), default=0)
    room = 6 * any(row.confidence is not None for row in rows)
    for name, style, value, confidence in rows:
        chance = ("" if confidence is None else f"{confidence:.0%}").rjust(room)
        value = wrapped(printable(value), width + room + 4, stream)
        cells = styled(printable(name).ljust(width), style, stream), styled(chance, DIM, stream)
        yield f"  {''.join(cells)}  {styled(value, DIM, stream) if style == DIM else value}"


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    for document in documents:
        for sentence in document.sentences:
            stream.write("\n".join(_lines(sentence, stream)) + "\n\n")
