"""Turns the probabilities of links into entities.

A node's probability of an entity is the sum, over its antecedents, of the link's probability times
the antecedent's probability of that entity. With the best link alone, one wrong link would rename
a whole chain with no sign of doubt. That sum is then weighted by the node's mean affinity to the
entity's members, so that "she" avoids the entity of a "he", however good its link to an "I" there.
"""

import math
from collections import defaultdict
from typing import NamedTuple

#: A name's words, as their keys.
Words = frozenset[int]
#: A name joins an entity that has an unlike name only with this probability.
_MIN_FOR_ALIAS = 0.75
_NEGLIGIBLE = 0.02
#: The weight of a new entity, which has no members to have an affinity for.
_AFFINITY_OF_NEW = 0.6
#: Is added to a new entity's probability, so that the weights never sum to zero.
_MIN_UNLINKED = 1e-9
#: Is added to an entity's count of members in taking their mean affinity, since it may be zero.
_SMOOTHING = 0.1


class Links(NamedTuple):
    """What a node says of earlier ones, each of which is given by its index."""

    probabilities: list[tuple[int, float]]
    #: The probability of having no antecedent.
    unlinked: float
    #: The log probability that the two are of one entity.
    affinities: list[tuple[int, float]]


class Choice(NamedTuple):
    """`entity` is the place in the document of the node that started it."""

    entity: int
    probability: float


class Clustering:
    """Takes a document's nodes in order, from the one whose index is `first`."""

    def __init__(self, first: int = 0) -> None:
        self._first = first
        self.choices: list[Choice] = []
        self._beliefs: list[dict[int, float]] = []
        self._names = defaultdict[int, set[Words]](set)
        self._last_entity: dict[Words, int] = {}

    def _belief(self, links: Links) -> dict[int, float]:
        """The next node's probability of each entity, with a new one among them."""
        weights = defaultdict[int, float](float)
        for antecedent, link in links.probabilities:
            for entity, probability in self._beliefs[antecedent - self._first].items():
                weights[entity] += link * probability
        sums, sizes = dict.fromkeys(weights, 0.0), dict.fromkeys(weights, _SMOOTHING)
        for other, affinity in links.affinities:
            for entity, probability in self._beliefs[other - self._first].items():
                if entity in sums:
                    sums[entity] += affinity * probability
                    sizes[entity] += probability
        for entity, size in sizes.items():
            weights[entity] *= math.exp(sums[entity] / size)
        weights[len(self.choices)] = (links.unlinked + _MIN_UNLINKED) * _AFFINITY_OF_NEW
        total = sum(weights.values())
        return {entity: weight / total for entity, weight in weights.items()}

    def add(self, links: Links, name: Words | None) -> None:
        belief = self._belief(links)
        if name:
            choice = self._choice_for_name(belief, name)
            self._names[choice.entity].add(name)
            self._last_entity[name] = choice.entity
            # Whatever links to a name has that name, however it came by its entity.
            self._beliefs.append({choice.entity: 1.0})
        else:
            best = max(belief, key=belief.__getitem__)
            choice = Choice(best, belief[best])
            self._beliefs.append({key: p for key, p in belief.items() if p > _NEGLIGIBLE})
        self.choices.append(choice)

    def _is_like_names_of(self, entity: int, name: Words) -> bool:
        """Whether it is a longer or a shorter form of the entity's longest name."""
        longest = max(self._names[entity], key=len)
        return name in self._names[entity] or name <= longest or longest <= name

    def _choice_for_name(self, belief: dict[int, float], name: Words) -> Choice:
        """A name that has been seen keeps its entity, unless another with a like name is likelier.

        Otherwise the characters of a long text would drift into each other.
        """
        own = self._last_entity.get(name)
        allowed = [len(self.choices) if own is None else own]
        for entity, probability in belief.items():
            if not self._names.get(entity):
                is_allowed = own is None
            else:
                is_alias = own is None and probability >= _MIN_FOR_ALIAS
                is_allowed = is_alias or self._is_like_names_of(entity, name)
            if is_allowed:
                allowed.append(entity)
        best = max(allowed, key=lambda entity: belief.get(entity, 0))
        return Choice(best, 1.0 if best == own else belief[best])
