"""The rule compiler (Canny et al., 2013): a grammar's binary rules as straight-line CUDA.

The rules are cut into parts by their children. A part has few enough pairs that their products stay
in registers, and its weights are constants in its instructions.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from semparse_models.grammar.cky.tables import LANES, LEFT_IS_TAG, RIGHT_IS_TAG, STRIP, Tables
from semparse_models.grammar.cuda.device import with_prelude

#: How many strips of pairs a part has.
PART = 16
#: A kernel takes parts until it has this many rules. Fewer kernels mean fewer launches.
_RULES = 16_000


def _part(tables: Tables, block: int) -> Iterator[str]:
    runs, kind = tables.binary, tables.kinds[block]
    strips = tables.strips[tables.first_strips[block] : tables.first_strips[block + 1]] // LANES
    first, stop = runs.blocks[block], runs.blocks[block + 1]
    used = np.unique(runs.sources[runs.starts[first] : runs.starts[stop]]) // LANES
    pairs = {
        pair: (strips[pair // STRIP, 0], strips[pair // STRIP, 1 + pair % STRIP])
        for pair in used.tolist()
    }

    yield f"float {', '.join(f'q{pair} = NOTHING' for pair in pairs)};"
    splits = "width - 1" if kind & RIGHT_IS_TAG else "1", "2" if kind & LEFT_IS_TAG else "width"
    yield "#pragma unroll 1\nfor (int split = {}; split < {}; split++) {{".format(*splits)
    yield "long long left = AT(split, 0, lane);"
    yield "long long right = AT(width - split, 0, lane + split * sentences);"
    for name, states in zip(("left", "right"), zip(*pairs.values(), strict=True), strict=True):
        yield from (
            f"float {name}{own} = top[{name} + {own} * ROW];" for own in sorted(set(states))
        )
    yield from (
        f"q{p} = fmaxf(q{p}, left{left} + right{right});" for p, (left, right) in pairs.items()
    )
    yield "}"
    for parent, (start, end) in zip(
        runs.heads[first:stop], pairwise(runs.starts[first:]), strict=False
    ):
        terms = zip(
            (runs.sources[start:end] // LANES).tolist(),
            runs.weights[start:end].tolist(),
            strict=True,
        )
        head, *rest = (f"q{pair} + {weight:.9e}f" for pair, weight in terms)
        yield f"best = {head};"
        yield from (f"best = fmaxf(best, {term});" for term in rest)
        yield f"raise_to(&bottom[parent + {parent} * ROW], best);"


def _kernel(tables: Tables, blocks: list[int]) -> str:
    lines = [
        "KERNEL rules(CHART, int width, ARRAY(const float, top), ARRAY(float, bottom)) {",
        "int lane = THREAD;\nif (lane >= SPANS(width)) return;",
        "long long parent = AT(width, 0, lane);\nfloat best;\nswitch (blockIdx.y) {",
    ]
    for number, block in enumerate(blocks):
        lines += [f"case {number}: {{", *_part(tables, block), "return;\n}"]
    return with_prelude("\n".join([*lines, "}\n}\n"]))


def rule_kernels(tables: Tables) -> Iterator[tuple[str, int, bool]]:
    """Each kernel's source, its number of parts, and whether all its children are tags.

    The tables have blocks of `PART` strips.
    """
    sizes, blocks = np.diff(tables.binary.starts[tables.binary.blocks]), []
    for block, kind in enumerate(tables.kinds):
        blocks.append(block)
        if sizes[blocks].sum() >= _RULES or kind not in tables.kinds[block + 1 : block + 2]:
            yield _kernel(tables, blocks), len(blocks), kind == LEFT_IS_TAG | RIGHT_IS_TAG
            blocks = []
