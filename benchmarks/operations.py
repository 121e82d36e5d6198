"""How much work unpruned Viterbi does. An operation is one add and one maximum, for one span."""

import numpy as np

from semparse_models.grammar.cky import tables
from semparse_models.grammar.cky.inside import splits_of
from semparse_models.grammar.cky.tables import Tables


def operations(table: Tables, length: int) -> int:
    """The pairs' products, the binary rules and the chains of one sentence."""
    pairs = [
        len({(left, right) for left, *rights in strips for right in rights})
        for strips in np.split(table.strips, table.first_strips[1:-1])
    ]
    rules, chains = (np.diff(runs.starts[runs.blocks]) for runs in (table.binary, table.unary))
    total = length * chains[tables.OF_WORDS]
    for width in range(2, length + 1):
        splits = np.array([len(range(*splits_of.py_func(kind, width))) for kind in table.kinds])
        total += (length - width + 1) * (
            splits @ pairs + rules[splits > 0].sum() + chains[tables.OF_PHRASES]
        )
    return int(total)
