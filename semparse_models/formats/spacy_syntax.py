"""Dependency trees and labelled spans, in spaCy's own attributes.

The model reads the text in its own tokens. So one of spaCy's may hold several of the model's, as
"well-known" can, or be a piece of one.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, SpanGroup
from spacy.util import filter_spans

from semparse_models.formats.spacy_spans import span_over, store
from semparse_models.structures import Sentence
from semparse_models.structures.dependencies import DependencyTree

#: spaCy's relations for a root, and for a token that a parser has nothing to say of.
_ROOT, _UNSPECIFIED = "ROOT", "dep"


def add_spans(doc: Doc, sentences: Sequence[Sentence], task: str) -> None:
    """A group under the task's name. It has every span, though some may nest."""
    group = SpanGroup(doc, name=task, attrs={"scores": []})
    has_sentences = doc.has_annotation("SENT_START")
    for sentence in sentences:
        for label, start, end, confidence in sentence.annotation(task) or ():
            span = span_over(doc, sentence, start, end, label, has_sentences)
            store(span, score=confidence)
            group.append(span)
            group.attrs["scores"].append(confidence)
    doc.spans[task] = group


def set_entities(doc: Doc, task: str) -> None:
    """The outermost spans of a task's group, unless an earlier component has set `doc.ents`."""
    if not doc.has_annotation("ENT_IOB"):
        doc.ents = filter_spans(doc.spans[task])


def _from_the_root(tree: DependencyTree) -> list[int]:
    """The tokens, with each after its head."""
    dependents: list[list[int]] = [[] for _ in tree.heads]
    for head, dependent, _ in tree.arcs:
        dependents[head].append(dependent)
    order = [tree.root]
    for token in order:
        order += dependents[token]
    return order


def _owners(doc: Doc, sentence: Sentence) -> list[int]:
    """The token of the `Doc` in which each of the model's tokens starts."""
    starts = (sentence.offset + start for start in sentence.starts)
    return [doc.char_span(start, start + 1, alignment_mode="expand").start for start in starts]


def _sentence_starts(doc: Doc, owners: Sequence[Sequence[int]]) -> list[int]:
    """For each token of the `Doc`, the first of its sentence: spaCy's, or else the model's."""
    if doc.has_annotation("SENT_START"):
        return [sentence.start for sentence in doc.sents for _ in sentence]
    starts = {own[0] for own in owners[1:]}
    return list(accumulate((token if token in starts else 0 for token in range(len(doc))), max))


def set_parse(doc: Doc, sentences: Sequence[Sentence], task: str) -> None:
    """Sets heads and relations, and any missing `pos_`, unless an earlier component has parsed.

    A token of the `Doc` takes the arc of the highest of the model's tokens in it. One in which no
    token of the model starts, such as a line break, depends on the token before it.
    """
    if doc.has_annotation("DEP"):
        return
    sentences = list(filter(len, sentences))
    owners = [_owners(doc, sentence) for sentence in sentences]
    starts = _sentence_starts(doc, owners)
    roots: dict[int, int] = {}  # By the start of their sentence.
    arcs: dict[int, tuple[int, str]] = {}  # Each token's head and relation.

    def attach(token: int, head: int | None, relation: str) -> None:
        """A sentence has one root, which stands in for any head that is not in the sentence."""
        if head is None or starts[head] != starts[token]:
            head = roots.setdefault(starts[token], token)
            relation = _ROOT if head == token else _UNSPECIFIED
        arcs[token] = head, relation

    for sentence, own in zip(sentences, owners, strict=True):
        tree: DependencyTree = sentence.annotation(task)
        for token in _from_the_root(tree):
            if own[token] not in arcs:
                head = tree.heads[token]
                attach(own[token], None if head is None else own[head], tree.relations[token])
                if not doc[own[token]].pos and (tag := tree.upos[token]) in IDS:
                    doc[own[token]].pos_ = tag
    for token in range(len(doc)):
        if token not in arcs:
            attach(token, token - 1 if token else None, _UNSPECIFIED)
    rows = [
        ((head - token) % 2**64, doc.vocab.strings.add(relation))  # spaCy's array is unsigned.
        for token, (head, relation) in sorted(arcs.items())
    ]
    doc.from_array(["HEAD", "DEP"], np.array(rows, np.uint64))
