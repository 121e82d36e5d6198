"""Fills a dense chart from the bottom up, a vector of spans at a time.

Products of children are summed over the splits first, and the rules are then applied once a span.
That costs length³ · pairs + length² · rules.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse_models import lanes
from semparse_models.grammar.cky.semirings import Semiring, plus, times
from semparse_models.grammar.cky.tables import (
    BLOCK,
    LANES,
    LEFT_IS_TAG,
    OF_PHRASES,
    OF_WORDS,
    RIGHT_IS_TAG,
    STRIP,
    Runs,
    Tables,
)
from semparse_models.grammar.rules import NONE
from semparse_models.lanes import at, inlined, kernel

load, store, spread = lanes.accessors(LANES)


class Chart(NamedTuple):
    """The spans of several sentences, side by side.

    A span's lane is `start * sentences + sentence`, so the children of neighbouring lanes are
    neighbours too. A state's row is `(widths - width) * phrases + state`: one-word spans come last,
    since only they need rows for tags. Spans that run past a sentence's end are zero.
    """

    sentences: int
    length: int  # of the longest sentence
    widths: int
    top: NDArray[Any]  # (rows, lanes): inside values above each span's chain
    bottom: NDArray[Any]  # (rows, lanes): inside values below each span's chain
    scales: NDArray[Any]  # (widths + 1, lanes): the binary exponent that a span's values share
    spans: NDArray[Any]  # (widths, labels, lanes): the values of span scores


class Tile(NamedTuple):
    """Scratch space for one vector of spans, which all have the same width."""

    lefts: NDArray[Any]  # their left children, in the order of the chart's rows
    rights: NDArray[Any]
    pairs: NDArray[Any]  # one block's products
    bottom: NDArray[Any]
    top: NDArray[Any]


def new_tile(tables: Tables, chart: Chart) -> Tile:
    pairs = STRIP * int(np.diff(tables.first_strips).max(initial=BLOCK))
    rows = len(chart.top), len(chart.top), pairs, tables.states, tables.states
    return Tile(*(lanes.aligned((count, LANES), chart.top.dtype) for count in rows))


@inlined
def states_of(tables: Tables, width: int) -> int:
    return tables.states if width == 1 else tables.phrases


@inlined
def place_in(chart: Chart, tables: Tables, width: int, lane: int) -> int:
    """The flat index of a span's first state. Each later state is one row further on."""
    return int((chart.widths - width) * tables.phrases * chart.top.shape[1] + lane)


@inlined
def place_among_children(tables: Tables, width: int, child_width: int) -> int:
    return (width - 1 - child_width) * tables.phrases * LANES


@inlined
def span_place(chart: Chart, width: int, label: int, lane: int) -> int:
    return int(((width - 1) * chart.spans.shape[1] + label) * chart.spans.shape[2] + lane)


@inlined
def clear(ring: Semiring, vectors: NDArray[Any], count: int) -> None:
    for place in range(0, count * LANES, LANES):
        store(vectors, place, ring.zero)


@inlined
def accumulate(ring: Semiring, array: NDArray[Any], place: int, value: Any) -> None:
    store(array, place, plus(ring, load(array, place), value))


@inlined
def _split_scale(chart: Chart, width: int, lane: int, split: int) -> Any:
    row = chart.scales.shape[1]
    left = load(chart.scales, split * row + lane)
    return lanes.add(
        left, load(chart.scales, (width - split) * row + lane + split * chart.sentences)
    )


@inlined
def split_factor(chart: Chart, width: int, lane: int, split: int, scale: Any) -> Any:
    """The factor that brings the product of two children to their parent's scale."""
    exponent = lanes.subtract(_split_scale(chart, width, lane, split), scale)
    return lanes.power_of_two(lanes.minimum(exponent, 900))  # An empty parent makes it huge.


@inlined
def gather(
    ring: Semiring, tables: Tables, chart: Chart, tile: Tile, width: int, lane: int, scale: Any
) -> None:
    """Copies the children into the tile, where they are aligned and close together."""
    row = chart.top.shape[1]
    for child in range(1, width):
        left = place_in(chart, tables, child, lane)
        right = left + (width - child) * chart.sentences
        place, factor = place_among_children(tables, width, child), scale
        if ring.is_scaled:
            factor = split_factor(chart, width, lane, child, scale)
        for state in range(states_of(tables, child)):
            value = load(chart.top, left + state * row)
            store(tile.lefts, place, lanes.multiply(value, factor) if ring.is_scaled else value)
            store(tile.rights, place, load(chart.top, right + state * row))
            place += LANES


@inlined
def splits_of(kind: int, width: int) -> tuple[int, int]:
    """The range of the left child's widths, as a start and an exclusive end."""
    return width - 1 if kind & RIGHT_IS_TAG else 1, 2 if kind & LEFT_IS_TAG else width


