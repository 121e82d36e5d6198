"""Who and what the panel lists: those that take part in events, and those that are mentioned."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup
from more_itertools import map_reduce

from semparse_models.drawing import explanations
from semparse_models.drawing.markup import tag
from semparse_models.events.heads import is_clause
from semparse_models.events.participants import Participant
from semparse_models.events.referents import sure_name
from semparse_models.events.view import Part, words_at
from semparse_models.structures import Sentence
from semparse_models.structures.mentions import GROUP, OTHER, Mention, mentions_of

#: Joins the conjuncts of a name, and the values of an attribute, which rows.js splits again.
_SEPARATOR = "; "
#: The parts of speech of heads that name nobody and nothing, such as "hard" in "found it hard".
_NOT_NOMINAL = ("VB", "MD", "JJ", "RB", "RP", "IN", "TO", "WRB")


def _attributes(types: Mapping[str, str | None]) -> dict[str, str | None]:
    """`types` has each name, with its type if that is known."""
    joined_types = _SEPARATOR.join(each or "" for each in types.values())
    return {
        "data_participant": _SEPARATOR.join(types),
        "data_type": joined_types if any(types.values()) else None,
    }


def _is_someone_or_something(participant: Participant) -> bool:
    syntax, first = participant.syntax, participant.referents[0]
    if is_clause(participant.pieces[0], syntax):
        return False
    return bool(first.name) or not syntax.tags[first.head[-1]].startswith(_NOT_NOMINAL)


def for_filters(part: Part) -> dict[str, str | None]:
    """The attributes that name a part's conjuncts. A time, a clause or a quality has none."""
    participant = part.participant
    if part.kind == "time" or not (part.kind == "agent" or _is_someone_or_something(participant)):
        return {}
    types = {
        conjunct: own_type
        for head, name, own_type in participant.referents
        for conjunct in (name or participant.syntax.written(head)).split(_SEPARATOR)
    }
    return _attributes({name: types.get(name) for name in participant.head_names})


def _named_mentions(sentence: Sentence) -> Iterator[tuple[str, Mention]]:
    """A "they" for Kim and Lee mentions each. The members of "Kim and Lee" have their own."""
    for mention in mentions_of(sentence) or ():
        name = sure_name(mention.entity, mention.confidence)
        if name and mention.form not in (GROUP, OTHER):
            yield from ((conjunct, mention) for conjunct in name.split(_SEPARATOR))


def _surest(mentions: list[Mention]) -> float | None:
    confidences = [mention.confidence for mention in mentions if mention.confidence is not None]
    return max(confidences) if len(confidences) == len(mentions) else None


def draw_mentions(sentence: Sentence) -> Iterator[Markup]:
    """A hidden line for each entity. The filters show it if the chosen entity is in no event."""
    by_name = map_reduce(_named_mentions(sentence), lambda pair: pair[0], lambda pair: pair[1])
    for name, mentions in by_name.items():
        wordings = (words_at(sentence, tuple(range(each.start, each.end))) for each in mentions)
        quoted = Markup(", ").join(tag("q", "", words) for words in dict.fromkeys(wordings))
        yield tag(
            "p",
            "note mention",
            "Mentioned as ",
            quoted,
            hidden="",
            data_confidence=explanations.rounded(_surest(mentions)),
            **_attributes({name: mentions[0].entity.type}),
        )
