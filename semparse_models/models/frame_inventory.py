"""The ontology by number, and the candidates that it allows a target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semparse_models.modules.frame_scores import Candidates
from semparse_models.modules.frames import UNKNOWN_UNIT, Target
from semparse_models.structures import Argument, Frame, Ontology, Sentence
from semparse_models.structures.parts import FrameSolution, Indices
from semparse_models.text.lexicon import Lexicon


class Sense(NamedTuple):
    """A frame, and the lexical unit by which a target may evoke it, if the lexicon has one."""

    unit: str | None
    frame: str


class FrameInventory:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.lexicon = Lexicon(ontology.evoked)
        self.frames = sorted(ontology.roles)
        self._roles = sorted({role for roles in ontology.roles.values() for role in roles})
        self._frame_ids = {frame: index for index, frame in enumerate(self.frames)}
        self._role_ids = {role: index for index, role in enumerate(self._roles)}
        self._unit_ids = {u: i for i, u in enumerate(sorted(ontology.evoked), UNKNOWN_UNIT + 1)}
        self._frame_roles = {
            frame: np.array(sorted(self._role_ids[role] for role in roles), np.int64)
            for frame, roles in ontology.roles.items()
        }
        self.sizes = len(self.frames), 1 + len(self._unit_ids), len(self._roles)

    def senses(self, sentence: Sentence, frame: Frame) -> list[Sense]:
        """What the lexicon allows: by the target's lexical unit if it is known, or by its words."""
        if frame.lexical_unit is not None and frame.lexical_unit in self._unit_ids:
            units = [frame.lexical_unit]
        else:
            units = self.lexicon.units(sentence, frame.target)
        return [Sense(unit, name) for unit in units for name in sorted(self.ontology.evoked[unit])]

    def candidates(self, target: Target, senses: Sequence[Sense], spans: Indices) -> Candidates:
        roles = [self._frame_roles[sense.frame] for sense in senses]
        return Candidates(
            target,
            np.array([self._unit_ids.get(sense.unit or "", UNKNOWN_UNIT) for sense in senses]),
            np.array([self._frame_ids[sense.frame] for sense in senses]),
            np.concatenate(roles),
            np.repeat(np.arange(len(senses)), [len(own) for own in roles]),
            spans,
        )

    def solution(self, frame: Frame, candidates: Candidates) -> FrameSolution:
        """A gold frame among its candidates, without the arguments that no decoder could choose.

        Those are too long, or overlap an earlier one, or have a role that the frame lacks.
        """
        index = candidates.frames.tolist().index(self._frame_ids[frame.name or ""])
        arguments, reached = [], 0
        for role, start, end in sorted(frame.arguments, key=lambda argument: argument.start):
            spans = np.flatnonzero(
                (candidates.spans[:, 0] == start) & (candidates.spans[:, 1] == end)
            )
            is_role = candidates.roles == self._role_ids.get(role, -1)
            roles = np.flatnonzero(is_role & (candidates.role_frames == index))
            if start >= reached and len(spans) and len(roles):
                arguments.append((spans[0], roles[0]))
                reached = end
        return FrameSolution(index, np.array(arguments, np.int64).reshape(-1, 2))

    def arguments(self, solution: FrameSolution, candidates: Candidates) -> tuple[Argument, ...]:
        return tuple(
            Argument(self._roles[candidates.roles[role]], *candidates.spans[span].tolist())
            for span, role in solution.arguments
        )
