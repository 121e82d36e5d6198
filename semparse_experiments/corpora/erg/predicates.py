"""What each of the grammar's predicates becomes in a graph over tokens.

A *surface* predicate, such as `_sell_v_1`, is a word's own. An *abstract* one, such as `compound`,
has no leading underscore, and may come from a word or from a construction.
"""

import re
from typing import NamedTuple

from delphin.eds import Node


class Link(NamedTuple):
    """A predicate that becomes an arc, from the argument in one role to the argument in another."""

    label: str
    head_role: str = "ARG2"
    dependent_role: str = "ARG1"


_LINKS = {
    # The first argument modifies the second.
    **{name: Link(name) for name in ("appos", "compound", "measure", "parenthetical", "poss")},
    "subord": Link("subord"),
    "loc_nonsp": Link("loc"),
    "of_p": Link("of"),
    "temp_loc_x": Link("temp"),
    "unspec_manner": Link("manner"),
    "with_p": Link("instrument"),
    # The first argument is the head.
    "_as_p_comp": Link("than", "ARG1", "ARG2"),
    "comp_equal": Link("than", "ARG1", "ARG2"),
    "discourse": Link("discourse", "ARG1", "ARG2"),
    "implicit_conj": Link("conj", "ARG1", "ARG2"),
    # The parts of a number. The first argument is what it counts.
    "plus": Link("plus", "ARG2", "ARG3"),
    "times": Link("times", "ARG2", "ARG3"),
}
ARITHMETIC = ("plus", "times")

#: Predicates that only wrap the argument in this role, which takes their place.
_WRAPPERS = {
    "_as_p_comp": "ARG1",
    "comp_equal": "ARG1",
    "discourse": "ARG1",
    "eventuality": "ARG1",
    "fw_seq": "ARG1",
    "nominalization": "ARG1",
    "plus_c": "ARG1",
    "prpstn_to_prop": "ARG1",
    "unknown": "ARG",
}

#: The abstract predicates that may be a word's meaning.
_OF_WORDS = {
    *("named", "named_n", "quoted"),
    *("card", "fraction", "interval", "ord"),
    *("dofm", "dofw", "holiday", "mofy", "season", "year_range", "yofc"),
    *("basic_numbered_hour", "minute_n", "numbered_hour", "timezone_p"),
    *("generic_entity", "part_of", "person", "pron", "recip_pro", "thing"),
    *("manner", "place_n", "reason", "temp", "time_n"),
    *("abstr_deg", "little-few_a", "measure", "much-many_a", "superl", "unspec_a"),
    *("cop_id", "ellipsis_expl", "ellipsis_ref", "elliptical_n"),
    *("excl", "greet", "ne_x", "neg", "polite"),
}
_FIRST_ARGUMENT_LABELS = {"neg": "neg", "part_of": "part"}
_COMPARATIVE = re.compile(r"comp(?:_(?P<abstract>.+))?|_?(?P<surface>[^_]+)(?:_[a-z])?_comp")


def is_surface(node: Node) -> bool:
    return bool(node.predicate.startswith("_"))


def conjunction(node: Node) -> str | None:
    """The lemma, if the node is a conjunction such as `_and_c`."""
    match node.predicate.split("_"):
        case ["", lemma, "c", *_]:
            return str(lemma)
    return None


def link(node: Node) -> Link | None:
    """The arc that the node becomes, if it is of that kind and has both arguments."""
    lemma = conjunction(node)
    found = Link(f"_{lemma}_c", "ARG1", "ARG2") if lemma else _LINKS.get(node.predicate)
    return found if found and {found.head_role, found.dependent_role} <= set(node.edges) else None


def is_lexical(node: Node) -> bool:
    """Whether the node may stay in the graph, on a word."""
    if node.predicate in _WRAPPERS or link(node):
        return False
    return is_surface(node) or node.predicate in _OF_WORDS or bool(_comparison(node))


def stand_in(node: Node) -> str | None:
    """For a node that is on no word, the id of the argument that receives its incoming arcs."""
    if found := link(node):
        role = found.dependent_role if node.predicate in ARITHMETIC else found.head_role
    elif node.predicate == "implicit_conj":  # It has at most one conjunct.
        role = next(iter(node.edges), "")
    else:
        role = _WRAPPERS.get(node.predicate, "")
    return node.edges.get(role)


def _comparison(node: Node) -> str | None:
    """The label from a comparative to what it grades, such as `comp` or `comp_less`."""
    if not (match := _COMPARATIVE.fullmatch(node.predicate)):
        return None
    degree = match["surface"] or match["abstract"]
    return "comp" if degree in (None, "more") else f"comp_{degree}"


def label(node: Node, role: str) -> str:
    """The label of the arc from a node on a word to its argument in this role."""
    if role == "ARG1":
        return _comparison(node) or _FIRST_ARGUMENT_LABELS.get(node.predicate, role)
    return "than" if role == "ARG2" and _comparison(node) else role
