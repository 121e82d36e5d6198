"""An event in words, as the rows of a table, the terminal and the page all show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from semparse_models.events.event import Event
from semparse_models.events.participants import Participant
from semparse_models.structures import Frame, Sentence
from semparse_models.text.tokens import as_written


def _words(sentence: Sentence, pieces: Iterable[range]) -> str:
    return " … ".join(as_written(sentence, piece) for piece in pieces)


def words_at(sentence: Sentence, tokens: tuple[int, ...]) -> str:
    """The words on one line, with an ellipsis for each gap."""
    return _words(sentence, (range(*run) for run in Frame(tokens).target_runs()))


@dataclass(frozen=True)
class Part:
    """A participant in words."""

    sentence: Sentence
    participant: Participant
    #: `agent`, `patient`, `time`, `place` or `other`.
    kind: str
    #: A frame's role, the description of an `other` numbered argument, or else the kind.
    name: str

    @property
    def start(self) -> int:
        return self.participant.pieces[0].start

    @property
    def words(self) -> str:
        return _words(self.sentence, self.participant.pieces)

    @property
    def head(self) -> str:
        return self.participant.head

    @property
    def antecedent(self) -> str:
        """What follows a resolved pronoun's words, such as " (Acme)". Otherwise it is empty."""
        return f" ({self.head})" if self.participant.is_named_elsewhere else ""


def _kind_of_role(participant: Participant, event: Event) -> str:
    """A frame's role may have other edges than the agent, but it overlaps it and has its head."""
    agent = event.agent
    overlaps_agent = agent and set(participant.pieces[0]) & set(agent.pieces[0])
    if agent and overlaps_agent and participant.heads == agent.heads:
        return "agent"
    return {event.time: "time", event.place: "place"}.get(participant, "other")


class EventView:
    def __init__(self, sentence: Sentence, event: Event) -> None:
        def part(participant: Participant | None, kind: str) -> Part | None:
            return Part(sentence, participant, kind, kind) if participant else None

        self.sentence, self.event = sentence, event
        self.target, self.cue = words_at(sentence, event.target), words_at(sentence, event.cue)
        self.agent, self.patient = part(event.agent, "agent"), part(event.patient, "patient")
        self.time, self.place = part(event.time, "time"), part(event.place, "place")
        self.others = [Part(sentence, other, "other", name) for name, other in event.others]

    @cached_property
    def roles(self) -> dict[str, Part]:
        return {
            role: Part(self.sentence, participant, _kind_of_role(participant, self.event), role)
            for role, participant in self.event.roles.items()
        }
