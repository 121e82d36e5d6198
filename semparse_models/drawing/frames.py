"""A frame: its target and roles marked on the words, and, once it is chosen, what it means."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from semparse_models.drawing import diagrams
from semparse_models.drawing.markup import Markup, tag
from semparse_models.structures import Arc, Frame, Sentence

_COLOURS = 5
#: Of a longer run of unmarked words, only the ends are shown.
_LONGEST_GAP = 6


def _chance(confidence: float | None) -> str:
    return "" if confidence is None else f" {confidence:.0%}"


def _breakable(name: str) -> Iterator[str]:
    for number, piece in enumerate(name.split("_")):
        yield from (Markup("_<wbr>" * (number > 0)), piece)


def _colours(frame: Frame) -> dict[str, str]:
    roles = dict.fromkeys(argument.role for argument in frame.arguments)
    return {role: f"c{number % _COLOURS}" for number, role in enumerate(roles)}


def with_targets(sentence: Sentence, start: int, end: int, targets: set[int]) -> Iterator[str]:
    """The text of some tokens, in the user's own spacing."""
    reached = sentence.starts[start]
    for is_target, tokens in groupby(range(start, end), targets.__contains__):
        run = list(tokens)
        first, last = sentence.characters(run[0], run[-1] + 1)
        yield sentence.text[reached:first]
        yield (
            tag("b", "target", sentence.text[first:last])
            if is_target
            else sentence.text[first:last]
        )
        reached = last


def _gap(sentence: Sentence, start: int, end: int, targets: set[int]) -> Iterator[str]:
    marked = [own for own in range(start, end) if own in targets or own in (start, end - 1)]
    shown = {near for own in marked for near in range(own - 1, own + 2)}
    for is_shown, tokens in groupby(range(start, end), shown.__contains__):
        run = list(tokens)
        is_cut = not is_shown and len(run) + 4 > _LONGEST_GAP
        yield from ["…"] if is_cut else with_targets(sentence, run[0], run[-1] + 1, targets)
        yield " "


def _extent(sentence: Sentence, frame: Frame, others: list[int]) -> tuple[int, int]:
    tokens = [*frame.target, *others, *(t for _, s, e in frame.arguments for t in (s, e - 1))]
    return min(tokens), max(tokens) + 1


def _marked(sentence: Sentence, frame: Frame) -> Iterator[str]:
    (reached, last), targets, colours = (
        _extent(sentence, frame, []),
        set(frame.target),
        _colours(frame),
    )
    for (role, start, end), confidence in sorted(
        frame.rated_arguments(), key=lambda own: own[0].start
    ):
        yield from _gap(sentence, reached, start, targets)
        name = tag("span", "role", role, tag("small", "", _chance(confidence)))
        yield tag("mark", colours[role], *with_targets(sentence, start, end, targets), " ", name)
        yield " "
        reached = max(reached, end)
    yield from _gap(sentence, reached, last, targets)


def _latent_arcs(sentence: Sentence, frame: Frame) -> Iterator[Markup]:
    if not frame.latent_arcs:
        yield tag("p", "note", "No latent arc leaves this target.")
        return
    first, last = _extent(sentence, frame, [arc.dependent for arc in frame.latent_arcs])
    links = [Arc(head - first, to - first, label) for head, to, label in frame.latent_arcs]
    colours = _colours(frame)
    marks = [(colours[role], s - first, e - first, role) for role, s, e in frame.arguments]
    marks += [("top", own - first, own + 1 - first, "target") for own in frame.target]
    yield tag("p", "note", "Latent DM arcs, chosen together with this frame's roles:")
    yield diagrams.arcs(
        f"The latent arcs of {frame.name}", sentence.words[first:last], links, marks
    )


def draw(sentence: Sentence, frame: Frame, definitions: Mapping[str, str]) -> Markup:
    name = tag(
        "span", "name", *_breakable(frame.name or "?"), tag("small", "", _chance(frame.confidence))
    )
    summary = tag(
        "summary", "", name, " ", tag("span", "marked", *_marked(sentence, frame), dir="auto")
    )
    definition = definitions.get(frame.name or "", "No definition is at hand.")
    unit = [tag("i", "", frame.lexical_unit), " · "] if frame.lexical_unit else []
    arcs = () if frame.latent_arcs is None else _latent_arcs(sentence, frame)
    return tag(
        "details", "frame", summary, tag("div", "more", tag("p", "", *unit, definition), *arcs)
    )
