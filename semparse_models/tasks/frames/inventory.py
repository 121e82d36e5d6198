"""The ontology by number, and the candidates that it allows a target."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from semparse_models.modules.target import Target
from semparse_models.structures import Frame, Ontology, Sentence
from semparse_models.structures.ontology import RELATIONS
from semparse_models.structures.parts import Indices, RoleRules
from semparse_models.tasks.roles.scorer import UNKNOWN_UNIT
from semparse_models.tasks.roles.scores import Candidates
from semparse_models.text.lexicon import Lexicon
from semparse_models.text.words import ENGLISH


class Sense(NamedTuple):
    """A frame, and the lexical unit by which a target may evoke it, if the lexicon has one."""

    unit: str | None
    frame: str


class FrameInventory:
    def __init__(
        self,
        ontology: Ontology,
        constraints: Collection[str] = (),
        language: str = ENGLISH,
        gated: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        """`gated` maps lexical units to those of their frames that only a gate may admit."""
        self.ontology, self._constraints = ontology, constraints
        self.lexicon = Lexicon(ontology.evoked, language)
        #: The lexicon that proposes targets. It leaves out a unit whose frames are all gated,
        #: because the gates alone decide whether such a word is a target.
        self.ungated_lexicon = self.lexicon
        if gated:
            evoked = ontology.evoked.items()
            ungated = [unit for unit, frames in evoked if set(frames) - set(gated.get(unit, ()))]
            self.ungated_lexicon = Lexicon(ungated, language)
        self.frames = sorted(ontology.roles)
        self.roles = sorted({role for roles in ontology.roles.values() for role in roles})
        self.frame_ids = {frame: index for index, frame in enumerate(self.frames)}
        self.role_ids = {role: index for index, role in enumerate(self.roles)}
        numbered_units = enumerate(sorted(ontology.evoked), UNKNOWN_UNIT + 1)
        self.unit_ids = {unit: index for index, unit in numbered_units}
        self._frame_roles = {
            frame: np.array(sorted(self.role_ids[role] for role in roles), np.int64)
            for frame, roles in ontology.roles.items()
        }
        self.sizes = len(self.frames), 1 + len(self.unit_ids), len(self.roles)

    def row_labels(self) -> dict[str, list[str]]:
        """The frames, units and roles in the order of their numbers. The unknown unit is first."""
        return {"frames": self.frames, "units": ["", *self.unit_ids], "roles": self.roles}

    def numbering(self) -> object:
        """Equal for two inventories if they give every target the same candidates."""
        roles = {frame: set(names) for frame, names in self.ontology.roles.items()}
        return roles, {unit: set(frames) for unit, frames in self.ontology.evoked.items()}

    def senses(self, sentence: Sentence, frame: Frame) -> list[Sense]:
        """What the lexicon allows: by the target's lexical unit if it is known, or by its words."""
        if frame.lexical_unit is not None and frame.lexical_unit in self.unit_ids:
            units = [frame.lexical_unit]
        else:
            units = self.lexicon.units(sentence, frame.target)
        return [Sense(unit, name) for unit in units for name in sorted(self.ontology.evoked[unit])]

    def senses_with_gold(self, sentence: Sentence, frame: Frame) -> list[Sense]:
        """For training: the annotated frame is a candidate even where the lexicon lacks it."""
        senses = self.senses(sentence, frame)
        if all(sense.frame != frame.name for sense in senses):
            senses.append(Sense(frame.lexical_unit, frame.name or ""))
        return senses

    def candidates(self, target: Target, senses: Sequence[Sense], spans: Indices) -> Candidates:
        roles = [self._frame_roles[sense.frame] for sense in senses]
        return Candidates(
            target,
            np.array([self.unit_ids.get(sense.unit or "", UNKNOWN_UNIT) for sense in senses]),
            np.array([self.frame_ids[sense.frame] for sense in senses]),
            np.concatenate(roles),
            np.arange(len(senses)).repeat([len(of_frame) for of_frame in roles]),
            spans,
            rules=self._rules(senses) if self._constraints else None,
        )

    def _rules(self, senses: Sequence[Sense]) -> RoleRules:
        unique: list[bool] = []
        pairs: dict[str, list[list[int]]] = {relation: [] for relation in RELATIONS}
        for _, frame in senses:
            names = [self.roles[role] for role in self._frame_roles[frame]]
            places = {name: place for place, name in enumerate(names, len(unique))}
            unique += [self.ontology.is_core(frame, name) for name in names]
            for relation, related in self.ontology.relations.get(frame, {}).items():
                if relation in self._constraints:
                    known = (pair for pair in related if len(places.keys() & pair) == 2)
                    pairs[relation] += [[places[first], places[second]] for first, second in known]
        return RoleRules(
            np.array(unique, bool) & ("unique_core_roles" in self._constraints),
            *(np.array(pairs[relation], np.int64).reshape(-1, 2) for relation in RELATIONS),
        )
