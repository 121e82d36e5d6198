"""Maximum-weight bipartite matching."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Indices


@cached(njit)
def best_matching(gains: NDArray[np.float64]) -> Indices:
    """For each column, the row matched to it, or -1. Only pairs with a positive gain are matched.

    The Hungarian method with shortest augmenting paths, in O(rows² · max(rows, columns)).
    """
    rows, columns = gains.shape
    width = max(rows, columns)
    # A pair with no gain costs nothing, so a full assignment stands for any partial one.
    costs = np.zeros((rows, width))
    costs[:, :columns] = -np.maximum(gains, 0.0)
    row_prices = np.zeros(rows)
    column_prices = np.zeros(width + 1)
    owner = np.full(width + 1, -1)  # The extra column holds the row that is being placed.
    previous = np.zeros(width, np.int64)
    for new_row in range(rows):
        column = width
        owner[column] = new_row
        slack = np.full(width, np.inf)
        reached = np.zeros(width + 1, np.bool_)
        while owner[column] >= 0:
            reached[column] = True
            row, nearest = owner[column], -1
            for other in range(width):
                if not reached[other]:
                    reduced = costs[row, other] - row_prices[row] - column_prices[other]
                    if reduced < slack[other]:
                        slack[other], previous[other] = reduced, column
                    if nearest < 0 or slack[other] < slack[nearest]:
                        nearest = other
            step = slack[nearest]
            for other in range(width + 1):
                if reached[other]:
                    row_prices[owner[other]] += step
                    column_prices[other] -= step
                else:
                    slack[other] -= step
            column = nearest
        while column != width:
            owner[column] = owner[previous[column]]
            column = previous[column]
    for column in range(columns):
        if owner[column] >= 0 and gains[owner[column], column] <= 0:
            owner[column] = -1
    return owner[:columns]
