"""An event as one row that reads like a short sentence: who, did what, to what, when and where."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup
from more_itertools import unique_everseen

from semparse_models.drawing import explanations, labels, participants, readings, statuses
from semparse_models.drawing.deferral import Deferral
from semparse_models.drawing.glossary import Glossary, opening_and_rest
from semparse_models.drawing.markup import tag
from semparse_models.events.event import Event
from semparse_models.events.view import EventView, Part
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.rolesets import numbered_role

#: The CSS class of each kind of participant.
WHO, WHAT, SETTING, OTHER = "c0", "c1", "c3", "c4"
_COLOURS = {"agent": WHO, "patient": WHAT, "time": SETTING, "place": SETTING, "other": OTHER}
_QUESTION_WORDS = {"agent": "who", "patient": "what", "time": "when", "place": "where"}
#: PropBank's descriptions often list several wordings, of which a label takes the first.
_AFTER_FIRST_WORDING = re.compile(r"(?<=\w)\s*[,;:(].*")


class _Chip(NamedTuple):
    """A part, with the label that the row gives it."""

    part: Part
    label: str
    meaning: str | None
    confidence: float | None


def _label(part: Part, view: EventView) -> str:
    if part.kind == "patient" and not view.agent:
        return "who or what"
    if part.kind in _QUESTION_WORDS:
        return _QUESTION_WORDS[part.kind]
    # A role with no description is named by its number, which would tell a reader nothing.
    return "other" if numbered_role(part.name) else _AFTER_FIRST_WORDING.sub("", part.name)


def _proposition_chips(view: EventView, proposition: Frame) -> Iterator[_Chip]:
    arguments = {
        start: (labels.of_propbank_role(role, description), confidence)
        for (role, start, _), confidence, description in proposition.described_arguments()
    }
    parts = filter(None, (view.agent, view.patient, *view.others, view.time, view.place))
    # A time or a place may come from the frame, and repeat a numbered argument.
    for part in unique_everseen(parts, lambda part: part.participant.pieces):
        yield _Chip(part, _label(part, view), *arguments.get(part.start, (None, None)))


def _frame_chips(view: EventView, frame: Frame, glossary: Glossary) -> Iterator[_Chip]:
    confidences = {role: confidence for (role, _, _), confidence in frame.rated_arguments()}
    for part in sorted(view.roles.values(), key=lambda part: part.start):
        meaning = glossary.of_role(frame.name, part.name)
        yield _Chip(part, part.name, meaning, confidences.get(part.name))


def _draw_chip(chip: _Chip) -> Markup:
    part = chip.part
    return tag(
        "mark",
        _COLOURS[part.kind],
        tag("bdi", "", part.words, part.antecedent and tag("i", "", part.antecedent)),
        " ",
        tag("span", "role", chip.label),
        title=chip.meaning and opening_and_rest(chip.meaning)[0],
        data_confidence=explanations.rounded(chip.confidence),
        **participants.for_filters(part),
    )


def _meaning(event: Event, chips: list[_Chip], glossary: Glossary) -> Markup:
    entries: dict[str, str | None] = {**statuses.meanings_of(event)}
    for analysis, source in ((event.frame, "frame"), (event.proposition, "PropBank sense")):
        if analysis and analysis.name:
            name = analysis.name + tag("small", "", f" {source}")
            definition = glossary.definitions.get(analysis.name, explanations.NO_DEFINITION)
            entries[name] = explanations.definition(definition)
    for _, label, meaning, _ in chips:
        if meaning != label:
            entries.setdefault(label, meaning and explanations.definition(meaning))
    return explanations.legend(entries)


def _frame_name(event: Event) -> Markup:
    if event.frame is None or event.frame.name is None:
        return Markup()
    return tag(
        "span",
        "kind",
        explanations.breakable(event.frame.name),
        data_frame=event.frame.name,
        data_confidence=explanations.rounded(event.frame.confidence),
    )


def draw(
    sentence: Sentence, event: Event, glossary: Glossary, deferral: Deferral, prefers_frame: bool
) -> Markup:
    """With `prefers_frame`, the parts are the frame's roles even if there is a proposition."""
    view = EventView(sentence, event)
    if event.frame and (prefers_frame or not event.proposition):
        chips = list(_frame_chips(view, event.frame, glossary))
    else:
        assert event.proposition is not None
        chips = list(_proposition_chips(view, event.proposition))
    confidence = explanations.percentage(event.confidence)
    parts = [readings.DrawnPart(chip.part, _draw_chip(chip)) for chip in chips]
    words = readings.reading(sentence, event, parts, glossary.rolesets)
    source = [statuses.source(event.source), " "] if event.source else []
    reading = tag("span", "marked", *words, *source, confidence)
    return tag(
        "details",
        "event",
        tag("summary", "", reading, " ", _frame_name(event)),
        deferral.defer("event", tag("div", "more", _meaning(event, chips, glossary))),
        data_status=event.status,
        data_confidence=explanations.rounded(event.confidence),
    )
