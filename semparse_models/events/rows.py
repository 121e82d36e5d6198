"""Events as the rows of a table."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from semparse_models.events.finding import Event, find_events
from semparse_models.events.participants import Participant
from semparse_models.structures import Document, Frame, Sentence
from semparse_models.structures.rolesets import Rolesets
from semparse_models.text.visible import visible
from semparse_models.text.words import unbroken

Row = dict[str, Any]

COLUMNS = (
    *("event", "sentence", "predicate", "target", "target_start", "target_end"),
    *("roleset", "frame", "confidence", "status", "factuality", "cue", "voice"),
    *("agent", "patient", "time", "place", "other", "agent_head", "patient_head"),
)


def _one_line(written: str) -> str:
    return " ".join(unbroken(visible(written)).split())


def _text(sentence: Sentence, pieces: Iterable[range]) -> str | None:
    """The words as a reader sees them, on one line, with an ellipsis for each gap."""
    spans = (sentence.characters(piece.start, piece.stop) for piece in pieces)
    return " … ".join(_one_line(sentence.text[start:end]) for start, end in spans) or None


def words_at(sentence: Sentence, tokens: tuple[int, ...]) -> str | None:
    return _text(sentence, (range(*run) for run in Frame(tokens).target_runs()))


def words_of(sentence: Sentence, participant: Participant | None) -> str | None:
    return _text(sentence, participant.pieces) if participant else None


def head_words(sentence: Sentence, participant: Participant | None) -> str | None:
    """Each head once. The "'s" of "let's" is spelled out."""
    if participant is None:
        return None
    heads = (str(_text(sentence, [head])) for head in participant.heads)
    return "; ".join(dict.fromkeys("us" if head in ("'s", "’s") else head for head in heads))


def _role_columns(role: str) -> tuple[str, str]:
    """For its words and its head. A role that is named like one of our columns gives way."""
    name = f"{role}_role" if role in COLUMNS else role
    return name, f"{name}_head"


@dataclass(frozen=True)
class EventTable:
    """Which events and columns are wanted. `None` stands for every frame, or every status."""

    rolesets: Rolesets = field(default_factory=Rolesets)
    frames: Collection[str] | None = None
    #: The frames' roles that get columns.
    roles: Sequence[str] = ()
    statuses: Collection[str] | None = None
    min_confidence: float = 0.0
    #: Whether the predicates that are no events get rows too.
    every_predicate: bool = False

    @property
    def columns(self) -> list[str]:
        return [*COLUMNS, *(column for role in self.roles for column in _role_columns(role))]

    def events(self, sentence: Sentence) -> list[Event]:
        found = find_events(
            sentence, self.rolesets, self.frames, self.min_confidence, self.every_predicate
        )
        return [event for event in found if self.statuses is None or event.status in self.statuses]

    def rows(self, document: Document) -> Iterator[Row]:
        """Each has all the `columns`, with `None` where it has no value."""
        found = (
            (sentence, event) for sentence in document.sentences for event in self.events(sentence)
        )
        for number, (sentence, event) in enumerate(found, start=1):
            yield self._row(number, sentence, event)

    def _row(self, number: int, sentence: Sentence, event: Event) -> Row:
        start, end = sentence.characters(event.target[0], event.target[-1] + 1)
        others = (f"{role}: {words_of(sentence, other)}" for role, other in event.others)
        row = {
            "event": number,
            "sentence": _one_line(sentence.text),
            "predicate": event.predicate,
            "target": words_at(sentence, event.target),
            "target_start": sentence.offset + start,
            "target_end": sentence.offset + end,
            "roleset": event.proposition and event.proposition.name,
            "frame": event.frame and event.frame.name,
            "confidence": event.confidence,
            "status": event.status,
            "factuality": event.proposition and event.proposition.factuality,
            "cue": words_at(sentence, event.cue),
            "voice": event.voice,
            "agent": words_of(sentence, event.agent),
            "patient": words_of(sentence, event.patient),
            "time": words_of(sentence, event.time),
            "place": words_of(sentence, event.place),
            "other": "; ".join(others) or None,
            "agent_head": head_words(sentence, event.agent),
            "patient_head": head_words(sentence, event.patient),
        }
        for role in self.roles:
            words_column, head_column = _role_columns(role)
            row[words_column] = words_of(sentence, event.roles.get(role))
            row[head_column] = head_words(sentence, event.roles.get(role))
        return row
