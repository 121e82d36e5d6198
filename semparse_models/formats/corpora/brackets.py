"""Penn Treebank brackets, from a file or a folder. A tree may take one line or many."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress, pairwise
from pathlib import Path
from typing import IO

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.files.folders import files_under
from semparse_models.formats.corpora.malformed import Entries, well_formed
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Bracket, Document, Sentence, Tree
from semparse_models.text.visible import unbroken

MAX_DEPTH = 1000
SUFFIXES = (".mrg", ".tree", ".trees", ".ptb", ".penn", ".parse")

# Only ASCII space separates, since CRAFT has thin and no-break spaces inside its leaves.
_TOKEN = re.compile(r"[()]|[^()\s]+", re.ASCII)
SEPARATOR = re.compile(r"\s", re.ASCII)
_ANY_SPACE = re.compile(r"\s")
_SECTIONS = re.compile(r"\d+(-\d+)?(,\d+(-\d+)?)*", re.ASCII)
#: The start of a bracket that is never inside another.
_ROOT = re.compile(r"\s*\(\s*(\(|(TOP|ROOT)[\s(])")

_Lines = list[tuple[int, str]]


class _Builder:
    """Builds one tree from its tokens (brackets, labels and words), which it takes one by one."""

    def __init__(self) -> None:
        self.brackets: list[Bracket] = []
        self.tags: list[str] = []
        self.leaves: list[str] = []
        self.open: list[int] = []
        self.previous = ""
        self.has_word = False

    def take(self, token: str) -> None:
        if token == ")":
            self._close()
        elif self.has_word:
            raise InputError(f"expected ) after the word {self.leaves[-1]!r}, and found {token!r}")
        elif token == "(":
            if len(self.open) == MAX_DEPTH:
                raise InputError(f"the tree is over the limit of {MAX_DEPTH:,} levels")
            self.open.append(len(self.brackets))
            self.brackets.append(Bracket("", len(self.leaves), -1))
        elif self.previous == "(":
            self.brackets[-1] = Bracket(sys.intern(token), len(self.leaves), -1)
        elif self.previous == ")" or not self.open:
            raise InputError(f"{token[:40]!r} is outside any tag; a leaf is written (TAG word)")
        else:
            self.tags.append(self.brackets.pop().label)
            self.leaves.append(sys.intern(unescape(token)))
            self.has_word = True
        self.previous = token

    def _close(self) -> None:
        if not self.open:
            raise InputError("a ) closes nothing")
        index = self.open.pop()
        if not self.has_word:
            label, start, _ = self.brackets[index]
            if start == len(self.leaves) and (label or self.leaves):
                raise InputError(f"({label}) holds no word; a leaf is written (TAG word)")
            self.brackets[index] = Bracket(label, start, len(self.leaves))
        self.has_word = False

    def tree(self) -> Tree:
        brackets = tuple(bracket for bracket in self.brackets if bracket.start < bracket.end)
        return Tree(brackets, tuple(self.tags), tuple(self.leaves))


def _parse(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Tree | None]]:
    """Each tree with its first line, and `None` for each blank line between trees."""
    builder, first = _Builder(), 0
    for number, line in lines:
        if not builder.open and line.startswith("*x*"):  # The Penn Treebank's copyright banner.
            continue
        if not builder.open and not line.strip():
            yield number, None
            continue
        try:
            for token in _TOKEN.findall(line):
                if not builder.open:
                    if builder.brackets and token == "(":
                        yield first, builder.tree()
                        builder = _Builder()
                    first = number
                builder.take(token)
        except InputError as error:
            start = f" (the tree begins at line {first})" if first < number else ""
            raise InputError(error.problem + start, line=number) from None
        if not builder.open:
            yield first, builder.tree()
            builder = _Builder()
    if builder.open:
        raise InputError("the tree that begins here is never closed; a ) is missing", line=first)


def parse_tree(text: str) -> Tree:
    try:
        trees = [tree for _, tree in _parse([(1, text)]) if tree is not None]
    except InputError as error:
        raise InputError(f"in the tree, {error.problem}") from None
    if len(trees) != 1:
        raise InputError(f"expected one tree, and found {len(trees)}")
    return trees[0]


def unescape(leaf: str) -> str:
    return leaf.replace("-LRB-", "(").replace("-RRB-", ")")


def escape(symbol: str, space: re.Pattern[str] = _ANY_SPACE) -> str:
    if symbol.isalnum():
        return symbol
    return space.sub("_", unbroken(symbol)).replace("(", "-LRB-").replace(")", "-RRB-") or "_"


def format_tree(tree: Tree, space: re.Pattern[str] = _ANY_SPACE) -> str:
    nodes = [
        f"({escape(tag)} {escape(leaf, space)})"
        for tag, leaf in zip(tree.tags, tree.leaves, strict=True)
    ]
    for label, start, end in reversed(tree.brackets):
        nodes[start] = f"({label} {nodes[start]}"
        nodes[end - 1] += ")"
    return " ".join(nodes) or "(())"


def _sections(source: Source) -> list[Path]:
    """The section folders that a selector such as `02-21` names."""
    if not _SECTIONS.fullmatch(source.selector or ""):
        raise InputError(
            "a treebank's selector names sections, as in #02-21 or #22,24", str(source)
        )
    ranges = [[int(edge) for edge in part.split("-")] for part in str(source.selector).split(",")]
    found = [path for path in sorted(source.path.rglob("[0-9][0-9]")) if path.is_dir()]
    if any("wsj" in path.parent.name.lower() for path in found):  # Switchboard is numbered too.
        found = [path for path in found if "wsj" in path.parent.name.lower()]
    for edges in ranges:
        if missing := set(edges) - {int(path.name) for path in found}:
            raise InputError(f"there is no folder for section {min(missing):02}", source.path)
    return [
        path for path in found if any(edges[0] <= int(path.name) <= edges[-1] for edges in ranges)
    ]


def files_of(source: Source) -> list[Path]:
    if not source.path.is_dir():
        source.allow_selectors()
        return [source.path]
    files = [
        path
        for folder in ([source.path] if source.selector is None else _sections(source))
        for path in files_under(folder)
        if Source(path).suffix in SUFFIXES
    ]
    if not files:
        raise InputError(f"no file of trees ({', '.join(SUFFIXES)}) is here", str(source))
    return files


def read_trees(source: Source) -> Iterator[Tree | None]:
    """Each tree, and `None` for a blank line, which evalb takes for a failed parse."""
    for path in files_of(source):
        with located(path):
            yield from (tree for _, tree in _parse(read_lines(path, source.encoding)))


def sentence_under(tree: Tree) -> Sentence:
    """The tree's sentence, whose tokens are the leaves that are not empty elements."""
    overt = tree.overt
    tags = tuple(compress(tree.tags, overt))
    return Sentence.from_words(compress(tree.leaves, overt), tags=tags, tree=tree)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _blocks(lines: Iterable[tuple[int, str]]) -> Iterator[_Lines]:
    """The lines of each tree, found so that a missing or extra bracket spoils no other tree."""
    block: _Lines = []
    depth = 0
    for number, line in lines:
        if not line.strip():
            continue
        is_outermost = block and _indent(line) <= _indent(block[0][1])
        if is_outermost and (_ROOT.match(line) or (depth <= 0 and line.lstrip()[0] != ")")):
            yield block
            block, depth = [], 0
        block.append((number, line))
        depth += line.count("(") - line.count(")")
    if block:
        yield block


