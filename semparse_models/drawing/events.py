"""An event as one row that reads like a short sentence: who, did what, to what, when and where."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from semparse_models.drawing import explanations, labels, quoting, statuses
from semparse_models.drawing.deferral import deferred
from semparse_models.drawing.glossary import Glossary, opening_and_rest
from semparse_models.drawing.markup import tag
from semparse_models.events.finding import Event
from semparse_models.events.participants import Participant
from semparse_models.events.rows import head_words, words_at, words_of
from semparse_models.structures import Sentence
from semparse_models.structures.rolesets import numbered_role

#: The CSS class of each kind of participant.
WHO, WHAT, SETTING, OTHER = "c0", "c1", "c3", "c4"
#: PropBank's descriptions often list several wordings, of which a label takes the first.
_AFTER_FIRST_WORDING = re.compile(r"(?<=\w)\s*[,;:(].*")


class _Part(NamedTuple):
    """A participant, with what the row calls it."""

    participant: Participant
    label: str
    colour: str
    meaning: str | None
    confidence: float | None


def _short_label(description: str) -> str:
    """A role that has no description comes as its number, which would tell a reader nothing."""
    return "other" if numbered_role(description) else _AFTER_FIRST_WORDING.sub("", description)


def _parts_by_proposition(event: Event) -> Iterator[_Part]:
    assert event.proposition is not None
    arguments = {
        start: (labels.of_propbank_role(role, description), confidence)
        for (role, start, _), confidence, description in event.proposition.described_arguments()
    }
    named = [
        (event.agent, "who", WHO),
        (event.patient, "what" if event.agent else "who or what", WHAT),
        *((other, _short_label(description), OTHER) for description, other in event.others),
        (event.time, "when", SETTING),
        (event.place, "where", SETTING),
    ]
    shown = []
    for participant, label, colour in named:
        # A time or a place may come from the frame, and repeat a numbered argument.
        if participant and participant.pieces not in shown:
            shown.append(participant.pieces)
            meaning, confidence = arguments.get(participant.pieces[0].start, (None, None))
            yield _Part(participant, label, colour, meaning, confidence)


def _is_agent(participant: Participant, event: Event) -> bool:
    """A frame's role may have other edges than the agent, but it overlaps it and has its head."""
    if event.agent is None or participant.heads != event.agent.heads:
        return False
    return any(token in event.agent.pieces[0] for token in participant.pieces[0])


def _parts_by_frame(event: Event, glossary: Glossary) -> Iterator[_Part]:
    assert event.frame is not None
    confidences = {role: confidence for (role, _, _), confidence in event.frame.rated_arguments()}
    for role, participant in sorted(event.roles.items(), key=lambda pair: pair[1].pieces[0].start):
        is_setting = participant in (event.time, event.place)
        colour = WHO if _is_agent(participant, event) else SETTING if is_setting else OTHER
        meaning = glossary.of_role(event.frame.name, role)
        yield _Part(participant, role, colour, meaning, confidences.get(role))


def _chip(sentence: Sentence, part: _Part) -> Markup:
    participant = part.participant
    head = head_words(sentence, participant) or ""
    words = [words_of(sentence, participant) or ""]
    if participant.is_named_elsewhere:
        words.append(tag("i", "", f" ({head})"))
    return tag(
        "mark",
        part.colour,
        tag("bdi", "", *words),
        " ",
        tag("span", "role", part.label),
        title=part.meaning and opening_and_rest(part.meaning)[0],
        data_actor=head if part.colour == WHO else None,
        data_confidence=explanations.rounded(part.confidence),
    )


def _reading(sentence: Sentence, event: Event, parts: list[_Part]) -> Iterator[str]:
    """The actor leads. With none, a part that precedes the verb does: "the roof collapsed"."""
    participants = [part for part in parts if part.colour != SETTING]
    leading = [part for part in participants if part.colour == WHO] or [
        part for part in participants if part.participant.pieces[0].start < event.target[0]
    ][:1]
    verb = words_at(sentence, quoting.in_whole_words(sentence, event.target)) or ""
    pieces = [
        *(_chip(sentence, part) for part in leading),
        statuses.badge_of(sentence, event),
        tag("b", "target", verb),
        *(_chip(sentence, part) for part in parts if part not in leading),
    ]
    for piece in filter(None, pieces):
        yield from (piece, " ")


def _meaning(event: Event, parts: list[_Part], glossary: Glossary) -> Markup:
    entries: dict[str, str | None] = {event.status: statuses.MEANINGS[event.status]}
    for analysis, source in ((event.frame, "frame"), (event.proposition, "PropBank sense")):
        if analysis and analysis.name:
            name = analysis.name + tag("small", "", f" {source}")
            definition = glossary.definitions.get(analysis.name, explanations.NO_DEFINITION)
            entries[name] = explanations.definition(definition)
    for part in parts:
        if part.meaning != part.label:
            entries.setdefault(part.label, part.meaning and explanations.definition(part.meaning))
    return explanations.legend(entries)


def _kind(event: Event) -> Markup:
    if event.frame is None or event.frame.name is None:
        return Markup()
    return tag(
        "span",
        "kind",
        explanations.breakable(event.frame.name),
        data_frame=event.frame.name,
        data_confidence=explanations.rounded(event.frame.confidence),
    )


def draw(sentence: Sentence, event: Event, glossary: Glossary, prefers_frame: bool) -> Markup:
    """With `prefers_frame`, the parts are the frame's roles even if there is a proposition."""
    if event.frame and (prefers_frame or not event.proposition):
        parts = list(_parts_by_frame(event, glossary))
    else:
        parts = list(_parts_by_proposition(event))
    confidence = explanations.percentage(event.confidence)
    reading = tag("span", "marked", *_reading(sentence, event, parts), confidence)
    return tag(
        "details",
        f"event {event.status}",
        tag("summary", "", reading, " ", _kind(event)),
        deferred(tag("div", "more", _meaning(event, parts, glossary))),
        data_status=event.status,
        data_confidence=explanations.rounded(event.confidence),
    )
