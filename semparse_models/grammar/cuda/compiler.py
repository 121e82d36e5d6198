"""The rule compiler (Canny et al., 2013): a grammar's binary rules as straight-line CUDA.

A *part* is a run of tiles whose parents all fit in registers, together with one tile's
products. Its weights are constants in its instructions, so a rule is one add and one maximum.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby
from typing import NamedTuple

import numpy as np

from semparse_models.grammar.cky.tables import LEFT_IS_TAG, RIGHT_IS_TAG
from semparse_models.grammar.cuda.device import Array, Device, Kernels, with_prelude
from semparse_models.grammar.cuda.layout import Layout
from semparse_models.grammar.cuda.tiles import Tiles, tiles_of
from semparse_models.grammar.grammar import Grammar
from semparse_models.threads import parallel_map

_SIDE, _PARENTS, _THREADS, _STREAMS = 8, 66, 256, 4
#: A part ends once it has this many rules, and so does a kernel. Longer ones compile slowly.
_RULES = 12_000


class Source(NamedTuple):
    code: str
    parts: int
    #: Whether all its children are tags, so that it serves only spans of two words.
    is_of_words: bool


def _rules(tiles: Tiles, first: int, last: int) -> slice:
    return slice(tiles.first_rules[first], tiles.first_rules[last + 1])


def _size(tiles: Tiles, first: int, last: int) -> int:
    return int(tiles.first_rules[last + 1] - tiles.first_rules[first])


def _products(tiles: Tiles, tile: int) -> Iterator[str]:
    """Defines `q` for each cell that a rule uses."""
    kind, (lefts, rights) = tiles.kinds[tile], tiles.children[tile].tolist()
    cells = np.unique(tiles.cells[_rules(tiles, tile, tile)]).tolist()
    pairs = {cell: (lefts[cell // _SIDE], rights[cell % _SIDE]) for cell in cells}
    loads = [
        "long long left = AT(split, 0, lane), left_row = SPANS(split);",
        "long long right = AT(width - split, 0, AFTER(lane, split));",
        "long long right_row = SPANS(width - split);",
    ]
    for name, states in zip(("left", "right"), zip(*pairs.values(), strict=True), strict=True):
        loads += [
            f"float {name}{state} = top[{name} + {state} * {name}_row];"
            for state in sorted(set(states))
        ]
    sums = {cell: f"left{left} + right{right}" for cell, (left, right) in pairs.items()}
    yield f"int split = {'width - 1' if kind & RIGHT_IS_TAG else 1};"
    yield from loads
    yield from (f"float q{cell} = {expression};" for cell, expression in sums.items())
    if not kind:
        yield "#pragma unroll 1\nwhile (++split < width) {"
        yield from loads
        yield from (f"q{cell} = fmaxf(q{cell}, {expression});" for cell, expression in sums.items())
        yield "}"


def _part(tiles: Tiles, part: Sequence[int]) -> Iterator[str]:
    parents = {tile: tiles.parents[_rules(tiles, tile, tile)].tolist() for tile in part}
    last_tiles = {parent: tile for tile in part for parent in parents[tile]}
    yield f"float {', '.join(f'p{parent} = NOTHING' for parent in last_tiles)};"
    for tile in part:
        # This is always true. It stops the compiler from holding many tiles' values at once.
        yield f"if (width != {-tile}) {{"
        yield from _products(tiles, tile)
        tile_rules = _rules(tiles, tile, tile)
        rules = zip(
            parents[tile],
            tiles.cells[tile_rules].tolist(),
            tiles.weights[tile_rules].tolist(),
            strict=True,
        )
        for parent, run in groupby(rules, lambda rule: rule[0]):
            yield from (
                f"p{parent} = fmaxf(p{parent}, q{cell} + {weight:.9e}f);" for _, cell, weight in run
            )
            if last_tiles[parent] == tile:
                yield f"raise_to(&bottom[parent + {parent} * row], p{parent});"
        yield "}"


def _parts(tiles: Tiles, kind: int) -> list[list[int]]:
    parts: list[list[int]] = []
    for tile in np.flatnonzero(tiles.kinds == kind).tolist():
        if (
            not parts
            or _size(tiles, parts[-1][0], tile - 1) >= _RULES
            or len(np.unique(tiles.parents[_rules(tiles, parts[-1][0], tile)])) > _PARENTS
        ):
            parts.append([])
        parts[-1].append(tile)
    return parts


def _kernel(tiles: Tiles, parts: Sequence[Sequence[int]]) -> str:
    lines = [
        # Without the 1, the compiler may spill registers to fit more blocks on a processor.
        f"KERNEL __launch_bounds__({_THREADS}, 1) rules(",
        "CHART, int width, ARRAY(const float, top), ARRAY(float, bottom)) {",
        "int lane = THREAD;\nif (lane >= SPANS(width)) return;",
        "long long parent = AT(width, 0, lane), row = SPANS(width);\nswitch (blockIdx.y) {",
    ]
    for number, part in enumerate(parts):
        lines += [f"case {number}: {{", *_part(tiles, part), "return;\n}"]
    return with_prelude("\n".join([*lines, "}\n}\n"]))


def sources(grammar: Grammar) -> Iterator[Source]:
    tiles = tiles_of(grammar, _SIDE)
    for kind in range(4):
        pending, parts = _parts(tiles, kind), []
        while pending:
            parts.append(pending.pop(0))
            if not pending or _size(tiles, parts[0][0], pending[0][-1]) > 1.25 * _RULES:
                yield Source(_kernel(tiles, parts), len(parts), kind == LEFT_IS_TAG | RIGHT_IS_TAG)
                parts = []


class CompiledRules:
    """The kernels run on several streams, so that one's last blocks do not hold up the next."""

    def __init__(self, device: Device, grammar: Grammar) -> None:
        self._cuda = cuda = device.xp.cuda
        self._streams = [cuda.Stream(non_blocking=True) for _ in range(_STREAMS)]
        device_id = cuda.runtime.getDevice()

        def compiled(source: Source) -> tuple[Kernels, int, bool]:
            with cuda.Device(device_id):
                (kernels := Kernels(device.xp, source.code)).compile()
            return kernels, source.parts, source.is_of_words

        self._kernels = list(parallel_map(compiled, list(sources(grammar))))

    def __call__(self, layout: Layout, width: int, top: Array, bottom: Array) -> None:
        current = self._cuda.get_current_stream()
        wanted = [
            (kernels, parts)
            for kernels, parts, is_of_words in self._kernels
            if width == 2 or not is_of_words
        ]
        ready, arguments = current.record(), (*layout.arguments, width, top, bottom)
        for stream in self._streams:
            stream.wait_event(ready)
        for (kernels, parts), stream in zip(wanted, cycle(self._streams)):
            with stream:
                kernels.launch("rules", layout.spans[width], parts, *arguments, together=_THREADS)
        for stream in self._streams:
            current.wait_event(stream.record())
