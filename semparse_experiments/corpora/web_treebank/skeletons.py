"""Fills in PropBank's skeletons, which have each word's tag, tree and roles, but not the word."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from semparse_experiments.corpora.web_treebank.sentences import WebSentence, read_blocks
from semparse_models.formats.corpora.brackets import escape

#: A sentence's cells, with a row for each word.
Table = list[list[str]]
_WORD, _TAG, _TREE = 3, 4, 5


def _is_same_sentence(table: Table, sentence: WebSentence) -> bool:
    """UD has since corrected some tags, so a third of them may differ, and always two."""
    if len(table) != len(sentence.words):
        return False
    changed = sum(row[_TAG] != word.tag for row, word in zip(table, sentence.words, strict=True))
    return changed <= max(2, len(table) // 3)


def fill_skeleton(path: Path, document: Sequence[WebSentence]) -> Iterator[Table]:
    """The document's sentences with their words, apart from those that UD has cut differently."""
    blocks = read_blocks(path) if path.exists() else []
    if len(blocks) != len(document):
        return
    for lines, sentence in zip(blocks, document, strict=True):
        table = [line.split() for line in lines]
        if _is_same_sentence(table, sentence):
            for row, word in zip(table, sentence.words, strict=True):
                row[_WORD] = re.sub(r"\s", "_", word.form)
            yield table


def format_columns(table: Table) -> str:
    return "".join(" ".join(row) + "\n" for row in table)


def format_tree(table: Table) -> str:
    """The column of the tree has pieces such as `(S(NP*)`, in which `*` stands for the word."""
    pieces = (row[_TREE].replace("*", f"({row[_TAG]} {escape(row[_WORD])})") for row in table)
    return "".join(pieces).replace("(", " (").lstrip()
