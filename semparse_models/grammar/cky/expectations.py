"""Exact sums over all derivations: a sentence's probability, marginals and expected counts."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from semparse_models import lanes
from semparse_models.grammar.chains import Chains
from semparse_models.grammar.cky import batches
from semparse_models.grammar.cky.batches import MEMORY, Problem, word_weights
from semparse_models.grammar.cky.charts import Charts, span_places, word_lanes
from semparse_models.grammar.cky.inside import Chart, new_tile
from semparse_models.grammar.cky.outside import Expected, expect
from semparse_models.grammar.cky.semirings import LogSums, Sums, lifted
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import first_states
from semparse_models.structures.parts import Doubles, Indices
from semparse_models.threads import core_count, parallel_map

#: If scaled values get this small, the product of two is close to underflowing a double.
_RISKY = 1e-130
_RISKY_SCORE = 100


class Marginals(NamedTuple):
    """How often each symbol or label is expected over each of `all_spans`.

    A sentence with no derivation has a log weight of minus infinity, and zeros.
    """

    log_weight: float
    symbols: Doubles  # (spans, symbols), tags included. Valid if the chains are a closure
    labels: Doubles  # (spans, labels). Valid if the chains have labels


class Counts(NamedTuple):
    """The expected count of each entry of the rules, over the sentences that have a derivation."""

    log_weights: Doubles  # (sentences,)
    binary: Doubles
    unary: Doubles
    words: Doubles  # (the lexicon's rows, states). The last row is for unknown words

    @classmethod
    def blank(cls, grammar: Grammar, sentences: int) -> "Counts":
        words = np.zeros((len(grammar.lexicon.first_entries) - 1, len(grammar.states)))
        binary, unary = (np.zeros(len(rules.weights)) for rules in (grammar.binary, grammar.unary))
        return cls(np.zeros(sentences), binary, unary, words)

    def add_words(self, grammar: Grammar, problems: Sequence[Problem], tags: Doubles) -> None:
        """`tags` is (tokens, states)."""
        np.add.at(
            self.words, grammar.lexicon.look_up([problem.words for problem in problems])[:, 0], tags
        )


class _Filled(NamedTuple):
    charts: Charts
    chart: Chart
    log_weights: Doubles
    roots: tuple[Indices, Indices]


class Expectations:
    """The inside-outside algorithm, with no pruning.

    It sums scaled doubles, and falls back on log space for a chart whose values might underflow.
    """

    def __init__(self, grammar: Grammar, chains: Chains, memory: int = MEMORY) -> None:
        self._grammar, self._chains, self._memory = grammar, chains, memory
        self._scaled = Charts(Sums(), grammar, chains, np.float64)

    @cached_property
    def _logarithmic(self) -> Charts:
        return Charts(LogSums(), self._grammar, self._chains, np.float64)

    @cached_property
    def _has_extreme_weights(self) -> bool:
        grammar = self._grammar
        weights = np.concatenate(
            [rules.weights for rules in (grammar.binary, self._chains.rules, grammar.lexicon.rules)]
        )
        return bool((np.abs(np.log(weights[weights > 0])) > 2 * _RISKY_SCORE).any())

    def _size(self, length: int) -> int:
        return 2 * self._scaled.size(length)

    def _filled(self, problems: Sequence[Problem]) -> _Filled:
        words = word_weights(self._grammar, problems)
        lengths = np.array([len(problem.words) for problem in problems])
        scores = [problem.span_scores for problem in problems if problem.span_scores is not None]
        largest_scores = (np.abs(table).max(where=table > -np.inf, initial=0) for table in scores)
        if not self._has_extreme_weights and all(score < _RISKY_SCORE for score in largest_scores):
            chart = self._scaled.filled(problems, words)
            if chart.top.min(where=chart.top > 0, initial=1) > _RISKY:
                roots = self._scaled.roots(chart, lengths)
                exponents = chart.scales[lengths, roots[1]]
                logs = lifted(LogSums(), chart.top[roots]) + exponents * np.log(2)
                return _Filled(self._scaled, chart, logs, roots)
        chart = self._logarithmic.filled(problems, words)
        roots = self._logarithmic.roots(chart, lengths)
        return _Filled(self._logarithmic, chart, chart.top[roots], roots)

    def _expected(self, filled: _Filled, counting: bool) -> Expected:
        (charts, chart, logs, roots), grammar = filled, self._grammar
        ring, tables = charts.ring, charts.tables
        expected = Expected(
            lanes.aligned(chart.top.shape, float, ring.zero),
            lanes.aligned((tables.states, chart.top.shape[1]), float, 0),
            lanes.aligned(chart.spans.shape, float, 0),
            *(np.zeros(len(rules.weights) * counting) for rules in (grammar.binary, grammar.unary)),
        )
        derived = roots[0][logs > -np.inf], roots[1][logs > -np.inf]
        expected.states[derived] = 1 / chart.top[derived] if ring.is_scaled else -chart.top[derived]
        with lanes.flushing_to_zero():
            expect(ring, tables, chart, new_tile(tables, chart), new_tile(tables, chart), expected)
        return expected

    def log_weights(self, problems: Sequence[Problem]) -> list[float]:
        """The log of each sentence's summed weight: for a PCFG, of its probability."""
        return batches.in_groups(
            lambda group: self._filled(group).log_weights.tolist(),
            problems,
            self._size,
            self._memory,
        )

    def marginals(self, problems: Sequence[Problem]) -> list[Marginals]:
        return batches.in_groups(self._marginals, problems, self._size, self._memory)

    def _marginals(self, problems: Sequence[Problem]) -> list[Marginals]:
        filled, phrases = self._filled(problems), self._grammar.phrases
        expected, firsts = self._expected(filled, False), first_states(self._grammar.sizes)
        found = []
        for sentence, problem in enumerate(problems):
            width, lane = span_places(len(problem.words), len(problems), sentence)
            rows = (filled.chart.widths - width)[:, None] * phrases + np.arange(firsts[-1])
            states = expected.states[rows, lane[:, None]]
            states[width > 1, phrases:] = 0
            symbols = np.add.reduceat(states, firsts[:-1], axis=1)
            labels = expected.labels[width - 1, :, lane]
            found.append(Marginals(float(filled.log_weights[sentence]), symbols, labels))
        return found

    def counts(self, problems: Sequence[Problem]) -> Counts:
        planned = list(batches.groups(problems, self._size, self._memory // core_count()))

        def count(group: list[int]) -> tuple[Doubles, Doubles, Doubles, Doubles]:
            members = [problems[index] for index in group]
            filled = self._filled(members)
            expected = self._expected(filled, True)
            tags = expected.tags[:, word_lanes(members)].T
            return filled.log_weights, expected.binary, expected.unary, tags

        totals = Counts.blank(self._grammar, len(problems))
        for group, found in zip(planned, parallel_map(count, planned), strict=True):
            totals.log_weights[group], binary, unary, tags = found
            totals.binary[:] += binary
            totals.unary[:] += unary
            totals.add_words(self._grammar, [problems[index] for index in group], tags)
        return totals
