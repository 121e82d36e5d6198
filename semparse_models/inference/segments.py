"""The oracle that lets AD³ treat a frame with its arguments as one factor, as in the paper."""

from functools import cache
from typing import Any

import numpy as np
from numba import carray, cfunc

from semparse_models.inference.ad3 import ORACLE, FactorGraph
from semparse_models.kernel_cache import cached
from semparse_models.structures.parts import Indices


def _best_segments(scores: Any, size: int, data: Any, on: Any, added_score: Any) -> int:
    """The variables are the frames, and then the arguments in order of their ends."""
    frames, length = int(data[0]), int(data[1])
    table = carray(data, 2 + 3 * (size - frames))[2:].reshape(-1, 3)  # frame, start, end
    chart, last = np.zeros((frames, length + 1)), np.full((frames, length + 1), -1)
    index = 0
    for end in range(1, length + 1):
        for frame in range(frames):
            chart[frame, end] = chart[frame, end - 1]
        while index < len(table) and table[index, 2] == end:
            frame = int(table[index, 0])
            score = chart[frame, int(table[index, 1])] + scores[frames + index]
            if score > chart[frame, end]:
                chart[frame, end], last[frame, end] = score, index
            index += 1
    best = 0
    for frame in range(frames):
        if scores[frame] + chart[frame, length] > scores[best] + chart[best, length]:
            best = frame
    on[0], count, end = best, 1, length
    while end > 0:
        if last[best, end] < 0:
            end -= 1
        else:
            on[count] = frames + last[best, end]
            count, end = count + 1, int(table[last[best, end], 1])
    return count


@cache
def _oracle() -> Any:
    return cached(cfunc, ORACLE)(_best_segments)


def add_segments(
    graph: FactorGraph, frames: Indices, arguments: Indices, owners: Indices, spans: Indices
) -> None:
    """Adds a factor that turns on one frame, and only arguments of that frame that do not overlap.

    `owners` has each argument's frame, as a position in `frames`, and `spans` is ordered by end.
    """
    table = np.column_stack([owners, spans]).ravel()
    data = np.concatenate([[len(frames), spans.max(initial=0)], table])
    graph.add_generic(np.concatenate([frames, arguments]), _oracle(), data)
