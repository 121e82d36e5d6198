"""The arcs that link a frame's target to its arguments."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from markupsafe import Markup

from semparse_models.drawing import arcs
from semparse_models.drawing.markup import joined, tag
from semparse_models.structures import Arc, Frame, Sentence

#: A longer run of words that no arc touches is drawn as an ellipsis.
_LONGEST_UNCUT_RUN = 2
_CAPTION = tag(
    "p", "note", "How the target, the word that calls up this frame, links to its roles:"
)


def _shortest_path(graph_arcs: Sequence[Arc], target: Sequence[int], goal: range) -> list[Arc]:
    """Arcs are followed either way, since in DM a preposition points at the verb it modifies."""
    paths: dict[int, list[Arc]] = {token: [] for token in target}
    waiting = deque(target)
    while waiting:
        token = waiting.popleft()
        if token in goal:
            return paths[token]
        for arc in graph_arcs:
            other_end = arc.dependent if arc.head == token else arc.head
            if token in (arc.head, arc.dependent) and other_end not in paths:
                paths[other_end] = [*paths[token], arc]
                waiting.append(other_end)
    return []


def _links(sentence: Sentence, frame: Frame) -> list[Arc]:
    """The latent arcs, and for an argument that none reaches, its path in the sentence's graph."""
    latent_arcs = frame.latent_arcs or ()
    links = list(latent_arcs)
    for _, start, end in frame.arguments:
        if sentence.graph and not any(start <= arc.dependent < end for arc in latent_arcs):
            links += _shortest_path(sentence.graph.arcs, frame.target, range(start, end))
    return list(dict.fromkeys(links))


def _columns(needed: set[int]) -> Iterator[int | None]:
    """The tokens to draw, with `None` for each ellipsis."""
    extent = range(min(needed), max(needed) + 1)
    for is_needed, tokens in groupby(extent, lambda token: token in needed):
        run = list(tokens)
        yield from run if is_needed or len(run) <= _LONGEST_UNCUT_RUN else [None]


def draw(sentence: Sentence, frame: Frame, colours: Mapping[str, str]) -> Markup:
    """Empty if there is no link to show. `colours` has the CSS class of each role."""
    if not (links := _links(sentence, frame)):
        return Markup()
    ends = {token for arc in links for token in (arc.head, arc.dependent)}
    columns = list(_columns(ends | set(frame.target)))
    column_of = {token: column for column, token in enumerate(columns) if token is not None}
    marks: dict[int, arcs.Mark] = {}
    for role, start, end in frame.arguments:
        shown = [column_of[token] for token in range(start, end) if token in column_of]
        marks |= {
            column: arcs.Mark(colours[role], role if column == shown[0] else "") for column in shown
        }
    marks |= {column_of[token]: arcs.Mark("accent", "target") for token in frame.target}
    diagram = arcs.draw(
        f"The links of {frame.name}",
        ["…" if token is None else sentence.words[token] for token in columns],
        [Arc(column_of[head], column_of[dependent], label) for head, dependent, label in links],
        marks,
    )
    return joined([_CAPTION, diagram])
