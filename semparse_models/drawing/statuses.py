"""How an event's status is marked and explained."""

from markupsafe import Markup

from semparse_models.drawing import quoting
from semparse_models.drawing.markup import tag
from semparse_models.events.finding import Event
from semparse_models.events.view import words_at
from semparse_models.structures import Sentence
from semparse_models.structures.statuses import ASSERTED, NEGATED, UNCERTAIN

MEANINGS = {
    ASSERTED: "the text presents it as a fact",
    NEGATED: "the text says that it is not so",
    UNCERTAIN: "it is only possible, planned, supposed or asked about",
}
_SIGNS = {NEGATED: "✕", UNCERTAIN: "?"}


def badge(status: str, cue: str | None = None, before_cue: str = ": ") -> Markup:
    """`cue` is the words that show the status. An asserted event has no badge."""
    if status == ASSERTED:
        return Markup()
    sign = tag("span", "", _SIGNS[status], aria_hidden="true")
    quoted = [before_cue, tag("q", "", cue)] if cue else []
    return tag("span", f"badge {status}", sign, f" {status}", *quoted, title=MEANINGS[status])


def badge_of(sentence: Sentence, event: Event) -> Markup:
    return badge(event.status, words_at(sentence, quoting.in_whole_words(sentence, event.cue)))
