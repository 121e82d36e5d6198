"""Draws arcs and brackets over a row of words.

Each diagram is a CSS grid with two columns for each word. That way the browser measures the text,
and an arc can run from the grid line in the middle of one word to that of another.
"""

from collections.abc import Iterable, Sequence

from semparse_models.drawing.markup import Markup, tag
from semparse_models.structures import Arc, Sentence, Tree


def _area(rows: tuple[int, int], start: int, end: int) -> str:
    return f"grid-area:{rows[0]}/{start + 1}/{rows[1]}/{end + 1}"


def _cell(classes: str, row: int, start: int, end: int, *children: str) -> Markup:
    """A cell that spans the words from `start` to `end`. Rows count from 1."""
    return tag("div", classes, *children, style=_area((row, row + 1), 2 * start, 2 * end))


def _grid(label: str, length: int, cells: Iterable[Markup]) -> Markup:
    grid = tag("div", "grid", *cells, style=f"grid-template-columns:repeat({2 * length},auto)")
    return tag("div", "scroll", grid, tabindex=0, role="group", aria_label=label)


def _levels(spans: Sequence[tuple[int, int]]) -> list[int]:
    """Each span's level, counted from 1. A span lies above every shorter one that it overlaps."""
    levels, heights = [0] * len(spans), [0] * max((end for _, end in spans), default=0)
    for index in sorted(range(len(spans)), key=lambda span: spans[span][1] - spans[span][0]):
        start, end = spans[index]
        levels[index] = max(heights[start:end], default=0) + 1
        heights[start:end] = [levels[index]] * (end - start)
    return levels


def arcs(
    label: str,
    words: Sequence[str],
    links: Sequence[Arc],
    below: Iterable[tuple[str, int, int, str]] = (),
) -> Markup:
    """`below` has the classes, start, end and name of each mark to put under the words."""
    spans = [(min(head, dependent), max(head, dependent)) for head, dependent, _ in links]
    levels = _levels(spans)
    floor = max(levels, default=0) + 1
    cells = [_cell("word", floor, place, place + 1, word) for place, word in enumerate(words)]
    for (head, dependent, name), (start, end), level in zip(links, spans, levels, strict=True):
        area = _area((floor - level, floor), 2 * start + 1, 2 * end + 1)
        spoken = f"{name} from {words[head]} to {words[dependent]}"
        side = "arc right" if dependent > head else "arc left"
        cells.append(
            tag("div", side, tag("span", "", name), style=area, role="img", aria_label=spoken)
        )
    marks = list(below)
    mark_levels = _levels([(start, end) for _, start, end, _ in marks])
    for (classes, start, end, name), level in zip(marks, mark_levels, strict=True):
        cells.append(_cell(f"under {classes}", floor + level, start, end, name))
    return _grid(label, len(words), cells)


def graph(sentence: Sentence) -> Markup:
    assert sentence.graph is not None
    tops = (("top", top, top + 1, "top") for top in sentence.graph.tops)
    return arcs("The DM graph", sentence.words, sentence.graph.arcs, tops)


def brackets(tree: Tree, words: Sequence[str]) -> Markup:
    chains = tree.chains()
    levels = _levels(list(chains))
    floor = max(levels, default=0) + 1
    cells = [
        _cell("phrase", floor - level, *span, tag("span", "", " › ".join(chain.split())))
        for (span, chain), level in zip(chains.items(), levels, strict=True)
    ]
    for place, (name, word) in enumerate(zip(tree.tags, words, strict=True)):
        cells.append(_cell("word", floor, place, place + 1, tag("small", "", name), word))
    return _grid("The phrase-structure tree", len(words), cells)
