"""A word of several tokens, such as "kick-start" or "fed up", tells of one event."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from semparse_models.events.event import Event
from semparse_models.events.participants import Participant
from semparse_models.events.syntax import Syntax


def _predicate(event: Event, compound: range, syntax: Syntax) -> str:
    """Only the head loses its ending, and an adjective such as "left-handed" keeps it."""
    particles = [token for token in event.target[1:] if syntax.words[token] != "-"]
    if any(particle in compound for particle in particles):  # As in "turn-off".
        return " ".join(map(syntax.lemma, [event.word, *particles]))
    is_adjective = syntax.leaves[event.word].is_under("ADJP")
    spelled = "".join(
        syntax.lemma(token) if token == event.word and not is_adjective else syntax.words[token]
        for token in compound
    )
    return " ".join([spelled, *map(syntax.lemma, particles)])


def _without(tokens: range, participant: Participant | None) -> Participant | None:
    """The model may take "-date the deal" for the object of "back"."""
    if participant is None:
        return None
    cut = (
        range(tokens.stop, piece.stop) if piece.start in tokens else piece
        for piece in participant.pieces
    )
    return replace(participant, pieces=pieces) if (pieces := tuple(filter(None, cut))) else None


def _with_whole_word(event: Event, compound: range, syntax: Syntax) -> Event:
    if len(compound) == 1:
        return event
    return replace(
        event,
        target=tuple(sorted({*event.target, *compound})),
        predicate=_predicate(event, compound, syntax),
        patient=_without(range(event.word, compound.stop), event.patient),
    )


def one_event_for_each_word(events: Sequence[Event], syntax: Syntax) -> list[Event]:
    """The last of a compound's events stands for it. A particle has none of its own."""
    particles = {token for event in events for token in event.target[1:]}
    by_compound = {
        syntax.compound_around(event.word): event
        for event in sorted(events, key=attrgetter("word"))
        if event.word not in particles or syntax.leaves[event.word].is_verb
    }
    return [_with_whole_word(event, compound, syntax) for compound, event in by_compound.items()]
