"""The annotation of a task of the type `status`, as a sentence's JSON has it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from pydantic import RootModel

from semparse_models.errors import InputError
from semparse_models.formats import schema
from semparse_models.structures import Sentence
from semparse_models.structures.records import PROPBANK
from semparse_models.structures.statuses import MODALITIES, STATUS, STATUSES, UNCERTAIN, EventStatus


class EventStatusObject(schema.JsonObject):
    token: schema.Index
    event: schema.Confidence | None = None
    status: Literal[*STATUSES] | None = None  # type: ignore[valid-type]
    modality: Literal[*MODALITIES] | None = None  # type: ignore[valid-type]
    cue: list[schema.Index] = []  # noqa: RUF012
    confidence: schema.Confidence | None = None
    factuality: schema.Factuality | None = None


_Annotation = RootModel[list[EventStatusObject]]


def to_json(statuses: Iterable[EventStatus]) -> list[dict[str, Any]]:
    entries = (each._asdict() | {"cue": list(each.cue) or None} for each in statuses)
    return [{key: value for key, value in entry.items() if value is not None} for entry in entries]


def from_json(value: Any, sentence: Sentence) -> list[EventStatus]:
    statuses = []
    for entry in schema.validated(_Annotation, value).root:
        if (last := max([entry.token, *entry.cue])) >= len(sentence):
            raise InputError(f"it has token {last}, and the last token is {len(sentence) - 1}")
        if entry.modality and entry.status != UNCERTAIN:
            raise InputError(f"token {entry.token} has a modality, so its status must be uncertain")
        statuses.append(EventStatus(**dict(entry))._replace(cue=tuple(sorted(entry.cue))))
    return statuses


def statuses_by_token(sentence: Sentence) -> dict[int, EventStatus]:
    """It is empty if the sentence has none, or has a value of the user's own under that key."""
    value = sentence.annotation(STATUS)
    statuses = from_json(value, sentence) if isinstance(value, list) else ()
    return {each.token: each for each in statuses}


def copied_to_propositions(sentence: Sentence, by_token: Mapping[int, EventStatus]) -> Sentence:
    """A proposition's JSON repeats the status, modality and factuality of its predicate."""
    rated = []
    for each in sentence.propositions or ():
        own = by_token[each.target[0]]
        rated.append(
            replace(each, status=own.status, modality=own.modality, factuality=own.factuality)
        )
    return sentence.with_annotation(PROPBANK, tuple(rated)) if rated else sentence
