"""Extracts the likely edges from a chart of sums, for a grammar with no substates.

It works from the top down, and passes outside values only along the edges that it keeps. So it
visits little of the chart, and needs no dense outside pass.
"""

from typing import NamedTuple

import numpy as np

from semparse_models.grammar.cky import lanes
from semparse_models.grammar.cky.forest import COLUMNS, LEFT, LEVEL, PARENT, RIGHT, RULE, Forest
from semparse_models.grammar.cky.inside import Chart
from semparse_models.grammar.cky.lanes import at, inlined, kernel
from semparse_models.grammar.cky.tables import Expansions
from semparse_models.structures.parts import Flags, Floats, Indices

_NODES, _EDGES, _LEAVES = range(3)


class _Builder(NamedTuple):
    counts: Indices  # how many nodes, edges and leaves there are so far
    spans: Indices  # (nodes, 2): each node's first token and the one after its last
    outside: Floats  # (nodes,)
    edges: Indices
    leaves: Indices


class _Cells(NamedTuple):
    """One sentence's spans, each with its symbols side by side."""

    inside: Floats  # (spans, symbols)
    scales: Floats  # (spans,)
    nodes: Indices  # (spans, symbols): the nodes above the chains, or 0
    reached: Flags  # (spans,)
    bottoms: Indices  # (symbols,): the nodes below the current span's chains, or 0


def likely_forest(
    rules: Expansions,
    binary_rules: int,
    chart: Chart,
    lengths: Indices,
    threshold: float,
    room: int,
) -> tuple[Forest, Indices]:
    """The edges whose posterior is over the threshold, and each node's span among all the tokens.

    The threshold rises if more than `room` edges pass it. A chain's rule is numbered after the
    binary rules.
    """
    symbols, spans = len(rules.binary.blocks) - 1, chart.length * (chart.length + 1) // 2
    cells = _Cells(
        np.empty((spans, symbols), np.float32),
        np.empty(spans, np.float32),
        np.empty((spans, symbols), np.int32),
        np.empty(spans, np.bool_),
        np.zeros(symbols, np.int32),
    )
    nodes, roots = 2 * room + len(lengths) + 1, np.empty(len(lengths), np.int64)
    forest = _Builder(
        np.array([1, 0, 0]),
        np.empty((nodes, 2), np.int32),
        np.empty(nodes, np.float32),
        np.empty((room + 1, COLUMNS), np.int32),
        np.empty((lengths.sum() * symbols, 3), np.int64),
    )
    with lanes.flushing_to_zero():
        while not _grow(rules, binary_rules, chart, lengths, threshold, cells, forest, roots):
            threshold = max(10 * threshold, 1e-12)
    nodes, edges, leaves = forest.counts.tolist()
    levels = forest.edges[:edges, LEVEL].astype(int)
    order = np.argsort(forest.edges[:edges, RULE] - (levels << 32))  # By falling level, then rule.
    pruned = Forest(nodes, forest.edges.take(order, axis=0), forest.leaves[:leaves], roots)
    return pruned, forest.spans[:nodes]


@inlined
def _cell(start: int, end: int) -> int:
    return end * (end - 1) // 2 + start


@inlined
def _copy_sentence(phrases: int, chart: Chart, sentence: int, length: int, cells: _Cells) -> None:
    for width in range(1, length + 1):
        row = (chart.widths - width) * phrases
        for start in range(length - width + 1):
            cell, lane = _cell(start, start + width), start * chart.sentences + sentence
            cells.scales[cell], cells.reached[cell] = chart.scales[width, lane], False
            for symbol in range(cells.inside.shape[1] if width == 1 else phrases):
                cells.inside[cell, symbol] = at(
                    chart.top, (row + symbol) * chart.top.shape[1] + lane
                )


@inlined
def _new_node(forest: _Builder, start: int, end: int) -> int:
    node = forest.counts[_NODES]
    forest.spans[node, 0], forest.spans[node, 1], forest.outside[node] = start, end, 0
    forest.counts[_NODES] += 1
    return int(node)


@inlined
def _reach(
    cells: _Cells, forest: _Builder, first: int, start: int, end: int, symbol: int, outside: float
) -> int:
    """The node above a span's chain, after adding to its outside value."""
    cell = _cell(start, end)
    if not cells.reached[cell]:
        cells.reached[cell] = True
        for other in range(cells.nodes.shape[1]):
            cells.nodes[cell, other] = 0
    if not cells.nodes[cell, symbol]:
        cells.nodes[cell, symbol] = _new_node(forest, first + start, first + end)
    forest.outside[cells.nodes[cell, symbol]] += outside
    return int(cells.nodes[cell, symbol])


@inlined
def _is_full(forest: _Builder) -> bool:
    return bool(forest.counts[_EDGES] == len(forest.edges))


