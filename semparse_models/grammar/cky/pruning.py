"""Extracts the likely edges from a chart of sums, for a grammar with no substates.

It works from the top down, and passes outside values only along the edges that it keeps. So it
visits little of the chart, and needs no dense outside pass.
"""

from typing import NamedTuple

import numpy as np

from semparse_models import lanes
from semparse_models.grammar.cky.bands import BAND, BandedRules, Bands
from semparse_models.grammar.cky.forest import COLUMNS, LEFT, PARENT, RIGHT, RULE, Forest
from semparse_models.grammar.cky.inside import Chart
from semparse_models.lanes import add_to, at, inlined, kernel, lowest_bit, put
from semparse_models.structures.parts import Floats, Indices

_NODES, _EDGES, _LEAVES = range(3)
#: The place in `_Cells` of the symbols below the chains of the span that is being expanded.
_BELOW = 0

_load, _store, _ = lanes.accessors(BAND)


class _Builder(NamedTuple):
    counts: Indices  # how many nodes, edges and leaves there are so far
    spans: Indices  # (nodes, 2): for a node above a chain, its first token and the next after it
    edges: Indices
    leaves: Indices


class _Hits(NamedTuple):
    """A list of the bands in which some symbols passed a test, under one parent.

    Whether a band passes is hard to predict, so listing it is much faster than branching on it.
    """

    bits: Indices  # the symbols that passed
    bands: Indices
    splits: Indices
    lefts: Indices  # the place of the left child, or of the first symbol in a band of left children
    outside: Floats  # the parent's outside value, at the scale of its children

    @classmethod
    def with_room(cls, count: int) -> "_Hits":
        bits, bands, splits, lefts = np.empty((4, count + 1), np.int64)
        return cls(bits, bands, splits, lefts, np.empty(count + 1, np.float32))


class _Cells(NamedTuple):
    """One sentence's spans, each with its symbols side by side, padded to whole bands.

    First come the symbols `_BELOW` the current span's chains, and then the symbols above each
    span's chains. A *place* is an index into these arrays.
    """

    inside: Floats
    outside: Floats
    nodes: Indices  # 0 where no edge leads to the symbol
    scales: Floats  # (length + 1, length + 1): by a span's start and end
    left_hits: _Hits
    right_hits: _Hits


def raised(threshold: float) -> float:
    """The next threshold to try, after one that kept too many edges."""
    return max(10 * threshold, 1e-12)


