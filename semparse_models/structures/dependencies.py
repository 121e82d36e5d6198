"""A sentence's syntactic dependency tree, as in Universal Dependencies."""

from collections.abc import Sequence
from dataclasses import dataclass

from semparse_models.errors import InputError
from semparse_models.structures.records import Arc, Column

#: The usual name of the task. In JSON, its annotation is on the tokens.
SYNTAX = "syntax"


@dataclass(frozen=True, slots=True)
class DependencyTree:
    """Each token's head, its relation to that head, and its universal part of speech, if known.

    The root's head is `None`.
    """

    heads: tuple[int | None, ...]
    relations: tuple[str, ...]
    upos: Column

    @property
    def root(self) -> int:
        return self.heads.index(None)

    @property
    def arcs(self) -> list[Arc]:
        """An arc to each token except the root."""
        return [
            Arc(head, dependent, self.relations[dependent])
            for dependent, head in enumerate(self.heads)
            if head is not None
        ]


def check_heads(heads: Sequence[int | None], words: Sequence[str]) -> None:
    """Refuses heads that are not a tree with one root."""
    if (roots := heads.count(None)) != 1:
        raise InputError(f"a dependency tree has one root, and this has {roots}")
    for word, head in zip(words, heads, strict=True):
        if head is not None and not 0 <= head < len(heads):
            raise InputError(f"the head of {word[:60]!r} is not in its sentence")
    under_root: set[int | None] = {None}
    for token in range(len(heads)):
        path = set[int]()
        ancestor: int | None = token
        while ancestor is not None and ancestor not in under_root:
            if ancestor in path:
                raise InputError(f"the heads form a cycle through {words[ancestor][:60]!r}")
            path.add(ancestor)
            ancestor = heads[ancestor]
        under_root |= path
