"""Converts trees and rules to rules of one or two children, and back.

A long rule branches to the left: `A -> B C D` becomes `A -> @A D` and `@A -> B C`. The added
symbols start with `@`, and trees do not show them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from semparse_models.grammar.grammar import Production, State, label_of
from semparse_models.grammar.rules import NONE
from semparse_models.structures import Tree
from semparse_models.structures.tree import ROOT


class LongRule(NamedTuple):
    """A rule of any length. A child that is a string is a word."""

    parent: State
    children: tuple[State | str, ...]
    weight: float


class Node(NamedTuple):
    """The children are indices in a list of nodes. A tag has none. An only child is `right`."""

    symbol: str
    left: int = NONE
    right: int = NONE


class MarkovOrder(NamedTuple):
    """The orders of vertical and horizontal Markovisation.

    `parents` is how many ancestors are recorded in a phrase's symbol. `siblings` is how many
    later siblings are recorded in each symbol that binarisation adds.
    """

    parents: int = 0
    siblings: int = 0


def binarised(tree: Tree, markov: MarkovOrder) -> list[Node]:
    """The nodes of a stripped tree under `TOP`, children first. Tags come in their words' order."""
    nodes: list[Node] = []
    # Each open bracket's label and end, and its children so far, with their labels.
    stack: list[tuple[str, int, list[tuple[int, str]]]] = [(ROOT, len(tree.tags), [])]

    def close() -> None:
        label, _, children = stack.pop()
        ancestors = [name for name, _, _ in stack[: -markov.parents - 1 : -1]]
        symbol, last = "^".join([label, *ancestors]), children[0][0]
        for place in range(1, len(children) - 1):
            later = [name for _, name in children[place + 1 : place + 1 + markov.siblings]]
            nodes.append(Node(">".join([f"@{symbol}", *later]), last, children[place][0]))
            last = len(nodes) - 1
        nodes.append(Node(symbol, last if len(children) > 1 else NONE, children[-1][0]))
        if stack:
            stack[-1][2].append((len(nodes) - 1, label))

    waiting = list(reversed(tree.brackets))
    for position, tag in enumerate(tree.tags):
        while waiting and waiting[-1].start == position:
            label, _, end = waiting.pop()
            stack.append((label.partition("|")[0] or label, end, []))
        stack[-1][2].append((len(nodes), tag))
        nodes.append(Node(tag))
        while stack and stack[-1][1] == position + 1:
            close()
    return nodes


def binarised_rules(rules: Iterable[LongRule]) -> list[Production]:
    """Binarises the rules, so that each tree keeps its weight.

    A word that is not its rule's only child gets the tag `X`.
    """
    productions: list[Production] = []
    added: dict[tuple[State, ...] | str, State] = {}

    def standing_for(children: tuple[State, ...] | str, prefix: str) -> State:
        if children not in added:
            added[children] = f"{prefix}^{len(added)}", 0
            productions.append(Production(added[children], children, 1.0))
        return added[children]

    for parent, children, weight in rules:
        if len(children) == 1 and isinstance(children[0], str):
            productions.append(Production(parent, children[0], weight))
            continue
        states = [
            standing_for(child, "X") if isinstance(child, str) else child for child in children
        ]
        while len(states) > 2:
            states[:2] = [standing_for(tuple(states[:2]), "@")]
        productions.append(Production(parent, tuple(states), weight))
    return productions


def _backwards(children: tuple[State, ...] | str) -> list[State | str]:
    return [children] if isinstance(children, str) else list(reversed(children))


def unbinarised_rules(productions: Sequence[Production]) -> Iterator[LongRule]:
    """The inverse of `binarised_rules`. An added symbol that has several rules is kept."""
    by_parent: dict[State, list[Production]] = defaultdict(list)
    for production in productions:
        by_parent[production.parent].append(production)
    spliced = {
        parent: rules[0]
        for parent, rules in by_parent.items()
        if len(rules) == 1 and (label_of(parent[0]) is None or parent[0].startswith("X^"))
        if parent[0].partition("^")[2].isdigit()
    }
    for parent, children, weight in productions:
        if parent not in spliced:
            done: list[State | str] = []
            pending = _backwards(children)
            while pending:
                if (child := pending.pop()) in spliced:
                    _, grandchildren, factor = spliced[child]
                    pending += _backwards(grandchildren)
                    weight *= factor
                else:
                    done.append(child)
            yield LongRule(parent, tuple(done), weight)
