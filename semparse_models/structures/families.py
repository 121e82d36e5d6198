"""A frame's family: the frames that are kinds of it, or points of view on it."""

from collections import deque
from collections.abc import Iterator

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


def lineage_of(frame: str, role: str, ontology: Ontology) -> Iterator[tuple[str, str]]:
    """The frame and its role, and then each frame whose family it is in, with that role's name."""
    yield frame, role
    for relation, parent, parents_roles in ontology.links.get(frame, ()):
        if relation in _FAMILY_RELATIONS and role in parents_roles:
            yield from lineage_of(parent, parents_roles[role], ontology)
