"""A dependency tree in JSON: a `head`, a `deprel` and a `upos` for each token."""

from collections.abc import Sequence
from typing import Any

from semparse_models.errors import InputError
from semparse_models.formats import schema
from semparse_models.structures import Sentence
from semparse_models.structures.dependencies import DependencyTree, check_heads


def dependency_tree_to_json(tree: DependencyTree) -> list[dict[str, Any]]:
    return [
        {"head": head, "deprel": relation} | ({"upos": tag} if tag else {})
        for head, relation, tag in zip(tree.heads, tree.relations, tree.upos, strict=True)
    ]


def dependency_tree_of(
    tokens: Sequence[schema.AttachmentObject], sentence: Sentence
) -> DependencyTree:
    relations = tuple(token.deprel for token in tokens if token.deprel)
    if not len(tokens) == len(relations) == len(sentence):
        problem = f"a dependency tree has a `deprel` for each of the {len(sentence)} tokens"
        raise InputError(f"{problem}, and this has {len(relations)}")
    heads = tuple(token.head for token in tokens)
    try:
        check_heads(heads, sentence.words)
    except InputError as error:
        remedy = "a `head` is a token's index from 0, or null for the root"
        raise InputError(f"{error.problem}; {remedy}") from None
    return DependencyTree(heads, relations, tuple(token.upos for token in tokens))


def dependency_tree_from_json(value: Any, sentence: Sentence) -> DependencyTree:
    """The inverse of `dependency_tree_to_json`. A record is given back as it is."""
    if isinstance(value, DependencyTree):
        return value
    return dependency_tree_of(schema.validated(schema.AttachmentList, value).root, sentence)