def _entries_of(block: _Lines, path: Path) -> list[Document | InputError]:
    try:
        with located(path):
            return [
                Document.of(sentence_under(tree)) for _, tree in _parse(block) if tree is not None
            ]
    except InputError as error:
        first_line = block[0][1]
        starts = [
            index
            for index, (_, line) in enumerate(block)
            if _indent(line) <= _indent(first_line) and line.lstrip().startswith("(")
        ]
        if _ROOT.match(first_line) or len(starts) < 2:
            return [error]
    # A tree with no root lacks a `)`, so the block has the later trees too.
    parts = (block[start:end] for start, end in pairwise([*starts, len(block)]))
    return [entry for part in parts for entry in _entries_of(part, path)]


def entries(source: Source, report: Report) -> Entries:
    for path in files_of(source):
        for block in _blocks(read_lines(path, source.encoding)):
            yield from _entries_of(block, path)


def read(source: Source, report: Report) -> Iterator[Document]:
    return well_formed(entries(source, report), report)


def with_words(tree: Tree, words: tuple[str, ...]) -> Tree:
    """The tree with `words` as its leaves. They may differ from the leaves only by escaping."""
    positions = list(compress(range(len(tree.leaves)), tree.overt))
    if len(positions) != len(words):
        raise InputError(f"the tree has {len(positions)} words, and there are {len(words)} tokens")
    leaves = list(tree.leaves)
    for position, word in zip(positions, words, strict=True):
        if escape(leaves[position]) != escape(word):
            raise InputError(f"the tree has {leaves[position]!r} where the token is {word!r}")
        leaves[position] = word
    return replace(tree, leaves=tuple(leaves))


def write(documents: Iterable[Document], stream: IO[str]) -> None:
    for document in documents:
        for sentence in document.sentences:
            if sentence.tree is None:
                raise InputError(f"the sentence {sentence.text[:60]!r} has no tree to write")
            stream.write(format_tree(sentence.tree, SEPARATOR) + "\n")
