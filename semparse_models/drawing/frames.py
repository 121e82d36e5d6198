"""A frame or a proposition: its target and roles marked on the words, and what they mean."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from markupsafe import Markup

from semparse_models.drawing import explanations, labels, links, quoting, statuses
from semparse_models.drawing.deferral import Deferral
from semparse_models.drawing.glossary import Glossary, opening_and_rest
from semparse_models.drawing.markup import tag
from semparse_models.events import cue_words
from semparse_models.events.event import Event
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.statuses import ASSERTED
from semparse_models.text.words import normalize

_COLOURS = 5
#: A row quotes this many tokens before and after those that it must show.
_CONTEXT = 6
#: An ellipsis stands for no fewer tokens than this.
_SHORTEST_CUT = 4
_NEGATIONS = cue_words.NEGATIVE_ADVERBS | cue_words.NEGATIVE_DETERMINERS
_FACTUALITY_SCALE = "from −3 (it surely did not happen) to +3 (it surely did)"


def _colours(frame: Frame) -> dict[str, str]:
    """The CSS class of each role. A continuation such as `C-ARG1` has the colour of `ARG1`."""
    numbers: dict[str, int] = {}
    colours = {}
    for argument in frame.arguments:
        number = numbers.setdefault(argument.role.removeprefix("C-"), len(numbers))
        colours[argument.role] = f"c{number % _COLOURS}"
    return colours


@lru_cache(maxsize=1)
def _negations(words: tuple[str, ...]) -> list[int]:
    """Every row of a sentence asks for these tokens."""
    return [token for token, word in enumerate(words) if normalize(word).lower() in _NEGATIONS]


def _quoted_tokens(sentence: Sentence, frame: Frame, event: Event | None) -> range:
    """One unbroken stretch, which leaves out no word that could reverse what the row says."""
    tokens = [*frame.target, *(event.cue if event else ())]
    for argument in frame.arguments:
        tokens += [argument.start, argument.end - 1]
    tokens += [token for token in _negations(sentence.words) if token < frame.target[0]]
    start, end = min(tokens) - _CONTEXT, max(tokens) + 1 + _CONTEXT
    if start < _SHORTEST_CUT:
        start = 0
    if len(sentence) - end < _SHORTEST_CUT:
        end = len(sentence)
    return quoting.whole_words(sentence, start, end)


def _marked_words(
    sentence: Sentence, frame: Frame, quoted: range, meanings: Mapping[str, str | None]
) -> Iterator[str]:
    """A role's label follows its words, but waits for the end of a word such as "can't"."""
    colours, next_token = _colours(frame), quoted.start
    waiting_labels: list[Markup] = []

    def words_up_to(end: int) -> Iterator[str]:
        word_end = min(quoting.whole_words(sentence, next_token, next_token).stop, end)
        yield from quoting.with_targets(sentence, next_token, word_end, frame.target)
        if not quoting.continues_a_word(sentence, word_end):
            yield from waiting_labels
            waiting_labels.clear()
        if word_end < end:
            yield quoting.space_before(sentence, word_end)
            yield from quoting.with_targets(sentence, word_end, end, frame.target)

    arguments = sorted(frame.described_arguments(), key=lambda described: described[0].start)
    for (role, start, end), confidence, description in arguments:
        yield from words_up_to(start)
        yield quoting.space_before(sentence, start)
        described = [" ", tag("span", "description", description)] if description else []
        label = tag("span", "role", role, *described, explanations.percentage(confidence))
        words = quoting.with_targets(sentence, start, end, frame.target)
        meaning = meanings[role]
        attributes = {
            "title": meaning and opening_and_rest(meaning)[0],
            "data_confidence": explanations.rounded(confidence),
        }
        classes = colours[role]
        if quoting.continues_a_word(sentence, start):
            classes += " joins-left"
        if quoting.continues_a_word(sentence, end):
            yield tag("mark", f"{classes} joins-right", *words, **attributes)
            waiting_labels.append(tag("mark", colours[role], " ", label, **attributes))
        else:
            yield tag("mark", classes, *words, " ", label, **attributes)
        next_token = max(next_token, end)
    yield from words_up_to(quoted.stop)


def _factuality(factuality: float) -> Markup:
    number = f"{factuality:+z.1f}".replace("-", "−")
    return tag("span", "factuality", f"factuality {number}", title=_FACTUALITY_SCALE)


def _summary(
    sentence: Sentence, frame: Frame, event: Event | None, meanings: Mapping[str, str | None]
) -> Markup:
    name: list[str] = [
        explanations.breakable(frame.name or "?"),
        explanations.percentage(frame.confidence),
    ]
    if frame.factuality is not None:
        name += " ", _factuality(frame.factuality)
    if event and event.status != ASSERTED:
        name += " ", statuses.badge_of(sentence, event)
    quoted = _quoted_tokens(sentence, frame, event)
    words = [
        "…" if quoted.start > 0 else "",
        *_marked_words(sentence, frame, quoted, meanings),
        " …" if quoted.stop < len(sentence) else "",
    ]
    marked = tag("span", "marked", *words, dir="auto")
    return tag("summary", "", tag("span", "name", *name), " ", marked)


def _meaning(frame: Frame, glossary: Glossary, meanings: Mapping[str, str | None]) -> list[Markup]:
    lexical_unit = [tag("i", "", frame.lexical_unit), " · "] if frame.lexical_unit else []
    definition = glossary.definitions.get(frame.name or "", explanations.NO_DEFINITION)
    entries: dict[str, str | None] = {
        role: meaning and explanations.definition(meaning) for role, meaning in meanings.items()
    }
    if frame.factuality is not None:
        entries["factuality"] = _FACTUALITY_SCALE
    return [
        tag("div", "definition", *lexical_unit, explanations.definition(definition)),
        explanations.legend(entries),
    ]


def _for_filters(frame: Frame) -> dict[str, object]:
    return {"data_frame": frame.name, "data_confidence": explanations.rounded(frame.confidence)}


def draw_frame(
    sentence: Sentence, frame: Frame, event: Event | None, glossary: Glossary, deferral: Deferral
) -> Markup:
    """One row, which unfolds to the definitions. `event` is the frame's event, if it has one."""
    meanings = {role: glossary.of_role(frame.name, role) for role, _, _ in frame.arguments}
    unfolded = [*_meaning(frame, glossary, meanings), links.draw(sentence, frame, _colours(frame))]
    return tag(
        "details",
        "frame",
        _summary(sentence, frame, event, meanings),
        deferral.defer("frame", tag("div", "more", *unfolded)),
        **_for_filters(frame),
    )


def stand_in(frame: Frame) -> Markup:
    """What the filters need of a frame whose row is not built yet."""
    return tag("div", "frame", **_for_filters(frame))


def draw_proposition(
    sentence: Sentence,
    proposition: Frame,
    event: Event | None,
    glossary: Glossary,
    deferral: Deferral,
) -> Markup:
    """One row, which unfolds to the definitions, as a frame's row does."""
    meanings = {
        role: labels.of_propbank_role(role, description)
        for (role, _, _), _, description in proposition.described_arguments()
    }
    unfolded = tag("div", "more", *_meaning(proposition, glossary, meanings))
    return tag(
        "details",
        "proposition",
        _summary(sentence, proposition, event, meanings),
        deferral.defer("proposition", unfolded),
        data_confidence=explanations.rounded(proposition.confidence),
    )
