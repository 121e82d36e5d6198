"""Viterbi's binary rules as tables, which one kernel reads for any grammar."""

import numpy as np

from semparse_models.grammar.cky.tables import LEFT_IS_TAG, RIGHT_IS_TAG, changes, places_in_groups
from semparse_models.grammar.cuda.device import Array, Device, Kernels, source_of
from semparse_models.grammar.cuda.layout import Layout
from semparse_models.grammar.cuda.tiles import tiles_of
from semparse_models.grammar.grammar import Grammar

#: A tile's side, the tiles in a block of the grammar, the warps that work on a block, and the spans
#: for each thread. At these sizes, the children's products fill the 48 KB of shared memory that
#: every device gives a block of threads.
_SIDE, _TILES, _WARPS, _SPANS_PER_THREAD = 4, 6, 6, 4
_WARP = 32


def source() -> str:
    return source_of("rules", SIDE=_SIDE, TILES=_TILES, WARPS=_WARPS, OWN=_SPANS_PER_THREAD)


class RuleTables:
    def __init__(self, device: Device, grammar: Grammar) -> None:
        self._kernels, tiles = Kernels(device.xp, source()), tiles_of(grammar, _SIDE)
        blocks, places = places_in_groups(changes(tiles.kinds), len(tiles.kinds), _TILES)
        first_tiles = np.flatnonzero(places == 0)
        self._kinds = tiles.kinds[first_tiles]

        owners = np.repeat(np.arange(len(blocks)), np.diff(tiles.first_rules))
        order = np.lexsort((tiles.parents, blocks[owners]))
        blocks, parents = blocks[owners[order]], tiles.parents[order]
        runs = changes(blocks, parents)
        fours, columns = places_in_groups(runs, len(order), 4)
        # Rules go in groups of four. A group with fewer is padded with copies of its first rule.
        rules = np.repeat(order[columns == 0, None], 4, axis=1)
        rules[fours, columns] = order
        cells = (places[owners] * _SIDE**2 + tiles.cells)[rules]
        numbers = (
            self._kinds,
            np.append(first_tiles, len(places)),
            tiles.children,
            np.searchsorted(blocks[runs], np.arange(len(first_tiles) + 1)),
            np.append(fours[runs], len(rules)),
            parents[runs],
        )
        self._tables = (
            *map(device.upload, numbers),
            device.upload(cells @ 256 ** np.arange(4), np.uint32),
            device.upload(tiles.weights[rules], np.float32),
        )

    def __call__(self, layout: Layout, width: int, top: Array, bottom: Array) -> None:
        # The blocks whose children are all tags come last.
        blocks = int(np.sum((self._kinds != LEFT_IS_TAG | RIGHT_IS_TAG) | (width == 2)))
        threads, groups = _WARPS * _WARP, -(-layout.spans[width] // (_WARP * _SPANS_PER_THREAD))
        arguments = *layout.arguments, width, *self._tables, top, bottom
        self._kernels.launch("rules", blocks * threads, groups, *arguments, together=threads)
