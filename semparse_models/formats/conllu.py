"""CoNLL-U: a tree's head-rule dependencies, the DM graph in DEPS, and frames in MISC.

Only its words are read.
"""

import re
from collections.abc import Iterable, Iterator
from typing import IO
from urllib.parse import quote

from semparse_models.errors import InputError
from semparse_models.files import NumberedLines
from semparse_models.formats.jsonl import Json
from semparse_models.formats.prose import paragraphs
from semparse_models.grammar.heads import lexicalise
from semparse_models.structures import Document, Sentence

_SPACE = re.compile(r"\s+")
_SENTENCE_ID = re.compile(r"^# sent_id *=(.*)", re.MULTILINE)
_SEPARATOR = re.compile(r"[\s|,:=%]")


def _input(block: str) -> Json | InputError:
    rows = [line.split("\t") for line in block.split("\n") if not line.startswith("#")]
    if any(len(row) != 10 for row in rows):
        return InputError("not CoNLL-U: a word's line has ten columns, with tabs between them")
    name = _SENTENCE_ID.search(block)
    return {
        "tokens": [row[1] for row in rows if row[0].isdecimal()],
        "id": name and name[1].strip(),
    }


def inputs(lines: NumberedLines) -> Iterator[tuple[int, Json | InputError]]:
    """Each sentence as an input object, with its first line."""
    for number, block in paragraphs(lines):
        yield number, block if isinstance(block, InputError) else _input(block)


def _field(text: str | None) -> str:
    return _SPACE.sub(" ", text or "").strip() or "_"


def _item(text: str) -> str:
    """Percent-encodes what separates the items of DEPS and MISC."""
    return _SEPARATOR.sub(lambda match: quote(match[0]), text)


def _heads(sentence: Sentence) -> list[tuple[int | str, str]]:
    if sentence.tree is None:
        return [("_", "_")] * len(sentence)
    heads: list[tuple[int | str, str]] = [(0, "root")] * len(sentence)
    for head, dependent, label in lexicalise(sentence.tree).arcs:
        heads[dependent] = head + 1, label
    return heads


def _graph(sentence: Sentence) -> list[str]:
    incoming: list[list[str]] = [[] for _ in sentence.words]
    if graph := sentence.graph:
        for head, dependent, label in sorted(
            [*((-1, top, "root") for top in graph.tops), *graph.arcs]
        ):
            incoming[dependent].append(f"{head + 1}:{_item(label)}")
    return ["|".join(own) or "_" for own in incoming]


def _misc(sentence: Sentence) -> Iterator[str]:
    """Frames are numbered in each sentence, and a role carries the number of its frame."""
    frames: list[list[str]] = [[] for _ in sentence.words]
    roles: list[list[str]] = [[] for _ in sentence.words]
    for number, frame in enumerate(sentence.frames or (), start=1):
        for token in frame.target:
            frames[token].append(f"{number}:{_item(frame.name or '?')}")
        for role, start, end in frame.arguments:
            for token in range(start, end):
                roles[token].append(f"{number}:{'B' if token == start else 'I'}-{_item(role)}")
    for token in range(len(sentence)):
        is_joined = (
            sentence.characters(token, token + 1)[1:] == sentence.starts[token + 1 : token + 2]
        )
        keys = {"Frame": frames[token], "Role": roles[token], "SpaceAfter": ["No"] * is_joined}
        yield "|".join(f"{key}={','.join(own)}" for key, own in keys.items() if own) or "_"


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    count = 0
    for document in documents:
        sentences = [sentence for sentence in document.sentences if sentence.words]
        if sentences and document.id is not None:
            stream.write(f"# newdoc id = {_field(str(document.id))}\n")
        for sentence in sentences:
            count, blank = count + 1, [None] * len(sentence)
            stream.write(f"# sent_id = {count}\n# text = {_field(sentence.text)}\n")
            columns = sentence.words, sentence.lemmas or blank, sentence.tags or blank
            rows = zip(*columns, _heads(sentence), _graph(sentence), _misc(sentence), strict=True)
            for number, (word, lemma, tag, head, graph, misc) in enumerate(rows, start=1):
                fields = (
                    number,
                    _field(word),
                    _field(lemma),
                    "_",
                    _field(tag).replace(" ", "_"),
                    "_",
                )
                stream.write("\t".join(map(str, (*fields, *head, graph, misc))) + "\n")
            stream.write("\n")