def likely_forest(
    rules: BandedRules, chart: Chart, lengths: Indices, threshold: float, room: int
) -> tuple[Forest, Indices]:
    """The edges whose posterior is over the threshold, and the spans of its nodes.

    Only the nodes above chains have spans, which count tokens through all the sentences. The
    threshold rises if more than `room` edges pass it.
    """
    for_phrases, for_words = (-(-count // BAND) * BAND for count in (rules.phrases, rules.symbols))
    shape = (chart.length * (chart.length - 1) // 2 * for_phrases + (chart.length + 1) * for_words,)
    cells = _Cells(
        lanes.aligned(shape, np.float32),
        lanes.aligned(shape, np.float32),
        lanes.aligned(shape, np.int32),
        np.empty((chart.length + 1, chart.length + 1), np.float32),
        _Hits.with_room(chart.length * for_words // BAND),
        _Hits.with_room(chart.length * rules.most_bands),
    )
    roots = np.empty(len(lengths), np.int64)
    forest = _Builder(
        np.zeros(3, np.int64),
        np.empty((2 * room + len(lengths) + 1, 2), np.int32),
        np.empty((room + 1, COLUMNS), np.int32),
        np.empty((lengths.sum() * rules.symbols, 3), np.int64),
    )
    with lanes.flushing_to_zero():
        while not _grow(rules, chart, lengths, np.float32(threshold), cells, forest, roots):
            threshold = raised(threshold)
    nodes, edges, leaves = forest.counts.tolist()
    return Forest(nodes, forest.edges[:edges], forest.leaves[:leaves], roots), forest.spans[:nodes]


@inlined
def _place(rules: BandedRules, start: int, end: int) -> int:
    """The place of a span's first symbol. Spans are ordered by end, and then by start."""
    for_phrases, for_words = (rules.phrases + BAND - 1) & -BAND, (rules.symbols + BAND - 1) & -BAND
    return (((end - 1) * (end - 2) >> 1) + start) * for_phrases + end * for_words


@inlined
def _scale(cells: _Cells, start: int, end: int) -> float:
    return at(cells.scales, start * len(cells.scales) + end)


@inlined
def _symbols_over(rules: BandedRules, width: int) -> int:
    return rules.symbols if width == 1 else rules.phrases


@inlined
def _copy_span(
    rules: BandedRules,
    chart: Chart,
    source: Floats,
    width: int,
    lane: int,
    cells: _Cells,
    place: int,
) -> None:
    """Starts a span at `place`, with inside values from `source`: the chart's top or bottom."""
    count = _symbols_over(rules, width)
    for first in range(0, count, BAND):
        _store(cells.inside, place + first, 0)
        _store(cells.outside, place + first, 0)
        _store(cells.nodes, place + first, 0)
    first_row = (chart.widths - width) * rules.phrases
    for symbol in range(count):
        put(cells.inside, place + symbol, at(source, (first_row + symbol) * source.shape[1] + lane))


@inlined
def _passing(bands: Bands, band: int, cells: _Cells, span: int, factor: float, bound: float) -> int:
    """The band's symbols for which weight × inside value × factor is over the bound, as bits."""
    inside = _load(cells.inside, span + at(bands.symbols, band))
    products = lanes.multiply(_load(bands.weights, band * BAND), inside)
    return int(lanes.bits_above(lanes.multiply(products, factor), bound))


@inlined
def _reach(cells: _Cells, forest: _Builder, place: int, outside: float) -> int:
    """The node at a place, after adding to its outside value. It has no branch to mispredict."""
    count, old = at(forest.counts, _NODES), at(cells.nodes, place)
    node = old + count * (old == 0)
    put(cells.nodes, place, node)
    put(forest.counts, _NODES, count + (old == 0))
    add_to(cells.outside, place, outside)
    return int(node)


@inlined
def _reached(cells: _Cells, place: int) -> int:
    """The symbols that an edge leads to, in the band that starts at `place`, as bits."""
    return int(lanes.bits_above(_load(cells.nodes, place), 0))


@inlined
def _add_edge(forest: _Builder, parent: int, left: int, right: int, rule: int) -> None:
    """Once the forest is full, edges are only counted."""
    count = at(forest.counts, _EDGES)
    place = min(count, len(forest.edges) - 1) * COLUMNS
    put(forest.edges, place + PARENT, parent)
    put(forest.edges, place + LEFT, left)
    put(forest.edges, place + RIGHT, right)
    put(forest.edges, place + RULE, rule)
    put(forest.counts, _EDGES, count + 1)


@inlined
def _is_full(forest: _Builder) -> bool:
    return bool(at(forest.counts, _EDGES) >= len(forest.edges))


@inlined
def _expand_chains(
    rules: BandedRules,
    threshold: float,
    cells: _Cells,
    forest: _Builder,
    symbol: int,
    start: int,
    end: int,
) -> None:
    """Adds the likely chains under a symbol that is at the top of its span."""
    chains, place = rules.chains, _place(rules, start, end) + symbol
    parent, outside = at(cells.nodes, place), at(cells.outside, place)
    for band in range(at(chains.starts, symbol), at(chains.starts, symbol + 1)):
        if at(chains.symbols, band) >= _symbols_over(rules, end - start):
            break
        bits = _passing(chains, band, cells, _BELOW, outside, threshold)
        while bits:
            bit, bits = lowest_bit(bits), bits & (bits - 1)
            entry, bottom = band * BAND + bit, at(chains.symbols, band) + bit
            child = _reach(cells, forest, bottom, outside * at(chains.weights, entry))
            _add_edge(forest, parent, 0, child, at(chains.targets, entry))


@inlined
def _list(
    hits: _Hits, count: int, bits: int, band: int, split: int, left: int, outside: float
) -> int:
    """Lists a band if it has any bit set, and returns the list's new length."""
    put(hits.bits, count, bits)
    put(hits.bands, count, band)
    put(hits.splits, count, split)
    put(hits.lefts, count, left)
    put(hits.outside, count, outside)
    return count + (bits != 0)


@inlined
def _take_bit(hits: _Hits, hit: int) -> tuple[int, int]:
    """Clears a hit's lowest bit. Returns its position, and the next hit that has a bit left."""
    bits = at(hits.bits, hit)
    rest = bits & (bits - 1)
    put(hits.bits, hit, rest)
    return lowest_bit(bits), hit + (rest == 0)


@inlined
def _find_lefts(
    rules: BandedRules, threshold: float, cells: _Cells, symbol: int, start: int, end: int
) -> int:
    """Lists the left children, at every split, that may be in a likely rule of this parent."""
    lefts, count = rules.lefts, 0
    above, scale = at(cells.outside, symbol), _scale(cells, start, end)
    for split in range(start + 1, end):
        span = _place(rules, start, split)
        exponent = _scale(cells, start, split) + _scale(cells, split, end)
        outside = above * lanes.power_of_two(exponent - scale)
        parent = symbol + rules.symbols * (end - split == 1)
        for band in range(at(lefts.starts, parent), at(lefts.starts, parent + 1)):
            if at(lefts.symbols, band) >= _symbols_over(rules, split - start):
                break
            # The right child's inside value is under 2.
            bits = _passing(lefts, band, cells, span, outside + outside, threshold)
            left = span + at(lefts.symbols, band)
            count = _list(cells.left_hits, count, bits, band, split, left, outside)
    return count


@inlined
def _find_rights(rules: BandedRules, threshold: float, cells: _Cells, stop: int, end: int) -> int:
    """Lists the right children that make a likely rule with any of the listed left children."""
    rights, hits, hit, count = rules.rights, cells.left_hits, 0, 0
    while hit < stop:
        split, outside = at(hits.splits, hit), at(hits.outside, hit)
        bit, next_hit = _take_bit(hits, hit)
        left = at(hits.lefts, hit) + bit
        pair = at(rules.lefts.targets, at(hits.bands, hit) * BAND + bit)
        with_left = outside * at(cells.inside, left)
        for band in range(at(rights.starts, pair), at(rights.starts, pair + 1)):
            bits = _passing(rights, band, cells, _place(rules, split, end), with_left, threshold)
            count = _list(cells.right_hits, count, bits, band, split, left, outside)
        hit = next_hit
    return count


@inlined
def _expand_binary(
    rules: BandedRules,
    threshold: float,
    cells: _Cells,
    forest: _Builder,
    symbol: int,
    start: int,
    end: int,
) -> None:
    """Adds the likely binary rules under a symbol that is below its span's chains."""
    left_hits = _find_lefts(rules, threshold, cells, symbol, start, end)
    stop = _find_rights(rules, threshold, cells, left_hits, end)
    rights, hits, hit = rules.rights, cells.right_hits, 0
    while hit < stop:
        band, left = at(hits.bands, hit), at(hits.lefts, hit)
        bit, next_hit = _take_bit(hits, hit)
        right = _place(rules, at(hits.splits, hit), end) + at(rights.symbols, band) + bit
        outside = at(hits.outside, hit) * at(rights.weights, band * BAND + bit)
        _add_edge(
            forest,
            at(cells.nodes, symbol),
            _reach(cells, forest, left, outside * at(cells.inside, right)),
            _reach(cells, forest, right, outside * at(cells.inside, left)),
            at(rights.targets, band * BAND + bit),
        )
        hit = next_hit


@inlined
def _set_span(forest: _Builder, node: int, start: int, end: int) -> None:
    put(forest.spans, 2 * node, start)
    put(forest.spans, 2 * node + 1, end)


@inlined
def _add_leaf(forest: _Builder, node: int, token: int, symbol: int) -> None:
    leaf = forest.leaves[forest.counts[_LEAVES]]
    leaf[0], leaf[1], leaf[2] = node, token, symbol
    forest.counts[_LEAVES] += 1


@inlined
def _expand_span(
    rules: BandedRules,
    chart: Chart,
    lane: int,
    threshold: float,
    cells: _Cells,
    forest: _Builder,
    first: int,
    start: int,
    end: int,
) -> None:
    """Adds all the likely edges under a span. `first` is the sentence's first token."""
    place, count = _place(rules, start, end), _symbols_over(rules, end - start)
    is_reached = False
    for band in range(0, count, BAND):
        bits = _reached(cells, place + band)
        if bits and not is_reached:
            _copy_span(rules, chart, chart.bottom, end - start, lane, cells, _BELOW)
            is_reached = True
        while bits:
            symbol, bits = band + lowest_bit(bits), bits & (bits - 1)
            _set_span(forest, at(cells.nodes, place + symbol), first + start, first + end)
            _expand_chains(rules, threshold, cells, forest, symbol, start, end)
    for band in range(0, count if is_reached else 0, BAND):
        bits = _reached(cells, band)
        while bits:
            symbol, bits = band + lowest_bit(bits), bits & (bits - 1)
            if end - start > 1:
                _expand_binary(rules, threshold, cells, forest, symbol, start, end)
            else:
                _add_leaf(forest, at(cells.nodes, symbol), first + start, symbol)


@kernel
def _grow(
    rules: BandedRules,
    chart: Chart,
    lengths: Indices,
    threshold: float,
    cells: _Cells,
    forest: _Builder,
    roots: Indices,
) -> bool:
    """Builds the forest from the top down. Returns whether there was room for all its edges."""
    forest.counts[_NODES], forest.counts[_EDGES], forest.counts[_LEAVES] = 1, 0, 0
    first = 0
    for sentence, length in enumerate(lengths):
        for width in range(1, length + 1):
            for start in range(length - width + 1):
                lane, end = start * chart.sentences + sentence, start + width
                cells.scales[start, end] = chart.scales[width, lane]
                _copy_span(rules, chart, chart.top, width, lane, cells, _place(rules, start, end))
        root = _place(rules, 0, length)
        whole = at(cells.inside, root)
        roots[sentence] = _reach(cells, forest, root, 1 / whole if whole else 0)
        for width in range(length, 0, -1):
            for start in range(length - width + 1):
                lane, end = start * chart.sentences + sentence, start + width
                _expand_span(rules, chart, lane, threshold, cells, forest, first, start, end)
                if _is_full(forest):
                    return False
        first += length
    return True
