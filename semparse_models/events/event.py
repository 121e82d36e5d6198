"""What a row of `events` tells."""

from dataclasses import dataclass

from semparse_models.events.participants import Participant
from semparse_models.structures import Frame


@dataclass(frozen=True)
class Event:
    """At least one of `proposition` and `frame` is there. Positions are of tokens."""

    proposition: Frame | None
    frame: Frame | None
    target: tuple[int, ...]
    #: The target's head, such as the "tuned" of "fine-tuned".
    word: int
    predicate: str
    confidence: float | None
    status: str
    modality: str | None
    factuality: float | None
    cue: tuple[int, ...]
    voice: str | None
    agent: Participant | None
    patient: Participant | None
    time: Participant | None
    place: Participant | None
    #: The remaining numbered arguments, each with the description of its role.
    others: list[tuple[str, Participant]]
    #: The frame's arguments, by role.
    roles: dict[str, Participant]
    #: The head of whoever says so, if that is not the writer.
    source: str | None
    #: The name, in lower case, of the frame's role that the agent has.
    agent_in_frame: str | None
