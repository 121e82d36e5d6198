"""Joins the files of a treebank that has one for each document."""

import re
from collections.abc import Iterable
from pathlib import Path

from semparse_experiments.corpora.corpus import write_lines

#: Only ASCII's spaces separate brackets. The others may be part of a word.
_SPACES = re.compile(r"\s+", re.ASCII)
_START_OF_A_TREE = re.compile(r"^(?=\()", re.MULTILINE)


def join_trees(documents: Iterable[Path], output: Path) -> None:
    """Writes a tree on each line. In the documents, only a tree's first line is not indented."""
    trees = (t for path in documents for t in _START_OF_A_TREE.split(path.read_text("utf-8")))
    lines = (_SPACES.sub(" ", tree).replace(" )", ")").strip(" ") for tree in trees)
    write_lines(output, filter(None, lines))


def join_conllu(documents: Iterable[Path], output: Path) -> None:
    """Ends each document's last sentence with one blank line, as CoNLL-U requires."""
    write_lines(output, (path.read_text("utf-8").rstrip("\n") + "\n" for path in documents))
