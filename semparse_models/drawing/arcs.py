"""Labelled arcs over a row of words, which wraps to any width as text does.

Each word is a column that draws its own slice of the arcs: those that pass over it, and those that
start or end on it. Every arc has an upright line of its own at each end, ordered so that the arcs
of one word never cross. A label stands beside its arrow, where no other line can run.

Lengths are in pixels. In a column, x is 0 at the middle of the word and y is 0 just above it.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import east_asian_width

from markupsafe import Markup

from semparse_models.drawing import explanations, labels
from semparse_models.drawing.markup import joined, tag
from semparse_models.structures import Arc
from semparse_models.structures.dependencies import DependencyTree

_LEVEL_HEIGHT = 18
_UPRIGHT_SPACING = 8
_CORNER = 4
#: A line runs this far to either side, and the edge of its column cuts it off.
_BEYOND_THE_EDGE = 999
#: Labels are in a monospaced font, so their widths are known without a browser.
_LABEL_CHARACTER_WIDTH = 7
_TYPICAL_LETTER_WIDTH = 8
_LONGEST_LABEL = 22
#: An arc over more words than this may wrap out of sight, so its label names where it starts.
_LONGEST_UNNAMED_ARC = 5


class Mark(NamedTuple):
    """A coloured line under a word, with a name under that."""

    colour: str
    name: str = ""


TOP = Mark("accent", "top")
#: Gives the meaning of a label, if that is known.
_Explain = Callable[[str], str | None]


class _Upright(NamedTuple):
    """Where an arc meets a word. `side` is -1 if its other end is to the left, or else 1."""

    arc: Arc
    side: int
    height: int
    x: int


def _span(arc: Arc) -> range:
    """The gaps between words that it passes over, each under the number of the word before it."""
    return range(min(arc.head, arc.dependent), max(arc.head, arc.dependent))


def _heights(arcs: Sequence[Arc]) -> dict[Arc, int]:
    """Each arc is on the lowest level that is free, and shorter arcs choose first."""
    levels_over_gap: dict[int, set[int]] = defaultdict(set)
    heights = {}
    for arc in sorted(arcs, key=lambda arc: len(_span(arc))):
        # An arc from a word to itself is drawn as if it went to the right.
        gaps = _span(arc) or [arc.head]
        taken = {level for gap in gaps for level in levels_over_gap[gap]}
        level = min(set(range(1, len(taken) + 2)) - taken)
        for gap in gaps:
            levels_over_gap[gap].add(level)
        heights[arc] = level * _LEVEL_HEIGHT
    return heights


def _uprights(token: int, heights: Mapping[Arc, int]) -> list[_Upright]:
    """From left to right, with the tallest in the middle. `heights` has the word's own arcs."""
    sides = {arc: -1 if min(arc.head, arc.dependent) < token else 1 for arc in heights}
    in_order = sorted(sides, key=lambda arc: (sides[arc], -sides[arc] * heights[arc]))
    first_x = -(len(in_order) - 1) * _UPRIGHT_SPACING // 2
    return [
        _Upright(arc, sides[arc], heights[arc], first_x + place * _UPRIGHT_SPACING)
        for place, arc in enumerate(in_order)
    ]


def _path(token: int, uprights: Sequence[_Upright], passing_heights: Sequence[int]) -> str:
    strokes = [f"M-{_BEYOND_THE_EDGE} -{height}H{_BEYOND_THE_EDGE}" for height in passing_heights]
    for arc, side, height, x in uprights:
        corner = f"q0 -{_CORNER} {side * _CORNER} -{_CORNER}"
        strokes.append(f"M{x} 0V-{height - _CORNER}{corner}H{side * _BEYOND_THE_EDGE}")
        if arc.dependent == token:
            strokes.append(f"M{x - 3} -6l3 5l3 -5")
    return "".join(strokes)


def _label_text(arc: Arc, words: Sequence[str]) -> str:
    is_long = len(_span(arc)) > _LONGEST_UNNAMED_ARC
    text = f"{arc.label} ({words[arc.head]})" if is_long else arc.label
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


@lru_cache(maxsize=1024)
def _label_width(text: str) -> int:
    columns = sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
    return columns * _LABEL_CHARACTER_WIDTH + 2


