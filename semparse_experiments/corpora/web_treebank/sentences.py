"""The sentences of UD English-EWT, with what the joins need of them."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple


class Word(NamedTuple):
    form: str
    upos: str
    tag: str
    #: The universal relation to its head, without a subtype.
    relation: str


class WebSentence(NamedTuple):
    id: str
    text: str
    words: list[Word]
    starts_paragraph: bool


def read_blocks(path: Path) -> list[list[str]]:
    """The lines of each sentence, in a file that has a blank line between sentences."""
    return [block.split("\n") for block in path.read_text("utf-8").strip().split("\n\n")]


def _sentence(lines: list[str]) -> WebSentence:
    comments = dict(line[2:].partition(" = ")[::2] for line in lines if line.startswith("# "))
    rows = [line.split("\t") for line in lines]
    # A contraction's row is numbered as `3-4`, and an elided word's as `8.1`.
    words = [Word(r[1], r[3], r[4], r[7].partition(":")[0]) for r in rows if r[0].isdigit()]
    starts_paragraph = "newpar" in comments or "newpar id" in comments
    return WebSentence(comments["sent_id"], comments["text"], words, starts_paragraph)


def read_document(path: Path) -> list[WebSentence]:
    return [_sentence(lines) for lines in read_blocks(path)]


def prose_lines(genre: str, document: Sequence[WebSentence]) -> Iterator[str]:
    """A line of JSON for each paragraph, with its sentences as they were written."""
    starts = [i for i, sentence in enumerate(document) if i == 0 or sentence.starts_paragraph]
    for start, end in zip(starts, [*starts[1:], len(document)], strict=True):
        texts = [sentence.text for sentence in document[start:end]]
        yield json.dumps({"genre": genre, "sentences": texts}, ensure_ascii=False)
