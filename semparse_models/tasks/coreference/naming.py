"""Gives each entity of a document its name and its type."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from semparse_models.structures.mentions import GROUP, NAME, NOUN, THING
from semparse_models.tasks.coreference.clustering import Words

#: A mention names its entity only if it belongs to it with this probability.
_MIN_TO_NAME = 0.5
#: So many of an entity's first names may introduce it, as a headline and a first sentence do.
_INTRODUCTIONS = 2
#: A form is common if it has this share of the commonest form's mentions.
_COMMON_SHARE = 0.3
#: In characters. A name is repeated for each of its mentions.
_LONGEST_NAME = 200


class Member(NamedTuple):
    """A mention or a quotation of an entity. A quotation has no form and no label."""

    form: str | None
    label: str | None
    #: Its head as written. That of a group has the heads of its members.
    head: str
    words: Words
    probability: float
    #: Whether its head holds another mention, as "Ana Ruiz of Peru" would.
    is_compound: bool = False


class Naming(NamedTuple):
    name: str | None
    type: str | None
    #: For each member: the probability that it has the name.
    probabilities: list[float]


def _best_name(named: Sequence[Member]) -> str:
    """The commonest name, in the fullest form that has its words, and not in capitals if it can.

    A fuller form must introduce the entity or be common, which "poor little Ana" is not. One that
    holds another mention has often run on past the name, and is passed over too.
    """
    counts = Counter(member.words for member in named)
    commonest = max(counts, key=counts.__getitem__)
    first = {member.words for member in named[:_INTRODUCTIONS]}
    usual = {words for words in counts if counts[words] >= _COMMON_SHARE * counts[commonest]}
    fuller = {words for words in first | usual if commonest < words}
    forms = (
        member
        for member in named
        if member.words == commonest or (member.words in fuller and not member.is_compound)
    )
    return max(
        forms, key=lambda each: (len(each.words), counts[each.words], not each.head.isupper())
    ).head


def _type(members: Sequence[Member]) -> str | None:
    votes = Counter[str]()
    for member in members:
        if member.label:
            votes[member.label] += 2 if member.form == NAME else 1
    label = max(votes, key=votes.__getitem__, default=THING)
    return None if label == THING else label


def name_entity(members: Sequence[Member]) -> Naming:
    """With no name, an entity is named by a group's members, or else by its head noun.

    A member's probability is that of joining the entity. One that comes before any member that
    bears the name also depends on that member's having joined.
    """
    probabilities = [member.probability for member in members]
    for form in (NAME, GROUP, NOUN):
        bearers = [
            index
            for index, member in enumerate(members)
            if member.form == form and 0 < len(member.head) <= _LONGEST_NAME
            if form == NAME or member.probability >= _MIN_TO_NAME or index == 0
        ]
        if bearers:
            first, named = bearers[0], [members[index] for index in bearers]
            sure = [named[0], *(each for each in named[1:] if each.probability >= _MIN_TO_NAME)]
            bridge, probabilities[first] = probabilities[first], 1.0
            probabilities[:first] = [each * bridge for each in probabilities[:first]]
            return Naming(_best_name(sure), _type(members), probabilities)
    return Naming(None, _type(members), probabilities)
