"""Events as the rows of a table."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

from semparse_models.events.event import Event
from semparse_models.events.finding import find_events
from semparse_models.events.role_links import RoleLinks
from semparse_models.events.view import EventView
from semparse_models.formats import jsonl
from semparse_models.formats.tables import cells
from semparse_models.formats.tables.input_columns import InputColumns
from semparse_models.structures import Document, Sentence
from semparse_models.structures.rolesets import Rolesets
from semparse_models.text.visible import one_line

Row = dict[str, Any]

COLUMNS = (
    *("event", "sentence", "predicate", "target", "target_start", "target_end"),
    *("roleset", "frame", "confidence", "status", "modality", "factuality", "cue", "voice"),
    *("agent", "patient", "time", "place", "other", "agent_head", "patient_head"),
    *("agent_type", "patient_type", "agent_names", "patient_names", "source"),
)


def _role_columns(role: str) -> tuple[str, str]:
    """The columns of its words and its head. A name that clashes with ours gets `_role`."""
    name = f"{role}_role" if role in COLUMNS else role
    return name, f"{name}_head"


@dataclass(frozen=True)
class EventTable:
    """Which events and columns are wanted. `None` stands for every frame, status or modality."""

    rolesets: Rolesets = field(default_factory=Rolesets)
    frames: Collection[str] | None = None
    #: The frames' roles that get columns.
    roles: Sequence[str] = ()
    statuses: Collection[str] | None = None
    min_confidence: float = 0.0
    #: Whether the predicates that are no events get rows too.
    every_predicate: bool = False
    #: The chosen frames that no verb evokes, such as `Vehicle`. Their targets get rows, although
    #: they are things and not events.
    frames_of_things: Collection[str] = ()
    modalities: Collection[str] | None = None
    links: RoleLinks = field(default_factory=RoleLinks)

    @property
    def columns(self) -> list[str]:
        return [*COLUMNS, *(column for role in self.roles for column in _role_columns(role))]

    def events(self, sentence: Sentence) -> list[Event]:
        wanted = self.frames, self.min_confidence, self.every_predicate, self.frames_of_things
        found = find_events(sentence, self.rolesets, self.links, *wanted)
        return [
            event
            for event in found
            if self.statuses is None or event.status in self.statuses
            if self.modalities is None or event.modality in self.modalities
        ]

    def rows(self, document: Document) -> Iterator[Row]:
        """Each row has all the `columns`, with `None` where it has no value."""
        found = (
            (sentence, event) for sentence in document.sentences for event in self.events(sentence)
        )
        for number, (sentence, event) in enumerate(found, start=1):
            yield self._row(number, EventView(sentence, event))

    def _row(self, number: int, view: EventView) -> Row:
        sentence, event = view.sentence, view.event
        start, end = sentence.characters(event.target[0], event.target[-1] + 1)
        row = {
            "event": number,
            "sentence": one_line(sentence.text),
            "predicate": event.predicate,
            "target": view.target,
            "target_start": sentence.offset + start,
            "target_end": sentence.offset + end,
            "roleset": event.proposition and event.proposition.name,
            "frame": event.frame and event.frame.name,
            "confidence": event.confidence,
            "status": event.status,
            "modality": event.modality,
            "factuality": event.factuality,
            "cue": view.cue or None,
            "voice": event.voice,
            "agent": view.agent and view.agent.words,
            "patient": view.patient and view.patient.words,
            "time": view.time and view.time.words,
            "place": view.place and view.place.words,
            "other": "; ".join(f"{part.name}: {part.words}" for part in view.others) or None,
            "agent_head": view.agent and view.agent.head,
            "patient_head": view.patient and view.patient.head,
            "agent_type": event.agent and event.agent.type,
            "patient_type": event.patient and event.patient.type,
            "agent_names": event.agent and ("; ".join(event.agent.names) or None),
            "patient_names": event.patient and ("; ".join(event.patient.names) or None),
            "source": event.source,
        }
        for role in self.roles:
            words_column, head_column = _role_columns(role)
            part = view.roles.get(role) or (
                view.agent if role.lower() == event.agent_in_frame else None
            )
            row |= {words_column: part and part.words, head_column: part and part.head}
        return row

    def write(
        self, documents: Iterable[Document], stream: IO[str], to: str, columns: InputColumns
    ) -> None:
        """`to` is `jsonl` or one of `cells.FORMATS`. Each row starts with the input's `columns`."""
        header = [*columns.header(self.columns), *self.columns]
        rows = (
            [*columns.cells(document), *map(row.get, self.columns)]
            for document in documents
            for row in self.rows(document)
        )
        if to == "jsonl":
            stream.writelines(jsonl.dumps(dict(zip(header, row, strict=True))) for row in rows)
        else:
            cells.write(header, rows, stream, to)
