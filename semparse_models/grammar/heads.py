"""Head words by rule, and the dependencies that they give.

The priorities are those of Collins (1999), appendix A, with the later treebanks' NML and a few of
their other labels added.
"""

from collections.abc import Sequence
from typing import NamedTuple

from semparse_models.structures import Arc, Bracket, Tree


class _Search(NamedTuple):
    """The first child, from the left or from the right, that has one of the labels."""

    from_left: bool
    labels: Sequence[str]


def _by_priority(from_left: bool, labels: str) -> list[_Search]:
    return [*(_Search(from_left, [label]) for label in labels.split()), _Search(from_left, ())]


_NOUN_PHRASE = [
    _Search(False, ["NN", "NNP", "NNPS", "NNS", "NX", "NML", "POS", "JJR"]),
    _Search(True, ["NP"]),
    _Search(False, ["$", "ADJP", "PRN"]),
    _Search(False, ["CD"]),
    _Search(False, ["JJ", "JJS", "RB", "QP"]),
    _Search(False, ()),
]
_RULES = {
    "ADJP": _by_priority(True, "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": _by_priority(False, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
    "CONJP": _by_priority(False, "CC RB IN"),
    "FRAG": _by_priority(False, ""),
    "LST": _by_priority(False, "LS :"),
    "NAC": _by_priority(True, "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "PP": _by_priority(False, "IN TO VBG VBN RP FW PP"),
    "PRT": _by_priority(False, "RP"),
    "QP": _by_priority(True, "$ IN NNS NN JJ RB DT CD NCD QP JJR JJS"),
    "RRC": _by_priority(False, "VP NP ADVP ADJP PP"),
    "S": _by_priority(True, "TO IN VP S SBAR ADJP UCP NP"),
    "SBAR": _by_priority(True, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": _by_priority(True, "SQ S SINV SBARQ FRAG"),
    "SINV": _by_priority(True, "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
    "SQ": _by_priority(True, "VBZ VBD VBP VB MD VP SQ"),
    "UCP": _by_priority(False, ""),
    "VP": _by_priority(True, "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
    "WHADJP": _by_priority(True, "CC WRB JJ ADJP"),
    "WHADVP": _by_priority(False, "CC WRB"),
    "WHNP": _by_priority(True, "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": _by_priority(False, "IN TO FW"),
    **dict.fromkeys(["NP", "NX", "NML"], _NOUN_PHRASE),
}
_OTHERS = _by_priority(True, "")
_PUNCTUATION = {",", ":", "``", "''", ".", "-LRB-", "-RRB-", "HYPH"}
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


def _head_child(parent: str, children: Sequence[str]) -> int:
    """The index of the head among the children.

    Punctuation is a head only if there is nothing else, and the head of a coordination is its first
    conjunct.
    """
    places = [place for place, label in enumerate(children) if label not in _PUNCTUATION] or [0]
    head = next(
        place
        for from_left, labels in _RULES.get(parent, _OTHERS)
        for place in (places if from_left else reversed(places))
        if not labels or children[place] in labels
    )
    before = [place for place in places if place < head]
    return before[-2] if len(before) > 1 and children[before[-1]] == "CC" else head


def _relation(parent: str, head: str, dependent: str, is_before: bool) -> str:
    if dependent in _PUNCTUATION:
        return "P"
    if dependent == "NP" and is_before and parent in ("S", "SQ") and head == "VP":
        return "SUB"
    if parent == "VP" and not is_before and dependent in ("NP", "VP") and head != "VP":
        return "OBJ" if dependent == "NP" else "VC"
    return _MODIFIERS.get(parent, "DEP")


def lexicalise(tree: Tree) -> Lexicalised:
    """Finds the head of each bracket, and the dependencies. The tree must have a word or more."""
    tree = tree.stripped()
    brackets = [Bracket("", 0, len(tree.tags)), *tree.brackets]
    heads, arcs = [], []
    # At each token: the largest finished node that starts there, with its end and its head.
    nodes = [(tag, token + 1, token) for token, tag in enumerate(tree.tags)]
    for bracket in reversed(brackets):
        label, children = bracket.label.partition("|")[0], [nodes[bracket.start]]
        while children[-1][1] < bracket.end:
            children.append(nodes[children[-1][1]])
        place = _head_child(label, [child_label for child_label, _, _ in children])
        head_label, _, head = children[place]
        arcs += [
            Arc(head, token, _relation(label, head_label, child_label, token < head))
            for child_label, _, token in children
            if token != head
        ]
        nodes[bracket.start] = label, bracket.end, head
        heads.append((bracket, head))
    return Lexicalised(heads[-2::-1], sorted(arcs, key=lambda arc: arc.dependent), heads[-1][1])
