"""CoNLL-U: a tree's head-rule dependencies, the DM graph in DEPS, frames and propositions in MISC.

Only its words are read.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO
from urllib.parse import quote

from semparse_models.errors import InputError
from semparse_models.files import NumberedLines
from semparse_models.formats.jsonl import Json
from semparse_models.formats.prose import paragraphs
from semparse_models.grammar.heads import lexicalise
from semparse_models.structures import Document, Frame, Sentence

_SPACE = re.compile(r"\s+")
_SENTENCE_ID = re.compile(r"^# sent_id *=(.*)", re.MULTILINE)
_SEPARATOR = re.compile(r"[\s|,:=%]")
#: In the order in which they are written.
_MISC_KEYS = ("Frame", "Role", "Roleset", "Factuality", "Arg", "ArgDescription", "SpaceAfter")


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


def _encoded(text: str) -> str:
    """Percent-encodes what separates the items of DEPS and MISC."""
    return _SEPARATOR.sub(lambda match: quote(match[0]), text)


def _heads(sentence: Sentence) -> list[tuple[int | str, str]]:
    if sentence.tree is None:
        return [("_", "_")] * len(sentence)
    heads: list[tuple[int | str, str]] = [(0, "root")] * len(sentence)
    for head, dependent, label in lexicalise(sentence.tree).arcs:
        heads[dependent] = head + 1, label
    return heads


def _incoming_arcs(sentence: Sentence) -> list[str]:
    """The DEPS column. A top has an arc from the root, which is word 0."""
    incoming: list[list[str]] = [[] for _ in sentence.words]
    if graph := sentence.graph:
        arcs_from_root = [(-1, top, "root") for top in graph.tops]
        for head, dependent, label in sorted([*arcs_from_root, *graph.arcs]):
            incoming[dependent].append(f"{head + 1}:{_encoded(label)}")
    return ["|".join(arcs) or "_" for arcs in incoming]


def _frame_marks(
    frames: Sequence[Frame], target_key: str, role_key: str
) -> Iterator[tuple[int, str, str]]:
    """The token, key and value of each mark that some frames or propositions put in MISC.

    They are numbered from 1 in each sentence, and every value begins with that number.
    """
    for number, frame in enumerate(frames, start=1):
        for token in frame.target:
            yield token, target_key, f"{number}:{_encoded(frame.name or '?')}"
        if frame.factuality is not None:
            yield frame.target[0], "Factuality", f"{number}:{frame.factuality:z.2f}"
        for (role, start, end), _, description in frame.described_arguments():
            for token in range(start, end):
                yield token, role_key, f"{number}:{'B' if token == start else 'I'}-{_encoded(role)}"
            if description:
                yield start, "ArgDescription", f"{number}:{_encoded(description)}"


def _misc(sentence: Sentence) -> list[str]:
    marks = [
        *_frame_marks(sentence.frames or (), "Frame", "Role"),
        *_frame_marks(sentence.propositions or (), "Roleset", "Arg"),
    ]
    for token, next_start in enumerate(sentence.starts[1:]):
        _, end = sentence.characters(token, token + 1)
        if end == next_start:
            marks.append((token, "SpaceAfter", "No"))
    values_by_token: list[dict[str, list[str]]] = [{} for _ in sentence.words]
    for token, key, value in marks:
        values_by_token[token].setdefault(key, []).append(value)
    return [
        "|".join(f"{key}={','.join(values[key])}" for key in _MISC_KEYS if key in values) or "_"
        for values in values_by_token
    ]


def _word_lines(sentence: Sentence) -> Iterator[str]:
    blank = (None,) * len(sentence)
    lemmas, tags = sentence.lemmas or blank, sentence.tags or blank
    heads, incoming_arcs, misc = _heads(sentence), _incoming_arcs(sentence), _misc(sentence)
    for token, word in enumerate(sentence.words):
        head, relation = heads[token]
        tag = _field(tags[token]).replace(" ", "_")
        fields = [str(token + 1), _field(word), _field(lemmas[token]), "_", tag, "_"]
        fields += [str(head), relation, incoming_arcs[token], misc[token]]
        yield "\t".join(fields) + "\n"


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    sentence_number = 0
    for document in documents:
        sentences = [sentence for sentence in document.sentences if sentence.words]
        if sentences and document.id is not None:
            stream.write(f"# newdoc id = {_field(str(document.id))}\n")
        for sentence in sentences:
            sentence_number += 1
            stream.write(f"# sent_id = {sentence_number}\n# text = {_field(sentence.text)}\n")
            if document.file is not None:
                stream.write(f"# file = {_field(document.file)}\n")
            stream.writelines(_word_lines(sentence))
            stream.write("\n")
