"""Builds a factor graph. Each call can add many variables or factors."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semparse_models.inference.ad3.factors import Kind
from semparse_models.structures.parts import Doubles, Indices, check_scores


class Arrays(NamedTuple):
    """A graph as kernels take it. A *link* joins a factor to one of its variables."""

    scores: Doubles  # (variables,)
    kinds: Indices  # (factors,)
    starts: Indices  # (factors + 1,): each factor's first link
    members: Indices  # (links,): each link's variable
    negated: NDArray[np.bool_]  # (links,)
    pair_scores: Doubles  # (factors,): for a generic factor, the least of its own scores
    oracles: Indices  # (generic factors,): addresses
    data: Doubles
    data_starts: Indices  # (generic factors + 1,)


def _checked(scores: ArrayLike) -> Doubles:
    return check_scores(np.asarray(scores, np.float64).ravel())


def _joined(blocks: list[Any], dtype: type) -> NDArray[Any]:
    return np.concatenate([np.empty(0, dtype), *blocks], dtype=dtype)


class FactorGraph:
    """An assignment scores the sum of its variables that are on, and of what its factors add.

    A variable or a pair that scores minus infinity is never on.
    """

    def __init__(self) -> None:
        self._size = 0
        self._scores: list[Doubles] = []
        self._factors: list[tuple[Indices, Indices, Indices, NDArray[np.bool_], Doubles]] = []
        self._oracles: list[Any] = []
        self._data: list[Doubles] = []

    def add_variables(self, scores: ArrayLike) -> Indices:
        """Adds a variable for each score, and returns the variables' indices."""
        self._scores.append(_checked(scores))
        first, self._size = self._size, self._size + len(self._scores[-1])
        return np.arange(first, self._size)

    def _add(
        self, kind: Kind, sizes: Indices, members: Indices, negated: Any, scores: Doubles | float
    ) -> None:
        if len(members) and not 0 <= members.min() <= members.max() < self._size:
            raise IndexError("a factor names a variable that the graph lacks")
        count = len(sizes)
        flags = np.full(len(members), negated, np.bool_)
        self._factors.append((np.full(count, kind), sizes, members, flags, np.full(count, scores)))

    def add_logic(
        self, kind: Kind, variables: ArrayLike, groups: ArrayLike = 0, negated: ArrayLike = False
    ) -> None:
        """Adds a factor over the variables of each group. An output is the last of its group.

        `groups` and `negated` have one entry for each variable, or one for all.
        """
        if kind >= Kind.PAIR:
            raise ValueError(f"{kind.name} is not a logic factor")
        members = np.asarray(variables, np.int64)
        if len(members):
            keys = np.full(len(members), groups)
            order = keys.argsort(kind="stable")
            keys = keys[order]
            edges = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
            flags = np.full(len(members), negated)[order]
            self._add(kind, edges[1:] - edges[:-1], members[order], flags, 0.0)

    def add_pairs(self, first: ArrayLike, second: ArrayLike, scores: ArrayLike) -> None:
        """Adds a factor for each pair, which adds its score if both of its variables are on."""
        values, pairs = _checked(scores), np.column_stack([first, second]).astype(np.int64)
        if (barred := values == -np.inf).any():
            groups = np.arange(2 * barred.sum()) // 2
            self.add_logic(Kind.AT_MOST_ONE, pairs[barred].ravel(), groups)
            values, pairs = values[~barred], pairs[~barred]
        self._add(Kind.PAIR, np.full(len(pairs), 2), pairs.ravel(), False, values)

    def add_generic(
        self, variables: ArrayLike, oracle: Any, data: ArrayLike = (), least_score: float = 0.0
    ) -> None:
        """`oracle` is a `numba.cfunc(ORACLE)`, and gets `data` at each call.

        No score of the factor's own may be below `least_score`.
        """
        members = np.asarray(variables, np.int64)
        self._add(Kind.GENERIC, np.array([len(members)]), members, False, least_score)
        self._oracles.append(oracle)
        self._data.append(np.asarray(data, np.float64).ravel())

    def arrays(self) -> Arrays:
        kinds, sizes, members, negated, scores = (
            [block[field] for block in self._factors] for field in range(5)
        )
        return Arrays(
            _joined(self._scores, np.float64),
            _joined(kinds, np.int64),
            _joined([[0], *sizes], np.int64).cumsum(),
            _joined(members, np.int64),
            _joined(negated, np.bool_),
            _joined(scores, np.float64),
            np.array([oracle.address for oracle in self._oracles], np.int64),
            _joined(self._data, np.float64),
            np.cumsum([0, *map(len, self._data)]),
        )
