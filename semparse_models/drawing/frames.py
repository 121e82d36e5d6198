"""A frame or a proposition: its target and roles marked on the words, and what it means."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from semparse_models.drawing import diagrams
from semparse_models.drawing.markup import Markup, tag
from semparse_models.structures import Arc, Frame, Sentence

_COLOURS = 5
#: Between arguments, this many words are always shown at each end and on each side of a target.
_CONTEXT = 1
#: A run of other words is replaced by an ellipsis if it is longer than this.
_LONGEST_UNCUT_RUN = 2
_FACTUALITY_SCALE = "Factuality runs from −3 (it surely did not happen) to +3 (it surely did)."


def _percentage(confidence: float | None) -> Markup:
    return tag("small", "", "" if confidence is None else f" {confidence:.0%}")


def _breakable(name: str) -> Iterator[str]:
    """The name, with a chance to break the line after each underscore."""
    first_piece, *other_pieces = name.split("_")
    yield first_piece
    for piece in other_pieces:
        yield Markup("_<wbr>")
        yield piece


def _colours(frame: Frame) -> dict[str, str]:
    """The CSS class of each role. A continuation such as `C-ARG1` has the colour of `ARG1`."""
    numbers: dict[str, int] = {}
    colours = {}
    for argument in frame.arguments:
        number = numbers.setdefault(argument.role.removeprefix("C-"), len(numbers))
        colours[argument.role] = f"c{number % _COLOURS}"
    return colours


def with_targets(sentence: Sentence, start: int, end: int, targets: set[int]) -> Iterator[str]:
    """The text of some tokens, in the user's own spacing, with the `targets` among them in bold."""
    previous_end = sentence.starts[start]
    for is_target, tokens in groupby(range(start, end), lambda token: token in targets):
        run = list(tokens)
        run_start, run_end = sentence.characters(run[0], run[-1] + 1)
        text = sentence.text[run_start:run_end]
        yield sentence.text[previous_end:run_start]
        yield tag("b", "target", text) if is_target else text
        previous_end = run_end


def _between_arguments(
    sentence: Sentence, start: int, end: int, targets: set[int]
) -> Iterator[str]:
    """Words in no argument, with an ellipsis for those far from the target and the ends."""
    anchors = [
        token for token in range(start, end) if token in targets or token in (start, end - 1)
    ]
    shown = {anchor + step for anchor in anchors for step in range(-_CONTEXT, _CONTEXT + 1)}
    for is_shown, tokens in groupby(range(start, end), lambda token: token in shown):
        run = list(tokens)
        if is_shown or len(run) <= _LONGEST_UNCUT_RUN:
            yield from with_targets(sentence, run[0], run[-1] + 1, targets)
        else:
            yield "…"
        yield " "


def _extent(frame: Frame, other_tokens: Iterable[int] = ()) -> tuple[int, int]:
    """The start and end of the shortest span over the target, the arguments and `other_tokens`."""
    tokens = [*frame.target, *other_tokens]
    for argument in frame.arguments:
        tokens += [argument.start, argument.end - 1]
    return min(tokens), max(tokens) + 1


def _role_label(role: str, confidence: float | None, description: str | None) -> Markup:
    described = [" ", tag("span", "description", description)] if description else []
    return tag("span", "role", role, *described, _percentage(confidence))


def _marked_words(sentence: Sentence, frame: Frame) -> Iterator[str]:
    next_token, frame_end = _extent(frame)
    targets, colours = set(frame.target), _colours(frame)
    arguments = sorted(frame.described_arguments(), key=lambda described: described[0].start)
    for (role, start, end), confidence, description in arguments:
        yield from _between_arguments(sentence, next_token, start, targets)
        words = with_targets(sentence, start, end, targets)
        yield tag("mark", colours[role], *words, " ", _role_label(role, confidence, description))
        yield " "
        next_token = max(next_token, end)
    yield from _between_arguments(sentence, next_token, frame_end, targets)


def _latent_arcs(sentence: Sentence, frame: Frame) -> Iterator[Markup]:
    if not frame.latent_arcs:
        yield tag("p", "note", "No latent arc leaves this target.")
        return
    # The diagram has only the words of this extent, so its tokens count from `offset`.
    offset, extent_end = _extent(frame, [arc.dependent for arc in frame.latent_arcs])
    arcs = [
        Arc(head - offset, dependent - offset, label)
        for head, dependent, label in frame.latent_arcs
    ]
    colours = _colours(frame)
    marks = [
        (colours[role], start - offset, end - offset, role) for role, start, end in frame.arguments
    ]
    marks += [("top", token - offset, token + 1 - offset, "target") for token in frame.target]
    yield tag("p", "note", "Latent DM arcs, chosen together with this frame's roles:")
    words = sentence.words[offset:extent_end]
    yield diagrams.arcs(f"The latent arcs of {frame.name}", words, arcs, marks)


def _factuality(factuality: float) -> Markup:
    number = f"{factuality:+z.1f}".replace("-", "−")
    classes = "factuality negative" if number.startswith("−") else "factuality"
    return tag("span", classes, f"factuality {number}", title=_FACTUALITY_SCALE)


def draw(
    sentence: Sentence, frame: Frame, definitions: Mapping[str, str], css_class: str = "frame"
) -> Markup:
    """One line, which unfolds to the definition. `css_class` is `frame` or `proposition`."""
    name = [*_breakable(frame.name or "?"), _percentage(frame.confidence)]
    lexical_unit = [tag("i", "", frame.lexical_unit), " · "] if frame.lexical_unit else []
    definition = definitions.get(frame.name or "", "No definition is at hand.")
    unfolded = [tag("p", "", *lexical_unit, definition)]
    if frame.factuality is not None:
        name += [" ", _factuality(frame.factuality)]
        unfolded.append(tag("p", "note", _FACTUALITY_SCALE))
    if frame.latent_arcs is not None:
        unfolded += _latent_arcs(sentence, frame)
    words = tag("span", "marked", *_marked_words(sentence, frame), dir="auto")
    summary = tag("summary", "", tag("span", "name", *name), " ", words)
    return tag("details", css_class, summary, tag("div", "more", *unfolded))
