"""Who or what an argument stands for, by the mentions that the task `coreference` found."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semparse_models.events import heads
from semparse_models.events.pronouns import resolved_heads
from semparse_models.events.syntax import Syntax
from semparse_models.structures.mentions import (
    GROUP,
    NAME,
    OTHER,
    THING,
    Entity,
    Mention,
    Mentions,
    coarse_label,
)

#: A wrong name is worse than a pronoun, so a mention needs this confidence to take a name.
MIN_TO_RENAME = 0.6


class Referent(NamedTuple):
    """One conjunct of an argument."""

    #: The words of this sentence to count it by, unless it has a `name`.
    head: range
    #: What the document calls it, if that is known with confidence and is not just its head.
    name: str | None = None
    type: str | None = None


def sure_name(entity: Entity | None, confidence: float | None) -> str | None:
    """A corpus's annotation has no confidences, and is taken as sure."""
    is_sure = confidence is None or confidence >= MIN_TO_RENAME
    return entity.name if entity and is_sure else None


def _referent(mention: Mention, head: range, syntax: Syntax) -> Referent:
    name, label = sure_name(mention.entity, mention.confidence), coarse_label(mention.label)
    own_type = None if label == THING else label
    if mention.form == NAME and mention.head:
        head = range(*mention.head)
    is_own = mention.head and name == syntax.written(range(*mention.head))
    return Referent(head, None if is_own else name, mention.entity.type if name else own_type)


def _top(span: range, syntax: Syntax) -> int:
    return syntax.dependents.top(span) if syntax.dependents else heads.head_token(span, syntax)


def _mention_headed_by(token: int, mentions: Mentions, syntax: Syntax) -> Mention | None:
    """A whole name is preferred to a name inside it, and a noun's phrase to a quantity of it."""
    around = [
        each
        for each in mentions
        if each.start <= token < each.end and each.form not in (GROUP, OTHER)
    ]
    if headed := [each for each in around if each.head and token in range(*each.head)]:
        return max(reversed(headed), key=lambda each: len(range(*each.head or (0,))))
    topped = (each for each in around if _top(range(each.start, each.end), syntax) == token)
    return next(topped, None)


def _at(head: range, token: int, mentions: Mentions, syntax: Syntax) -> Referent:
    mention = _mention_headed_by(token, mentions, syntax)
    return _referent(mention, head, syntax) if mention else Referent(head)


def _by_dependencies(
    top: int, span: range, mentions: Mentions, syntax: Syntax
) -> Iterator[Referent]:
    """A quantity, such as "one of the men", counts as what it is of, unless it has a name."""
    assert syntax.dependents
    for token in syntax.dependents.conjuncts(top, span):
        head = heads.with_whole_compounds(syntax.dependents.whole(token, span), span, syntax)
        referent = _at(head, token, mentions, syntax)
        is_quantity = referent.name is None and heads.is_quantity(token, span, syntax)
        counted = syntax.dependents.under(token, "nmod", range(token + 2, span.stop))
        if is_quantity and counted:
            yield from _by_dependencies(counted[0], span, mentions, syntax)
        else:
            yield referent


def _by_mentions(span: range, mentions: Mentions, syntax: Syntax) -> Iterator[Referent]:
    if syntax.dependents is None:
        is_mention = _mention_headed_by(span.start, mentions, syntax)
        found = (heads.heads_of if is_mention else resolved_heads)(span, syntax)
        return (_at(head, head[-1], mentions, syntax) for head in found)
    top = syntax.dependents.top(span)
    for start, end, _, _, form, head, _ in mentions:
        # An argument that is just a name counts as that name, whatever the tree says.
        if range(start, end) == span and head and form == NAME and top not in range(*head):
            top = head[1] - 1
    noun = syntax.dependents.modified_by_clause_of(top)
    if noun is not None and syntax.tags[top].startswith("W"):
        top, span = noun, range(top)
    return _by_dependencies(top, span, mentions, syntax)


def referents_of(span: range, syntax: Syntax) -> tuple[Referent, ...]:
    """With no coreference, only a pronoun that its own sentence settles is resolved."""
    if syntax.mentions is None:
        return tuple(map(Referent, resolved_heads(span, syntax)))
    return tuple(dict.fromkeys(_by_mentions(span, syntax.mentions, syntax)))


def names_in(pieces: Sequence[range], syntax: Syntax) -> list[str]:
    """Each once, in its fullest form. A name inside another, as in "Bank of Spain", is left out."""
    names, taken = [], set[int]()
    for mention in syntax.mentions or ():
        head = range(*mention.head or (mention.start, mention.end))
        is_inside = any(head[0] in piece or head[-1] in piece for piece in pieces)
        if mention.form == NAME and is_inside and taken.isdisjoint(head):
            taken.update(head)
            names.append(sure_name(mention.entity, mention.confidence) or syntax.written(head))
    return list(dict.fromkeys(names))
