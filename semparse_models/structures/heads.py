"""The head word of each phrase in a tree, by rule.

The priorities are those of Collins (1999), appendix A, with the later treebanks' NML and a few of
their other labels added.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from semparse_models.structures.tree import Bracket, Tree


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
PUNCTUATION = {",", ":", "``", "''", ".", "-LRB-", "-RRB-", "HYPH"}


class Child(NamedTuple):
    """A phrase or a word, whose label is then its tag. `head` is the token of its head word."""

    label: str
    end: int
    head: int


class HeadedPhrase(NamedTuple):
    bracket: Bracket
    children: list[Child]
    head_child: Child


@lru_cache(maxsize=2**12)
def _head_child(parent: str, children: tuple[str, ...]) -> int:
    """The index of the head among the children.

    Punctuation is a head only if there is nothing else, and the head of a coordination is its first
    conjunct.
    """
    places = [place for place, label in enumerate(children) if label not in PUNCTUATION] or [0]
    head = next(
        place
        for from_left, labels in _RULES.get(parent, _OTHERS)
        for place in (places if from_left else reversed(places))
        if not labels or children[place] in labels
    )
    before = [place for place in places if place < head]
    return before[-2] if len(before) > 1 and children[before[-1]] == "CC" else head


def headed_phrases(tree: Tree) -> list[HeadedPhrase]:
    """A root with no label, and then the stripped tree's phrases in preorder. It needs a word."""
    tree = tree.stripped()
    phrases = []
    # At each token, the largest finished node that starts there.
    nodes = [Child(tag, token + 1, token) for token, tag in enumerate(tree.tags)]
    for bracket in reversed([Bracket("", 0, len(tree.tags)), *tree.brackets]):
        category, children = bracket.category, [nodes[bracket.start]]
        while children[-1].end < bracket.end:
            children.append(nodes[children[-1].end])
        head_child = children[_head_child(category, tuple([child.label for child in children]))]
        nodes[bracket.start] = Child(category, bracket.end, head_child.head)
        phrases.append(HeadedPhrase(bracket, children, head_child))
    return phrases[::-1]
