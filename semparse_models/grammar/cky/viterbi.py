"""Recovers the best derivation from the top down. The chart of maxima has no backpointers.

Among chains, ties go to the unlabelled one, and then to the first label and state. Among binary
rules, they go to the leftmost split, and then to the first children.
"""

import numpy as np

from semparse_models.grammar.cky.inside import Chart
from semparse_models.grammar.cky.tables import Expansions
from semparse_models.grammar.rules import NONE
from semparse_models.lanes import inlined, kernel
from semparse_models.structures.parts import Indices


@inlined
def _best_chain(rules: Expansions, chart: Chart, lane: int, width: int, top: int) -> int:
    runs, row = rules.chains, (chart.widths - width) * rules.phrases
    best, chosen = -np.inf, NONE
    for run in range(runs.blocks[top], runs.blocks[top + 1]):
        label = runs.labels[run]
        span_score = np.float32(0) if label == NONE else chart.spans[width - 1, label, lane]
        for entry in range(runs.starts[run], runs.starts[run + 1]):
            if width == 1 or runs.sources[entry] < rules.phrases:
                score = (
                    chart.bottom[row + runs.sources[entry], lane] + runs.weights[entry] + span_score
                )
                if score > best:
                    best, chosen = score, entry
    return chosen


@inlined
def _best_children(
    rules: Expansions, chart: Chart, lane: int, width: int, parent: int
) -> tuple[int, int, int]:
    runs, best, chosen = rules.binary, -np.inf, (1, 0, 0)
    for split in range(1, width):
        left_row = (chart.widths - split) * rules.phrases
        right_row = (chart.widths - width + split) * rules.phrases
        for run in range(runs.blocks[parent], runs.blocks[parent + 1]):
            if split > 1 and runs.heads[run] >= rules.phrases:
                break
            left = chart.top[left_row + runs.heads[run], lane]
            for entry in range(runs.starts[run], runs.starts[run + 1] if left > -np.inf else 0):
                if split < width - 1 and runs.sources[entry] >= rules.phrases:
                    break
                right = chart.top[right_row + runs.sources[entry], lane + split * chart.sentences]
                score = left + right + runs.weights[entry]
                if score > best:
                    best, chosen = score, (split, int(runs.heads[run]), int(runs.sources[entry]))
    return chosen


@kernel
def descend(rules: Expansions, chart: Chart, sentence: int, spans: Indices, count: int) -> None:
    """Expands the first `count` rows of `spans` into their best derivations, in place.

    Each row has a start, an end and a state. The descendants are written to the remaining rows, and
    each state is replaced by the entry of its best chain.
    """
    for index in range(len(spans)):
        start, end, state = spans[index, 0], spans[index, 1], spans[index, 2]
        lane = start * chart.sentences + sentence
        entry = _best_chain(rules, chart, lane, end - start, state)
        spans[index, 2] = rules.chains.origins[entry]
        if end - start > 1:
            parent = rules.chains.sources[entry]
            split, left, right = _best_children(rules, chart, lane, end - start, parent)
            spans[count, 0], spans[count, 1], spans[count, 2] = start, start + split, left
            spans[count + 1, 0], spans[count + 1, 1], spans[count + 1, 2] = (
                start + split,
                end,
                right,
            )
            count += 2
