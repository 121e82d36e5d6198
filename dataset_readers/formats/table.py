"""Analyses laid out for people. This format is only written."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import IO

from dataset_readers.formats.brackets import format_tree
from semparse_models.structures import Document, Sentence

# Control characters, halves of characters, and the marks that reorder what follows them.
_UNSAFE = {"Cc", "Cs", "LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI", "PDF", "PDI"}


def printable(text: str) -> str:
    """One line that cannot send a terminal a command."""
    return "".join(
        ascii(c)[1:-1] if {unicodedata.category(c), unicodedata.bidirectional(c)} & _UNSAFE else c
        for c in " ".join(text.split())
    )


def _rows(sentence: Sentence) -> Iterator[tuple[str, str]]:
    words = sentence.words
    for frame in sentence.frames or ():
        yield frame.name or "?", " ".join(words[token] for token in frame.target)
        for role, start, end in frame.arguments:
            yield f"- {role}", sentence.text[slice(*sentence.characters(start, end))]
    if sentence.graph is not None:
        arcs = [f"{label}({words[head]}, {words[to]})" for head, to, label in sentence.graph.arcs]
        yield "dm", " ".join([f"top({words[top]})" for top in sentence.graph.tops] + arcs)
    if sentence.tree is not None:
        yield "tree", format_tree(sentence.tree)


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    for document in documents:
        for sentence in document.sentences:
            rows = [(printable(name), printable(value)) for name, value in _rows(sentence)]
            width = max((len(name) for name, _ in rows), default=0)
            lines = [f"  {name:{width}}  {value}\n" for name, value in rows]
            stream.write(f"{printable(sentence.text)}\n{''.join(lines)}\n")
