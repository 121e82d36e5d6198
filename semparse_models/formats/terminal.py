"""Analyses laid out for people. This format is only written."""

import json
import os
import re
import shutil
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from semparse_models.formats.annotations import dependency_trees, span_sets
from semparse_models.formats.corpora.brackets import format_tree
from semparse_models.formats.json_annotations import other_annotations
from semparse_models.formats.statuses import statuses_by_token
from semparse_models.structures import Arc, Document, Frame, Sentence
from semparse_models.structures.mentions import COREFERENCE, mentions_of
from semparse_models.structures.spans import Spans
from semparse_models.structures.statuses import STATUS, EventStatus

# Control characters, halves of characters, and the marks that reorder what follows them.
_UNSAFE = {"Cc", "Cs", "LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI", "PDF", "PDI"}
#: A terminal's codes.
BOLD, DIM, FRAME, ROLE, ROLESET = "1", "2", "1;36", "33", "1;35"
#: A longer description of a role is cut, since it would push the words of every row to the right.
_LONGEST_DESCRIPTION = 30
#: A sentence with its rows, and a row that has a word after a confidence or inside brackets.
_BLOCK = re.compile(r"(?P<sentence>.+)(?P<rows>(\n  .+)*)")
_ROW_WITH_WORD = re.compile(r"  \d+%  (\w+)|  (?:top|root)\((\w+)|  \(TOP(?: \(\S+)+ (\w+)")


class _Row(NamedTuple):
    name: str
    style: str
    value: str
    confidence: float | None = None


def _is_unsafe(character: str) -> bool:
    return bool({unicodedata.category(character), unicodedata.bidirectional(character)} & _UNSAFE)


def printable(text: str) -> str:
    """One line that cannot send a terminal a command."""
    return "".join(
        ascii(character)[1:-1] if _is_unsafe(character) else character
        for character in " ".join(text.split())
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


def _role_name(role: str, description: str | None) -> str:
    if not description:
        return role
    if len(description) > _LONGEST_DESCRIPTION:
        description = description[: _LONGEST_DESCRIPTION - 1].rstrip() + "…"
    return f"{role} ({description})"


def _frame_rows(sentence: Sentence, frame: Frame, style: str) -> Iterator[_Row]:
    """A frame or a proposition: its target, its arguments and any factuality."""
    pieces = (sentence.text[start:end] for start, end in sentence.target_characters(frame))
    yield _Row(frame.name or "?", style, " … ".join(pieces), frame.confidence)
    for argument, confidence, description in frame.described_arguments():
        start, end = sentence.characters(argument.start, argument.end)
        name = _role_name(argument.role, description)
        yield _Row(f"- {name}", ROLE, sentence.text[start:end], confidence)
    if frame.factuality is not None:
        yield _Row("- factuality", DIM, f"{frame.factuality:+z.1f}")


def _arcs_text(sentence: Sentence, tops: Iterable[tuple[str, int]], arcs: Iterable[Arc]) -> str:
    """As in `top(sold) ARG1(sold, Kim)`. Each of the `tops` is a label and a token."""
    words = sentence.words
    pieces = [f"{label}({words[token]})" for label, token in tops]
    pieces += [f"{label}({words[head]}, {words[dependent]})" for head, dependent, label in arcs]
    return " ".join(pieces)


def _span_rows(sentence: Sentence, task: str, spans: Spans) -> Iterator[_Row]:
    if spans.spans:
        yield _Row(task, DIM, "")
    for label, start, end, confidence in spans:
        text = sentence.text[slice(*sentence.characters(start, end))]
        yield _Row(f"- {label}", ROLE, text, confidence)


def _mention_rows(sentence: Sentence) -> Iterator[_Row]:
    """Each mention with its entity's number, and the entity's name if that is another."""
    if mentions := list(mentions_of(sentence) or ()):
        yield _Row(COREFERENCE, DIM, "")
    for start, end, entity, label, _, _, confidence in mentions:
        text = sentence.text[slice(*sentence.characters(start, end))]
        name = f" ({entity.name})" if entity.name and entity.name not in text else ""
        yield _Row(f"- {label} {entity.number}", ROLE, text + name, confidence if name else None)


def _status_rows(sentence: Sentence, statuses: Iterable[EventStatus]) -> Iterator[_Row]:
    if events := [each for each in statuses if each.is_event and each.status]:
        yield _Row(STATUS, DIM, "")
    for event in events:
        cue = " ".join(sentence.words[token] for token in event.cue)
        words = sentence.words[event.token] + (f" ({cue})" if cue else "")
        yield _Row(f"- {event.modality or event.status}", ROLE, words, event.confidence)


def _rows(sentence: Sentence) -> Iterator[_Row]:
    for frame in sentence.frames or ():
        yield from _frame_rows(sentence, frame, FRAME)
    for proposition in sentence.propositions or ():
        yield from _frame_rows(sentence, proposition, ROLESET)
    statuses = statuses_by_token(sentence)
    yield from _status_rows(sentence, statuses.values())
    spans_by_task, trees = span_sets(sentence), dependency_trees(sentence)
    for task, spans in spans_by_task.items():
        yield from _span_rows(sentence, task, spans)
    yield from _mention_rows(sentence)
    for task, tree in trees.items():
        root = tree.relations[tree.root], tree.root
        yield _Row(task, DIM, _arcs_text(sentence, [root], tree.arcs))
    if sentence.graph is not None:
        tops = [("top", top) for top in sentence.graph.tops]
        yield _Row("dm", DIM, _arcs_text(sentence, tops, sentence.graph.arcs))
    if sentence.tree is not None:
        yield _Row("tree", DIM, format_tree(sentence.tree))
    shown = {*spans_by_task, *trees, *([STATUS] if statuses else [])}
    for task, annotation in other_annotations(sentence).items():
        if task not in shown:
            yield _Row(task, DIM, json.dumps(annotation, ensure_ascii=False))


def _lines(sentence: Sentence, stream: IO[str]) -> Iterator[str]:
    yield styled(wrapped(printable(sentence.text), 0, stream), BOLD, stream)
    rows = list(_rows(sentence))
    name_width = max((len(printable(row.name)) for row in rows), default=0)
    confidence_width = 6 if any(row.confidence is not None for row in rows) else 0
    for row in rows:
        name = styled(printable(row.name).ljust(name_width), row.style, stream)
        percentage = "" if row.confidence is None else f"{row.confidence:.0%}"
        confidence = styled(percentage.rjust(confidence_width), DIM, stream)
        value = wrapped(printable(row.value), name_width + confidence_width + 4, stream)
        if row.style == DIM:
            value = styled(value, DIM, stream)
        yield f"  {name}{confidence}  {value}" if value else f"  {name}".rstrip()


def is_table_of_analyses(text: str) -> bool:
    """Whether the text is laid out as by `write`, with rows that quote their sentences."""
    without_names = re.sub(r"(?m)^==> .* <==\n", "", text.replace("\r\n", "\n"))
    blocks = [_BLOCK.fullmatch(block) for block in without_names.split("\n\n")[:-1]]
    quoted = [
        "".join(groups) in block["sentence"]
        for block in filter(None, blocks)
        for groups in _ROW_WITH_WORD.findall(block["rows"])
    ]
    return all(blocks) and sum(quoted) > len(quoted) / 2


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    last_file = None
    for document in documents:
        if document.file not in (None, last_file):
            last_file = document.file
            stream.write(styled(f"==> {printable(str(last_file))} <==", DIM, stream) + "\n")
        for sentence in document.sentences:
            stream.write("\n".join(_lines(sentence, stream)) + "\n\n")