def _label(arc: Arc, words: Sequence[str], style: str, meaning: str | None) -> Markup:
    spoken = f"{arc.label} from {words[arc.head]} to {words[arc.dependent]}"
    title = f"{spoken}. It leads {meaning}." if meaning else spoken
    text = _label_text(arc, words)
    return tag("span", "arc", text, style=style, role="img", title=title)


@lru_cache(maxsize=4096)
def _picture(path: str, middle: int, top: int) -> Markup:
    view_box = f"{middle - 1} -{top} 2 {top}"
    return tag("svg", "", tag("path", "", d=path), viewBox=view_box, height=top)


@lru_cache(maxsize=4096)
def _word(word: str, mark: Mark | None, style: str | None) -> Markup:
    under = [tag("span", f"under {mark.colour}", mark.name, style=style)] if mark else []
    return joined([tag("span", "word", word, style=style), *under])


def _column(
    token: int,
    words: Sequence[str],
    heights: Mapping[Arc, int],
    passing: Sequence[int],
    mark: Mark | None,
    explain: _Explain,
) -> Markup:
    """`heights` has the word's own arcs, and `passing` the heights of those that pass over it."""
    uprights = _uprights(token, heights)
    top = max([0, *passing, *heights.values()]) + _LEVEL_HEIGHT

    # How far the column must reach to each side, to hold its word, its lines and its labels.
    word_width = len(words[token][:_LONGEST_LABEL]) * _TYPICAL_LETTER_WIDTH
    half_width = max(word_width, len(uprights) * _UPRIGHT_SPACING) // 2
    reach = {-1: half_width, 1: half_width}
    label_spans = {}
    for arc, side, _, x in uprights:
        if arc.dependent == token:
            width = _label_width(_label_text(arc, words))
            label_spans[arc] = (x if side == 1 else x - width, width)
            reach[side] = max(reach[side], side * x + width + 2)
    middle = (reach[1] - reach[-1]) // 2

    parts = [_picture(_path(token, uprights, passing), middle, top)]
    for arc, (left, width) in label_spans.items():
        place = f"top:{top - heights[arc]}px;margin-left:{left - middle}px;width:{width}px"
        parts.append(_label(arc, words, place, explain(arc.label)))
    # Padding moves the word off the middle of its column, to stand under its lines.
    padding = f"padding-{'right' if middle > 0 else 'left'}:{2 * abs(middle)}px" if middle else None
    parts.append(_word(words[token], mark, padding))
    return tag("div", "", *parts, style=f"--reach:{reach[-1] + reach[1]}px")


def _diagram(
    name: str,
    words: Sequence[str],
    arcs: Sequence[Arc],
    marks: Mapping[int, Mark],
    explain: _Explain,
) -> Markup:
    own_heights: dict[int, dict[Arc, int]] = defaultdict(dict)
    passing: dict[int, list[int]] = defaultdict(list)
    for arc, height in _heights(arcs).items():
        own_heights[arc.head][arc] = own_heights[arc.dependent][arc] = height
        for token in _span(arc)[1:]:
            passing[token].append(height)
    columns = (
        _column(token, words, own_heights[token], passing[token], marks.get(token), explain)
        for token in range(len(words))
    )
    return tag("div", "arcs", *columns, role="group", aria_label=name)


def draw(name: str, words: Sequence[str], arcs: Sequence[Arc], marks: Mapping[int, Mark]) -> Markup:
    """DM's arcs and their legend. `name` is for screen readers, and `marks` are by token."""
    diagram = _diagram(name, words, arcs, marks, labels.of_arc)
    meanings = {label: labels.of_arc(label) for label in sorted({arc.label for arc in arcs})}
    if TOP in marks.values():
        meanings[TOP.name] = "the word that the whole sentence turns on"
    return joined([diagram, explanations.legend(meanings, "brief")])


def draw_tree(words: Sequence[str], tree: DependencyTree) -> Markup:
    """A dependency tree, with each word's part of speech under it and the root in colour."""
    marks = {
        token: Mark(TOP.colour if token == tree.root else "c0", upos or "")
        for token, upos in enumerate(tree.upos)
        if upos or token == tree.root
    }
    return _diagram("The dependency tree", words, tree.arcs, marks, lambda _: None)
