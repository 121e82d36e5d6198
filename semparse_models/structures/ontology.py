"""Frames, their roles, and the lexical units that evoke them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from semparse_models.structures.records import Frame

CORE = "Core"
RELATIONS = ("requires", "excludes")


class FrameLink(NamedTuple):
    """How a frame relates to a more general or an earlier one, such as by `Inheritance`."""

    relation: str
    parent: str
    #: The parent's name for each of the frame's roles that it has too.
    roles: dict[str, str]


@dataclass
class Ontology:
    """`roles` maps a frame to its roles' core types; `evoked`, a lexical unit to its frames.

    `relations` maps a frame to its pairs of roles under `requires` and under `excludes`.
    `definitions` says in words what some of the frames mean, and `role_definitions` what some of
    their roles do. `links` maps a frame to FrameNet's relations in which it is the child.
    """

    roles: dict[str, dict[str, str]] = field(default_factory=dict)
    evoked: dict[str, list[str]] = field(default_factory=dict)
    relations: dict[str, dict[str, list[list[str]]]] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)
    role_definitions: dict[str, dict[str, str]] = field(default_factory=dict)
    links: dict[str, list[FrameLink]] = field(default_factory=dict)

    def add(self, frame: str, roles: dict[str, str], lexical_units: Iterable[str] = ()) -> None:
        """Adds what is new. A role that is already known keeps its core type."""
        known = self.roles.setdefault(frame, {})
        for role, core_type in roles.items():
            known.setdefault(role, core_type)
        for unit in lexical_units:
            frames = self.evoked.setdefault(unit, [])
            if frame not in frames:
                frames.append(frame)

    def relate(self, frame: str, relation: str, pairs: Iterable[Sequence[str]]) -> None:
        for pair in map(list, pairs):
            known = self.relations.setdefault(frame, {}).setdefault(relation, [])
            if pair not in known:
                known.append(pair)

    def link(self, frame: str, link: FrameLink) -> None:
        if link not in (known := self.links.setdefault(frame, [])):
            known.append(link)

    def observe(self, frame: Frame) -> None:
        """Adds what an annotation shows. A role known only from annotations counts as core."""
        if frame.name is not None:
            roles = {argument.role: CORE for argument in frame.arguments}
            self.add(frame.name, roles, [frame.lexical_unit] if frame.lexical_unit else [])

    def is_core(self, frame: str, role: str) -> bool:
        return self.roles.get(frame, {}).get(role) == CORE

    def ambiguous_units(self) -> set[str]:
        return {unit for unit, frames in self.evoked.items() if len(frames) > 1}

    def to_json(self) -> dict[str, Any]:
        units: dict[str, list[str]] = {frame: [] for frame in self.roles}
        for unit, frames in sorted(self.evoked.items()):
            for frame in frames:
                units[frame].append(unit)
        return {"frames": {frame: self._frame_json(frame, units[frame]) for frame in self.roles}}

    def _frame_json(self, frame: str, lexical_units: list[str]) -> dict[str, Any]:
        optional = {
            "definition": self.definitions.get(frame),
            "role_definitions": self.role_definitions.get(frame),
            "links": [link._asdict() for link in self.links.get(frame, ())],
        }
        return (
            {"roles": self.roles[frame], "lexical_units": lexical_units}
            | self.relations.get(frame, {})
            | {key: value for key, value in optional.items() if value}
        )

    def update(self, description: dict[str, Any]) -> "Ontology":
        """Adds the frames of what `to_json` returned."""
        for frame, entry in description["frames"].items():
            self.add(frame, entry["roles"], entry["lexical_units"])
            if entry.get("definition"):
                self.definitions.setdefault(frame, entry["definition"])
            for role, definition in entry.get("role_definitions", {}).items():
                self.role_definitions.setdefault(frame, {}).setdefault(role, definition)
            for link in entry.get("links", ()):
                self.link(frame, FrameLink(**link))
            for relation in RELATIONS:
                self.relate(frame, relation, entry.get(relation, ()))
        return self