@inlined
def multiply_pairs(ring: Semiring, tables: Tables, tile: Tile, block: int, width: int) -> None:
    first, stop = splits_of(at(tables.kinds, block), width)
    strips, place = tables.strips, 0
    for strip in range(at(tables.first_strips, block), at(tables.first_strips, block + 1)):
        row = strip * (1 + STRIP)
        a = b = c = d = spread(tile.pairs, ring.zero)
        for split in range(first, stop):
            left = load(tile.lefts, place_among_children(tables, width, split) + at(strips, row))
            right = place_among_children(tables, width, width - split)
            a = plus(ring, a, times(ring, left, load(tile.rights, right + at(strips, row + 1))))
            b = plus(ring, b, times(ring, left, load(tile.rights, right + at(strips, row + 2))))
            c = plus(ring, c, times(ring, left, load(tile.rights, right + at(strips, row + 3))))
            d = plus(ring, d, times(ring, left, load(tile.rights, right + at(strips, row + 4))))
        store(tile.pairs, place, a)
        store(tile.pairs, place + LANES, b)
        store(tile.pairs, place + 2 * LANES, c)
        store(tile.pairs, place + 3 * LANES, d)
        place += STRIP * LANES


@inlined
def term(ring: Semiring, runs: Runs, entry: int, vectors: NDArray[Any]) -> Any:
    return times(ring, load(vectors, at(runs.sources, entry)), at(runs.weights, entry))


@inlined
def run_total(ring: Semiring, runs: Runs, run: int, vectors: NDArray[Any]) -> Any:
    """The sum of a run's terms. It keeps two partial sums, so that the CPU can overlap them."""
    entry, last = at(runs.starts, run), at(runs.starts, run + 1) - 1
    even, odd = term(ring, runs, last, vectors), spread(vectors, ring.zero)
    while entry + 1 < last:
        odd = plus(ring, odd, term(ring, runs, entry, vectors))
        even = plus(ring, even, term(ring, runs, entry + 1, vectors))
        entry += 2
    if entry < last:
        odd = plus(ring, odd, term(ring, runs, entry, vectors))
    return plus(ring, even, odd)


@inlined
def _apply_binary(ring: Semiring, tables: Tables, tile: Tile, width: int) -> None:
    runs = tables.binary
    clear(ring, tile.bottom, tables.phrases)
    for block in range(len(tables.kinds)):
        first, stop = splits_of(at(tables.kinds, block), width)
        if first < stop:
            multiply_pairs(ring, tables, tile, block, width)
            for run in range(at(runs.blocks, block), at(runs.blocks, block + 1)):
                value = run_total(ring, runs, run, tile.pairs)
                accumulate(ring, tile.bottom, at(runs.heads, run) * LANES, value)


@inlined
def _apply_chains(
    ring: Semiring, tables: Tables, chart: Chart, tile: Tile, width: int, lane: int
) -> None:
    runs, block = tables.unary, OF_WORDS if width == 1 else OF_PHRASES
    clear(ring, tile.top, states_of(tables, width))
    for run in range(runs.blocks[block], runs.blocks[block + 1]):
        value, label = run_total(ring, runs, run, tile.bottom), at(runs.labels, run)
        if label != NONE:
            value = times(ring, value, load(chart.spans, span_place(chart, width, label, lane)))
        accumulate(ring, tile.top, at(runs.heads, run) * LANES, value)


@inlined
def _rescale(tile: Tile, states: int) -> Any:
    """Brings each span's largest value to between 1 and 2, and returns the exponent taken out."""
    largest = spread(tile.top, 0)
    for place in range(0, states * LANES, LANES):
        largest = lanes.maximum(largest, load(tile.top, place))
    exponent = lanes.exponent_of(largest)
    factor = lanes.power_of_two(lanes.subtract(0, exponent))
    for place in range(0, states * LANES, LANES):
        store(tile.top, place, lanes.multiply(load(tile.top, place), factor))
        store(tile.bottom, place, lanes.multiply(load(tile.bottom, place), factor))
    return exponent


@kernel
def fill(ring: Semiring, tables: Tables, chart: Chart, tile: Tile) -> None:
    """The inside pass.

    On entry, `chart.bottom` has the words' values, and `chart.top` is filled with the semiring's
    zero.
    """
    row = chart.top.shape[1]
    for width in range(1, chart.widths + 1):
        states = states_of(tables, width)
        for lane in range(0, (chart.length - width + 1) * chart.sentences, LANES):
            place, scale = place_in(chart, tables, width, lane), spread(chart.scales, 0)
            if width == 1:
                for state in range(states):
                    store(tile.bottom, state * LANES, load(chart.bottom, place + state * row))
            else:
                scale = _split_scale(chart, width, lane, 1)
                for split in range(2, width if ring.is_scaled else 0):
                    scale = lanes.maximum(scale, _split_scale(chart, width, lane, split))
                gather(ring, tables, chart, tile, width, lane, scale)
                _apply_binary(ring, tables, tile, width)
            _apply_chains(ring, tables, chart, tile, width, lane)
            if ring.is_scaled:
                store(chart.scales, width * row + lane, lanes.add(scale, _rescale(tile, states)))
            for state in range(states):
                store(chart.bottom, place + state * row, load(tile.bottom, state * LANES))
                store(chart.top, place + state * row, load(tile.top, state * LANES))
