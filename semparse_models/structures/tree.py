"""Phrase-structure trees, kept flat so that no depth needs recursion."""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

EMPTY_TAG = "-NONE-"
ROOT = "TOP"

ROOTS = {"", "ROOT", ROOT}
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")


class Bracket(NamedTuple):
    label: str
    start: int
    end: int

    @property
    def category(self) -> str:
        """The first of the label's alternatives: `ADVP` for `ADVP|PRT`."""
        return self.label.partition("|")[0] or self.label


@dataclass(frozen=True, slots=True)
class Tree:
    """A tree as its treebank has it: empty elements, function tags and root included.

    `brackets` are the nodes above the tags, in preorder, over positions in `leaves`.
    """

    brackets: tuple[Bracket, ...]
    tags: tuple[str, ...]
    leaves: tuple[str, ...]
    #: Whether it stands in for a tree that the grammar could not derive.
    is_fallback: bool = False

    @property
    def overt(self) -> list[bool]:
        """For each leaf, whether it is a word and not an empty element."""
        return [tag != EMPTY_TAG for tag in self.tags]

    def only(self, keep: list[bool]) -> "Tree":
        """The tree over the chosen leaves, without the nodes that this leaves empty."""
        if all(keep) and all(start < end for _, start, end in self.brackets):
            return Tree(self.brackets, self.tags, self.leaves)
        position = list(accumulate(keep, initial=0))
        return Tree(
            tuple(
                Bracket(label, position[start], position[end])
                for label, start, end in self.brackets
                if position[start] < position[end]
            ),
            tuple(tag for tag, kept in zip(self.tags, keep, strict=True) if kept),
            tuple(leaf for leaf, kept in zip(self.leaves, keep, strict=True) if kept),
        )

    def stripped(self) -> "Tree":
        """What parsers learn and scorers compare: no empty element, function tag or root."""
        tree = self.only(self.overt)
        brackets = tuple(
            Bracket(label if label.isalpha() else _FUNCTION_TAGS.sub("", label), start, end)
            for label, start, end in tree.brackets
            if label not in ROOTS
        )
        return Tree(brackets, tree.tags, tree.leaves)

    def chains(self) -> dict[tuple[int, int], str]:
        """The categories of each span's unary chain, top first and joined by spaces."""
        chains: dict[tuple[int, int], list[str]] = {}
        for bracket in self.brackets:
            chains.setdefault((bracket.start, bracket.end), []).append(bracket.category)
        return {span: " ".join(labels) for span, labels in chains.items()}

    @classmethod
    def from_chains(
        cls, chains: dict[tuple[int, int], str], tags: tuple[str, ...], leaves: tuple[str, ...]
    ) -> "Tree":
        """The inverse of `chains`, under a `TOP` root."""
        brackets = [Bracket(ROOT, 0, len(leaves))]
        for start, end in sorted(chains, key=lambda span: (span[0], -span[1])):
            brackets += [Bracket(label, start, end) for label in chains[start, end].split(" ")]
        return cls(tuple(brackets), tags, leaves)
