"""Puts sentences into a dense chart, and finds their spans there."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from semparse_models import lanes
from semparse_models.grammar.chains import Chains
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cky.inside import Chart, fill, new_tile
from semparse_models.grammar.cky.semirings import Semiring, lifted
from semparse_models.grammar.cky.tables import LANES, tables_of
from semparse_models.grammar.grammar import Grammar
from semparse_models.structures.parts import Doubles, Indices, all_spans


def span_places(length: int, sentences: int, sentence: int) -> tuple[Indices, Indices]:
    """The width and the lane of each of a sentence's `all_spans`."""
    starts, ends = all_spans(length).T
    return ends - starts, starts * sentences + sentence


def word_lanes(problems: Sequence[Problem]) -> Indices:
    count = len(problems)
    return np.concatenate(
        [
            np.arange(len(problem.words)) * count + sentence
            for sentence, problem in enumerate(problems)
        ]
    )


class Charts:
    """Fills charts with one grammar, in one semiring."""

    def __init__(self, ring: Semiring, grammar: Grammar, chains: Chains, dtype: DTypeLike) -> None:
        self.ring, self.dtype = ring, np.dtype(dtype)
        self.tables = tables_of(ring, grammar, chains, dtype)
        self.labels = int(chains.labels.max(initial=-1)) + 1

    def size(self, length: int, max_width: int | None = None) -> int:
        """The bytes that a sentence of this length adds to a chart."""
        widths = min(length, max_width or length)
        rows = widths * (2 * self.tables.phrases + self.labels) + 6 * self.tables.states
        return rows * length * self.dtype.itemsize

    def filled(
        self, problems: Sequence[Problem], words: Doubles, max_width: int | None = None
    ) -> Chart:
        """`words` has the tokens' weights. Spans wider than `max_width` are left out."""
        ring, tables, length = (
            self.ring,
            self.tables,
            max(len(problem.words) for problem in problems),
        )
        widths = min(length, max_width or length)
        first_word = (widths - 1) * tables.phrases
        # Rows are an odd number of cache lines apart, and vectors may be read past their ends.
        shape = first_word + tables.states, (length * len(problems) // LANES + 2) * LANES + 16
        chart = Chart(
            len(problems),
            length,
            widths,
            lanes.aligned(shape, self.dtype, ring.zero),
            lanes.aligned(shape, self.dtype),
            lanes.aligned((widths + 1, shape[1]), self.dtype, lanes.EMPTY),
            lanes.aligned((widths, self.labels, shape[1]), self.dtype, ring.zero),
        )
        chart.bottom[first_word:] = ring.zero
        chart.bottom[first_word:, word_lanes(problems)] = lifted(ring, words).T
        if self.labels:
            for sentence, problem in enumerate(problems):
                assert problem.span_scores is not None
                width, lane = span_places(len(problem.words), len(problems), sentence)
                fits = width <= widths
                scores = problem.span_scores[fits, : self.labels].astype(self.dtype)
                chart.spans[width[fits] - 1, :, lane[fits]] = (
                    np.exp(scores) if ring.is_scaled else scores
                )
        with lanes.flushing_to_zero():
            fill(ring, tables, chart, new_tile(tables, chart))
        return chart

    def roots(self, chart: Chart, lengths: Indices) -> tuple[Indices, Indices]:
        """The row and the lane of the start symbol over each sentence."""
        return (chart.widths - lengths) * self.tables.phrases, np.arange(chart.sentences)