@inlined
def _add_edge(forest: _Builder, parent: int, left: int, right: int, rule: int) -> None:
    """A span's chains are a level above its binary rules."""
    place = forest.counts[_EDGES] * COLUMNS
    level = 2 * (forest.spans[parent, 1] - forest.spans[parent, 0]) + (left == 0)
    lanes.put(forest.edges, place + PARENT, parent)
    lanes.put(forest.edges, place + LEFT, left)
    lanes.put(forest.edges, place + RIGHT, right)
    lanes.put(forest.edges, place + RULE, rule)
    lanes.put(forest.edges, place + LEVEL, level)
    forest.counts[_EDGES] += 1


@inlined
def _expand_chains(
    rules: Expansions,
    binary_rules: int,
    chart: Chart,
    lane: int,
    threshold: float,
    cells: _Cells,
    forest: _Builder,
    parent: int,
    symbol: int,
) -> None:
    runs, start, end = rules.chains, forest.spans[parent, 0], forest.spans[parent, 1]
    row = (chart.widths - end + start) * rules.phrases
    for entry in range(runs.starts[runs.blocks[symbol]], runs.starts[runs.blocks[symbol + 1]]):
        child, outside = runs.sources[entry], forest.outside[parent] * runs.weights[entry]
        if (end - start > 1 and child >= rules.phrases) or _is_full(forest):
            break
        if outside * chart.bottom[row + child, lane] > threshold:
            cells.bottoms[child] = cells.bottoms[child] or _new_node(forest, start, end)
            forest.outside[cells.bottoms[child]] += outside
            _add_edge(forest, parent, 0, cells.bottoms[child], binary_rules + runs.origins[entry])


@inlined
def _expand_binary(
    rules: Expansions, first: int, threshold: float, cells: _Cells, forest: _Builder, symbol: int
) -> None:
    runs, parent, symbols = rules.binary, cells.bottoms[symbol], cells.inside.shape[1]
    start, end = forest.spans[parent, 0] - first, forest.spans[parent, 1] - first
    for split in range(start + 1, end):
        lefts, rights = _cell(start, split), _cell(split, end)
        exponent = cells.scales[lefts] + cells.scales[rights] - cells.scales[_cell(start, end)]
        outside = forest.outside[parent] * lanes.power_of_two(exponent)
        if not 4 * outside > threshold:  # Inside values are under 2, and weights at most 1.
            continue
        left_limit = symbols if split - start == 1 else rules.phrases
        right_limit = symbols if end - split == 1 else rules.phrases
        for run in range(runs.blocks[symbol], runs.blocks[symbol + 1]):
            left = at(runs.heads, run)
            if left >= left_limit:
                break
            with_left = outside * at(cells.inside, lefts * symbols + left)
            if not 2 * with_left * at(runs.largest, run) > threshold:
                continue
            for entry in range(at(runs.starts, run), at(runs.starts, run + 1)):
                right = at(runs.sources, entry)
                if right >= right_limit:
                    break
                weight, inside = at(runs.weights, entry), at(cells.inside, rights * symbols + right)
                if with_left * weight * inside > threshold and not _is_full(forest):
                    _add_edge(
                        forest,
                        parent,
                        _reach(cells, forest, first, start, split, left, outside * weight * inside),
                        _reach(cells, forest, first, split, end, right, with_left * weight),
                        runs.origins[entry],
                    )


@kernel
def _grow(
    rules: Expansions,
    binary_rules: int,
    chart: Chart,
    lengths: Indices,
    threshold: float,
    cells: _Cells,
    forest: _Builder,
    roots: Indices,
) -> bool:
    """Builds the forest from the top down. Returns whether there was room for all its edges."""
    forest.counts[_NODES], forest.counts[_EDGES], forest.counts[_LEAVES] = 1, 0, 0
    first, symbols = 0, len(cells.bottoms)
    for sentence, length in enumerate(lengths):
        _copy_sentence(rules.phrases, chart, sentence, length, cells)
        whole = cells.inside[_cell(0, length), 0]
        roots[sentence] = _reach(cells, forest, first, 0, length, 0, 1 / whole if whole else 0)
        for width in range(length, 0, -1):
            for start in range(length - width + 1):
                cell, lane = _cell(start, start + width), start * chart.sentences + sentence
                for symbol in range(symbols if cells.reached[cell] else 0):
                    node = cells.nodes[cell, symbol]
                    if node:
                        _expand_chains(
                            rules, binary_rules, chart, lane, threshold, cells, forest, node, symbol
                        )
                for symbol in range(symbols if cells.reached[cell] else 0):
                    if cells.bottoms[symbol] and width > 1:
                        _expand_binary(rules, first, threshold, cells, forest, symbol)
                    elif cells.bottoms[symbol]:
                        leaf = forest.leaves[forest.counts[_LEAVES]]
                        leaf[0], leaf[1], leaf[2] = cells.bottoms[symbol], first + start, symbol
                        forest.counts[_LEAVES] += 1
                    cells.bottoms[symbol] = 0
        first += length
    return not _is_full(forest)
