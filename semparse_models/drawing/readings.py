"""Chooses and orders the words of an event's row, so that it means what its sentence means.

A row leaves out most of its sentence. But "Kim was arrested" must not read "Kim arrested", and
"fired no workers" must not be negated a second time by its badge.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from semparse_models.drawing import quoting, statuses
from semparse_models.drawing.markup import tag
from semparse_models.events.clauses import clause_of
from semparse_models.events.cue_words import NEGATIVE_DETERMINERS
from semparse_models.events.event import Event
from semparse_models.events.syntax import Syntax
from semparse_models.events.view import Part, words_at
from semparse_models.structures import Sentence
from semparse_models.structures.rolesets import Rolesets
from semparse_models.structures.statuses import NEGATED

#: Follows a passive verb that has no auxiliary, as in "the man arrested on Monday".
_PASSIVE = tag("small", "voice", "(passive)", title="it is done to what stands before this verb")


class DrawnPart(NamedTuple):
    part: Part
    markup: Markup


def _subject(event: Event, parts: Sequence[DrawnPart]) -> DrawnPart | None:
    """The agent of an active verb, or else a part that precedes the verb: "the roof collapsed"."""
    participants = [drawn for drawn in parts if drawn.part.kind not in ("time", "place")]
    agents = [drawn for drawn in participants if drawn.part.kind == "agent"]
    before = [drawn for drawn in participants if drawn.part.start < event.target[0]]
    if event.voice == "passive":
        candidates = [drawn for drawn in before if drawn not in agents] or before
    else:
        candidates = agents or before
    return candidates[0] if candidates else None


def _passive_auxiliaries(sentence: Sentence, event: Event, rolesets: Rolesets) -> set[int]:
    """The tokens of "has been" in "has been sold". An active verb reads rightly without its own."""
    if event.voice != "passive" or sentence.tree is None:
        return set()
    syntax = Syntax(sentence, sentence.tree, rolesets)
    helpers = clause_of(syntax.leaves[event.word], syntax).helpers
    # "wasn't" is kept whole, but the "'s" of "Kim's been" does not bring "Kim" with it.
    return {
        token
        for helper in helpers
        for token in range(
            helper.start, quoting.whole_words(sentence, helper.start, helper.end).stop
        )
    }


def _cue_in_parts(sentence: Sentence, event: Event, parts: Sequence[DrawnPart]) -> set[int]:
    """The tokens of the cue that a part already shows, as "no workers" shows "no"."""
    if event.status == NEGATED and not event.cue:
        starts = (drawn.part.start for drawn in parts)
        return {start for start in starts if sentence.words[start].lower() in NEGATIVE_DETERMINERS}
    pieces = [piece for drawn in parts for piece in drawn.part.participant.pieces]
    return {token for token in event.cue if any(token in piece for piece in pieces)}


def _words(sentence: Sentence, tokens: set[int]) -> str:
    """Without the ellipses that a quotation has for its gaps."""
    return words_at(sentence, tuple(sorted(tokens))).replace(" … ", " ")


def _auxiliaries(sentence: Sentence, tokens: set[int]) -> Markup:
    return tag("bdi", "", _words(sentence, tokens)) if tokens else Markup()


def _around_badge(
    sentence: Sentence, event: Event, cue: set[int], auxiliaries: set[int]
) -> list[Markup]:
    """The badge stands among the auxiliaries where its cue does: "has [not] been", "[may] be"."""
    before = {token for token in auxiliaries - cue if token < min(cue, default=0)}
    cue_words = words_at(sentence, tuple(sorted(cue)))
    return [
        _auxiliaries(sentence, before),
        statuses.badge(event.status, cue_words, modality=event.modality),
        _auxiliaries(sentence, auxiliaries - cue - before),
    ]


def reading(
    sentence: Sentence, event: Event, parts: Sequence[DrawnPart], rolesets: Rolesets
) -> Iterator[str]:
    """The subject, the verb with its badge and auxiliaries, and then the other parts."""
    subject = _subject(event, parts)
    auxiliaries = _passive_auxiliaries(sentence, event, rolesets)
    shown_cue = set(quoting.in_whole_words(sentence, _cue_in_parts(sentence, event, parts)))
    other_cue = set(quoting.in_whole_words(sentence, event.cue)) - shown_cue
    if event.status == NEGATED and shown_cue:
        # The row reads as negative already, so the badge follows it, as a remark.
        before_verb = [_auxiliaries(sentence, auxiliaries | other_cue)]
        remark = statuses.badge(NEGATED, words_at(sentence, tuple(sorted(shown_cue))), " by ")
    else:
        before_verb = _around_badge(sentence, event, other_cue or shown_cue, auxiliaries)
        remark = Markup()
    others = [drawn for drawn in parts if drawn is not subject]
    if event.voice == "passive":  # The agent has no fixed place: "was given a prize by Lee".
        others.sort(key=lambda drawn: drawn.part.start)
    looks_active = event.voice == "passive" and subject is not None and not auxiliaries
    pieces = [
        subject and subject.markup,
        *before_verb,
        tag("b", "target", words_at(sentence, quoting.in_whole_words(sentence, event.target))),
        _PASSIVE if looks_active else None,
        *(drawn.markup for drawn in others),
        remark,
    ]
    for piece in pieces:
        if piece:
            yield from (piece, " ")
