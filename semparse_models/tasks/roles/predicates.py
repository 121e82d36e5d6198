"""A batch's predicates, before and after they are labelled."""

from typing import NamedTuple

from semparse_models.modules.batch import PlacedSentence
from semparse_models.structures import Frame
from semparse_models.structures.parts import Floats, FrameParts, FrameSolution


class Predicate(NamedTuple):
    #: The index of its sentence in the batch.
    row: int
    placed: PlacedSentence
    #: The target, with any annotation. A found target's confidence is its probability of being one.
    frame: Frame
    was_found: bool = False

    @property
    def token(self) -> int:
        return self.frame.target[0]


class Labelling(NamedTuple):
    """A predicate's decoded sense and arguments, with the scores that they were chosen by."""

    predicate: Predicate
    #: The answer, without confidences. Its arguments are in the order of the solution's.
    frame: Frame
    parts: FrameParts
    solution: FrameSolution
    #: (senses,), if the best sense was chosen first, and is not among the `parts`.
    sense_scores: Floats | None = None
