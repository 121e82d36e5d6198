"""The lemma and the sense of a word, such as `sell` and `v:e-i-p`, from its predicate."""

import re
from pathlib import Path

from delphin.eds import Node

from semparse_experiments.corpora.erg.predicates import is_surface
from semparse_experiments.corpora.erg.tokens import without_italics

#: For each predicate, its synopses. Each gives the type of variable in each role.
Synopses = dict[str, list[dict[str, str]]]

_SYNOPSIS = re.compile(r"^[ \t]*(\S+) : (ARG0.*)", re.MULTILINE)
_PROPERTIES = re.compile(r"\{.*?\}")
_ROLE = re.compile(r"([A-Z][A-Z0-9-]*) ([a-z])\b")


def read_synopses(grammar: Path) -> Synopses:
    """Reads the grammar's semantic interface, in `etc/`."""
    synopses: Synopses = {}
    for name in ("erg", "abstract", "surface"):
        text = (grammar / f"etc/{name}.smi").read_text("utf-8")
        for predicate, roles in _SYNOPSIS.findall(_PROPERTIES.sub("", text)):
            synopses.setdefault(predicate, []).append(dict(_ROLE.findall(roles)))
    return synopses


def _variable_types(node: Node, synopses: Synopses) -> list[str]:
    """The types in the first synopsis that has all the node's roles. `u` is an unknown type."""
    roles = set(node.edges) - {"BV"}  # A quantifier's bound variable is in no synopsis.
    for synopsis in synopses.get(node.predicate, []):
        if roles <= set(synopsis):
            return list(synopsis.values())
    return [node.type or "i", *"u" * len(node.edges)]


def lemma_and_sense(node: Node, word: str, synopses: Synopses) -> tuple[str, str]:
    types = _variable_types(node, synopses)
    if node.predicate.endswith("_u_unknown"):  # Such as `_blogs/nns_u_unknown`.
        initial = node.predicate.rpartition("/")[2][:1]
        lemma, kind = word.lower(), initial if initial in ("n", "v") else "a"
    elif is_surface(node):
        _, lemma, kind = re.sub(r"_\d+$", "", node.predicate).split("_", 2)
    elif node.carg is None:
        lemma, kind = word.lower(), node.predicate
    else:  # A name or a number, whose constant counts as an argument.
        lemma, kind, types = word, node.predicate, [*types, "c"]
    return without_italics(lemma) or word, f"{kind}:{'-'.join(types)}"
