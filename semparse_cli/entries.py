"""A frame or a roleset, laid out like the entry of a dictionary."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

from semparse_models.formats.terminal import DIM, FRAME, ROLE, ROLESET, printable, styled, wrapped
from semparse_models.structures import Ontology
from semparse_models.structures.families import family_of
from semparse_models.structures.rolesets import Roleset

_INDENT = 18
#: How each of FrameNet's relations reads from the child's side, and from the parent's.
_RELATION_NAMES = {
    "Inheritance": ("Inherits from", "Inherited by"),
    "Perspective_on": ("Perspective on", "Perspectives"),
    "Using": ("Uses", "Used by"),
    "Subframe": ("Part of", "Has the parts"),
    "Precedes": ("Follows", "Precedes"),
    "Causative_of": ("Caused by", "Causes"),
    "Inchoative_of": ("Result of", "Results in"),
    "See_also": ("See also", "See also"),
}


def _heading(name: str, style: str, definition: str | None) -> Iterator[str]:
    yield styled(printable(name), style, sys.stdout)
    if definition:
        yield "  " + wrapped(printable(definition), 2, sys.stdout)


def _row(label: str, style: str, text: str, indent: int = 2) -> str:
    label = f"{printable(label)} ".ljust(_INDENT + 2 - indent)
    value = wrapped(printable(text), _INDENT + 2, sys.stdout)
    return f"{'':{indent}}{styled(label, style, sys.stdout)}{value}".rstrip()


def _listing(label: str, style: str, names: Iterable[str]) -> str:
    return _row(label, style, ", ".join(names))


def _relatives(frame: str, ontology: Ontology) -> dict[str, list[str]]:
    relatives: dict[str, list[str]] = {
        name: [] for names in _RELATION_NAMES.values() for name in names
    }
    for child, links in sorted(ontology.links.items()):
        for relation, parent, _ in links:
            if relation in _RELATION_NAMES and frame in (child, parent):
                as_child, as_parent = _RELATION_NAMES[relation]
                label, other = (as_child, parent) if frame == child else (as_parent, child)
                relatives[label].append(other)
    relatives["With --family"] = sorted(family_of(frame, ontology).keys() - {frame})
    return {label: names for label, names in relatives.items() if names}


def frame_entry(frame: str, ontology: Ontology, in_full: bool) -> Iterator[str]:
    """`in_full` adds the definitions of its roles, and the frames that it is related to."""
    yield from _heading(frame, FRAME, ontology.definitions.get(frame))
    roles, definitions = ontology.roles[frame], ontology.role_definitions.get(frame)
    for kind in sorted(set(roles.values()), key=lambda kind: ("Core" not in kind, len(kind))):
        of_kind = [role for role in roles if roles[role] == kind]
        if in_full and definitions:
            yield _row(kind, DIM, "")
            yield from (_row(role, ROLE, definitions.get(role, ""), indent=4) for role in of_kind)
        else:
            yield _listing(kind, ROLE, of_kind)
    units = (unit for unit, frames in sorted(ontology.evoked.items()) if frame in frames)
    yield _listing("Lexical units", DIM, units)
    if in_full:
        yield from (
            _listing(label, DIM, names) for label, names in _relatives(frame, ontology).items()
        )


def roleset_entry(roleset: Roleset) -> Iterator[str]:
    yield from _heading(roleset.name, ROLESET, roleset.definition)
    yield from (_row(label, ROLE, role.description) for label, role in roleset.roles.items())
    if roleset.framenet_frames:
        yield _listing("In FrameNet", DIM, roleset.framenet_frames)


def roleset_json(roleset: Roleset) -> dict[str, Any]:
    return {
        "definition": roleset.definition,
        "roles": {label: role._asdict() for label, role in roleset.roles.items()},
        "aliases": [alias._asdict() for alias in roleset.aliases],
        "frames": list(roleset.framenet_frames),
    }
