"""The outside pass, which goes back down a filled chart as backpropagation would.

An outside value here is the derivative of the sentence's log weight with respect to an inside value
as it is stored. So it needs no scale, and its product with the inside value is an expectation.
"""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from semparse_models import lanes
from semparse_models.grammar.cky.inside import (
    Chart,
    Tile,
    accumulate,
    clear,
    gather,
    load,
    multiply_pairs,
    place_among_children,
    place_in,
    run_total,
    span_place,
    split_factor,
    splits_of,
    spread,
    states_of,
    store,
    term,
)
from semparse_models.grammar.cky.semirings import Semiring, plain_times, plus, times
from semparse_models.grammar.cky.tables import (
    BLOCK,
    LANES,
    OF_PHRASES,
    OF_WORDS,
    STRIP,
    UNCLOSED,
    Runs,
    Tables,
)
from semparse_models.grammar.rules import NONE
from semparse_models.lanes import at, inlined, kernel
from semparse_models.structures.parts import Doubles


class Expected(NamedTuple):
    """The expected counts of states, tags, span labels and rules in the sentences' trees."""

    states: Doubles  # like `Chart.top`. It starts as the outside values of the roots
    tags: Doubles  # (states, lanes)
    labels: Doubles  # like `Chart.spans`
    binary: Doubles  # by the grammar's entries, for all the sentences. Empty if not wanted
    unary: Doubles


@inlined
def _send_down(ring: Semiring, runs: Runs, run: int, value: Any, vectors: NDArray[Any]) -> None:
    for entry in range(at(runs.starts, run), at(runs.starts, run + 1)):
        share = times(ring, value, at(runs.weights, entry))
        accumulate(ring, vectors, at(runs.sources, entry), share)


@inlined
def _count(
    ring: Semiring, runs: Runs, block: int, above: Doubles, below: Doubles, counts: Doubles
) -> None:
    for run in range(runs.blocks[block], runs.blocks[block + 1]):
        parent = load(above, at(runs.heads, run) * LANES)
        for entry in range(at(runs.starts, run), at(runs.starts, run + 1)):
            uses = plain_times(ring, parent, term(ring, runs, entry, below))
            counts[at(runs.origins, entry)] += lanes.total(uses)


@inlined
def _through_chains(
    ring: Semiring,
    tables: Tables,
    chart: Chart,
    inside: Tile,
    outside: Tile,
    expected: Expected,
    width: int,
    lane: int,
) -> None:
    runs, block = tables.unary, OF_WORDS if width == 1 else OF_PHRASES
    clear(ring, outside.bottom, tables.states)
    for run in range(runs.blocks[block], runs.blocks[block + 1]):
        value, label = load(outside.top, at(runs.heads, run) * LANES), at(runs.labels, run)
        if label != NONE:
            place = span_place(chart, width, label, lane)
            value = times(ring, value, load(chart.spans, place))
            uses = plain_times(ring, value, run_total(ring, runs, run, inside.bottom))
            store(expected.labels, place, lanes.add(load(expected.labels, place), uses))
        _send_down(ring, runs, run, value, outside.bottom)


@inlined
def _through_pairs(
    ring: Semiring, tables: Tables, inside: Tile, outside: Tile, block: int, width: int
) -> None:
    first, stop = splits_of(at(tables.kinds, block), width)
    for strip in range(tables.first_strips[block], tables.first_strips[block + 1]):
        pairs, row = (strip - tables.first_strips[block]) * STRIP * LANES, strip * (1 + STRIP)
        for split in range(first, stop):
            left = place_among_children(tables, width, split) + at(tables.strips, row)
            rights = place_among_children(tables, width, width - split)
            value, total = load(inside.lefts, left), spread(inside.lefts, ring.zero)
            for column in range(STRIP):
                pair = load(outside.pairs, pairs + column * LANES)
                right = rights + at(tables.strips, row + 1 + column)
                total = plus(ring, total, times(ring, pair, load(inside.rights, right)))
                accumulate(ring, outside.rights, right, times(ring, pair, value))
            accumulate(ring, outside.lefts, left, total)


@inlined
def _through_binary(
    ring: Semiring, tables: Tables, inside: Tile, outside: Tile, counts: Doubles, width: int
) -> None:
    runs, children = tables.binary, (width - 2) * tables.phrases + tables.states
    clear(ring, outside.lefts, children)
    clear(ring, outside.rights, children)
    for block in range(len(tables.kinds)):
        first, stop = splits_of(at(tables.kinds, block), width)
        if first < stop:
            clear(ring, outside.pairs, BLOCK * STRIP)
            for run in range(runs.blocks[block], runs.blocks[block + 1]):
                parent = load(outside.bottom, at(runs.heads, run) * LANES)
                _send_down(ring, runs, run, parent, outside.pairs)
            _through_pairs(ring, tables, inside, outside, block, width)
            if len(counts):
                multiply_pairs(ring, tables, inside, block, width)
                _count(ring, runs, block, outside.bottom, inside.pairs, counts)


@inlined
def _scatter(
    ring: Semiring, tables: Tables, chart: Chart, tile: Tile, into: Doubles, width: int, lane: int
) -> None:
    """The reverse of `gather`."""
    row = chart.top.shape[1]
    for child in range(1, width):
        left = place_in(chart, tables, child, lane)
        right = left + (width - child) * chart.sentences
        place = place_among_children(tables, width, child)
        factor = split_factor(chart, width, lane, child, load(chart.scales, width * row + lane))
        for state in range(states_of(tables, child)):
            value = load(tile.lefts, place)
            value = lanes.multiply(value, factor) if ring.is_scaled else value
            accumulate(ring, into, left + state * row, value)
            accumulate(ring, into, right + state * row, load(tile.rights, place))
            place += LANES


@kernel
def expect(
    ring: Semiring, tables: Tables, chart: Chart, inside: Tile, outside: Tile, expected: Expected
) -> None:
    row = chart.top.shape[1]
    clear(ring, inside.top, tables.states)
    for width in range(chart.widths, 0, -1):
        for lane in range(0, (chart.length - width + 1) * chart.sentences, LANES):
            place = place_in(chart, tables, width, lane)
            for state in range(states_of(tables, width)):
                store(inside.top, state * LANES, load(chart.top, place + state * row))
                store(inside.bottom, state * LANES, load(chart.bottom, place + state * row))
                store(outside.top, state * LANES, load(expected.states, place + state * row))
            _through_chains(ring, tables, chart, inside, outside, expected, width, lane)

            # A state's count anywhere in a chain is the bottom's outside times the top's inside.
            for state in range(states_of(tables, width)):
                above = load(outside.bottom, state * LANES)
                uses = plain_times(ring, above, load(inside.top, state * LANES))
                store(expected.states, place + state * row, uses)
                if width == 1:
                    uses = plain_times(ring, above, load(inside.bottom, state * LANES))
                    store(expected.tags, state * row + lane, uses)
            if len(expected.unary):
                _count(ring, tables.unary, UNCLOSED, outside.bottom, inside.top, expected.unary)

            if width > 1:
                scale = load(chart.scales, width * row + lane)
                gather(ring, tables, chart, inside, width, lane, scale)
                _through_binary(ring, tables, inside, outside, expected.binary, width)
                _scatter(ring, tables, chart, outside, expected.states, width, lane)
