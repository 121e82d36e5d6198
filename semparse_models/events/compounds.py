"""A word of several tokens, such as "kick-start" or "fed up", tells of one event."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from semparse_models.events.event import Event
from semparse_models.events.participants import Participant
from semparse_models.events.syntax import Syntax

#: The tagger tells the hyphen of a compound from a dash that was typed as one.
_HYPHEN = "HYPH"


def _joins_words(token: int, syntax: Syntax) -> bool:
    """A hyphen with a space beside it joins none, whatever its tag."""
    if not (0 < token < len(syntax.tags) - 1 and syntax.tags[token] == _HYPHEN):
        return False
    start, end = syntax.sentence.characters(token, token + 1)
    return not any(map(str.isspace, syntax.sentence.text[start - 1 : end + 1]))


def _compound_around(token: int, syntax: Syntax) -> range:
    """The words that hyphens join to this one, with those hyphens."""
    start, end = token, token + 1
    while _joins_words(start - 1, syntax):
        start -= 2
    while _joins_words(end, syntax):
        end += 2
    return range(start, end)


def _predicate(event: Event, compound: range, syntax: Syntax) -> str:
    """Only the head loses its ending, and an adjective such as "left-handed" keeps it."""
    particles = [token for token in event.target[1:] if syntax.tags[token] != _HYPHEN]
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
        _compound_around(event.word, syntax): event
        for event in sorted(events, key=attrgetter("word"))
        if event.word not in particles or syntax.leaves[event.word].is_verb
    }
    return [_with_whole_word(event, compound, syntax) for compound, event in by_compound.items()]
