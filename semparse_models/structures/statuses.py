"""Whether a text presents an event as having happened."""

from typing import NamedTuple

#: The usual name of the task, under which `events` looks for its annotation.
STATUS = "status"

ASSERTED, NEGATED, UNCERTAIN = STATUSES = ("asserted", "negated", "uncertain")
#: The ways in which an event may be uncertain.
MODALITIES = ("future", "possible", "required", "wanted", "conditional", "question", "alleged")


class EventStatus(NamedTuple):
    """What a corpus or a model says of one word. A field that it leaves open is `None`."""

    token: int
    #: The probability that the word names an event, and not a thing.
    event: float | None = None
    status: str | None = None
    modality: str | None = None
    #: The tokens that make the event other than asserted.
    cue: tuple[int, ...] = ()
    #: The probability of the `status`.
    confidence: float | None = None
    #: 3 × (the probability of asserted − the probability of negated).
    factuality: float | None = None

    @property
    def is_event(self) -> bool:
        return self.event is None or self.event >= 0.5
