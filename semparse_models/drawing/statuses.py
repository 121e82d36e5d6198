"""How an event's status, modality and source are marked and explained."""

from markupsafe import Markup

from semparse_models.drawing import quoting
from semparse_models.drawing.markup import tag
from semparse_models.events.event import Event
from semparse_models.events.view import words_at
from semparse_models.structures import Sentence
from semparse_models.structures.statuses import ASSERTED, NEGATED, UNCERTAIN

MEANINGS = {
    ASSERTED: "the text presents it as a fact",
    NEGATED: "the text says that it is not so",
    UNCERTAIN: "it is only possible, planned, supposed or asked about",
}
MODALITY_MEANINGS = {
    "future": "it is still to come",
    "possible": "it may be so, or is likely or in doubt",
    "required": "it is ordered, needed, advised or allowed",
    "wanted": "it is planned, wanted, tried or offered",
    "conditional": "it is a condition, or depends on one",
    "question": "it is asked about",
    "alleged": "it is believed or rumoured, and not vouched for",
}
SOURCE_MEANING = "who is quoted or reported as saying so"
_SOURCE_LABEL = "said by"
_SIGNS = {NEGATED: "✕", UNCERTAIN: "?"}


def badge(
    status: str, cue: str | None = None, before_cue: str = ": ", modality: str | None = None
) -> Markup:
    """`cue` is the words that show the status. An asserted event has no badge.

    An uncertain event's badge names its `modality`, if that is known.
    """
    if status == ASSERTED:
        return Markup()
    sign = tag("span", "", _SIGNS[status], aria_hidden="true")
    quoted = [before_cue, tag("q", "", cue)] if cue else []
    name, meaning = status, MEANINGS[status]
    if status == UNCERTAIN and modality:
        name, meaning = modality, f"{status}: {MODALITY_MEANINGS[modality]}"
    return tag("span", f"badge {status}", sign, f" {name}", *quoted, title=meaning)


def badge_of(sentence: Sentence, event: Event) -> Markup:
    cue = words_at(sentence, quoting.in_whole_words(sentence, event.cue))
    return badge(event.status, cue, modality=event.modality)


def source(name: str) -> Markup:
    speaker = tag("bdi", "", name)
    return tag("span", "said-by", f"{_SOURCE_LABEL}: ", speaker, title=SOURCE_MEANING)


def meanings_of(event: Event) -> dict[str, str]:
    """The entries of an event's legend that explain its badge and its source."""
    meanings = {event.status: MEANINGS[event.status]}
    if event.status == UNCERTAIN and event.modality:
        meanings[event.modality] = MODALITY_MEANINGS[event.modality]
    if event.source:
        meanings[_SOURCE_LABEL] = SOURCE_MEANING
    return meanings
