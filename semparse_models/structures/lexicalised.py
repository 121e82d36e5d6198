"""A tree's syntactic dependencies: in each phrase, the other children depend on the head child."""

from typing import NamedTuple

from semparse_models.structures.heads import PUNCTUATION, headed_phrases
from semparse_models.structures.records import Arc
from semparse_models.structures.tree import Bracket, Tree

_MODIFIERS = {
    **dict.fromkeys(["NP", "NX", "NML", "NAC", "WHNP"], "NMOD"),
    **dict.fromkeys(["VP", "S", "SBAR", "SBARQ", "SINV", "SQ"], "VMOD"),
    **dict.fromkeys(["ADJP", "ADVP", "QP", "WHADJP", "WHADVP"], "AMOD"),
    **dict.fromkeys(["PP", "WHPP"], "PMOD"),
}


class Lexicalised(NamedTuple):
    """The stripped tree's brackets, each with its head token; and the tokens' dependencies."""

    heads: list[tuple[Bracket, int]]
    arcs: list[Arc]
    root: int


def _relation(parent: str, head: str, dependent: str, is_before: bool) -> str:
    if dependent in PUNCTUATION:
        return "P"
    if dependent == "NP" and is_before and parent in ("S", "SQ") and head == "VP":
        return "SUB"
    if parent == "VP" and not is_before and dependent in ("NP", "VP") and head != "VP":
        return "OBJ" if dependent == "NP" else "VC"
    return _MODIFIERS.get(parent, "DEP")


def lexicalise(tree: Tree) -> Lexicalised:
    """Finds the head of each bracket, and the dependencies. The tree must have a word or more."""
    root, *phrases = headed_phrases(tree)
    arcs = [
        Arc(head, token, _relation(bracket.category, head_label, label, token < head))
        for bracket, children, (head_label, _, head) in (root, *phrases)
        for label, _, token in children
        if token != head
    ]
    heads = [(phrase.bracket, phrase.head_child.head) for phrase in phrases]
    return Lexicalised(heads, sorted(arcs, key=lambda arc: arc.dependent), root.head_child.head)
