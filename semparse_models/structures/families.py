"""A frame's family: the frames that are kinds of it, or points of view on it."""

from collections import deque
from collections.abc import Iterable, Iterator

from semparse_models.structures.ontology import Ontology

_FAMILY_RELATIONS = ("Inheritance", "Perspective_on")


def family_of(head: str, ontology: Ontology) -> dict[str, dict[str, str]]:
    """Each member, the head first, with the head's name for each of its roles that has one.

    A frame that is related in several ways takes each role's name along the shortest path.
    """
    children: dict[str, list[tuple[str, dict[str, str]]]] = {}
    for frame, links in sorted(ontology.links.items()):
        for relation, parent, roles in links:
            if relation in _FAMILY_RELATIONS and frame in ontology.roles:
                children.setdefault(parent, []).append((frame, roles))

    family = {head: {role: role for role in ontology.roles[head]}}
    waiting = deque([head])
    while waiting:
        parent = waiting.popleft()
        for child, parents_roles in children.get(parent, ()):
            if child not in family:
                family[child] = {}
                waiting.append(child)
            for role, parents_role in parents_roles.items():
                if parents_role in family[parent]:
                    family[child].setdefault(role, family[parent][parents_role])
    return family


def renamed_roles(heads: Iterable[str], ontology: Ontology) -> dict[str, dict[str, str]]:
    """For each member of the families, the names that its roles take from the first that has it.

    A role that the family lacks keeps its own name. If another role has taken that, it is prefixed
    with its frame: under `Getting`, the `Buyer` is the `Recipient`, and the person for whom
    something is bought is the `Commerce_buy.Recipient`.
    """
    members: dict[str, dict[str, str]] = {}
    for head in heads:
        members = family_of(head, ontology) | members
    return {
        frame: {own: f"{frame}.{own}" for own in ontology.roles[frame] if own in names.values()}
        | names
        for frame, names in members.items()
    }


def lineage_of(frame: str, role: str, ontology: Ontology) -> Iterator[tuple[str, str]]:
    """The frame and its role, and then each frame whose family it is in, with that role's name."""
    yield frame, role
    for relation, parent, parents_roles in ontology.links.get(frame, ()):
        if relation in _FAMILY_RELATIONS and role in parents_roles:
            yield from lineage_of(parent, parents_roles[role], ontology)
