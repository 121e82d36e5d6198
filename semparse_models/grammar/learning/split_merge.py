"""Latent substates by cycles of splitting, merging and smoothing (Petrov et al., 2006)."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.learning import estimation
from semparse_models.grammar.learning.estimation import Smoothing
from semparse_models.grammar.learning.treebank import Treebank
from semparse_models.grammar.learning.word_classes import WordClasses
from semparse_models.grammar.lexicon import Lexicon
from semparse_models.grammar.rules import Rules, first_states, symbols_of_states
from semparse_models.structures.parts import Doubles

#: The relative noise that breaks the symmetry between the two halves of a split state.
_NOISE = 0.1
#: A callback that gets the log likelihood at each step of EM.
OnStep = Callable[[float], None]


@dataclass(frozen=True)
class Schedule:
    """The steps of EM after each stage, and the share of the splits that are merged back."""

    split_steps: int = 50
    merge_steps: int = 20
    smooth_steps: int = 10
    merge_share: float = 0.5
    smoothing: Smoothing = field(default_factory=Smoothing)

    @property
    def steps(self) -> int:
        return self.split_steps + self.merge_steps + self.smooth_steps


class Estimate(NamedTuple):
    """A grammar, with the counts that it was made from and their log likelihood."""

    grammar: Grammar
    counts: list[Doubles]
    likelihood: float


class SplitMerge:
    def __init__(self, treebank: Treebank, schedule: Schedule) -> None:
        self._treebank, self._schedule = treebank, schedule
        self._classes = WordClasses(treebank.counts.lexicon, treebank.initial)

    def first(self) -> tuple[Grammar, float]:
        """The PCFG read off the trees, and their log likelihood."""
        grammar = self._treebank.counts
        counts = [rules.weights for rules in grammar.tables]
        weights = estimation.normalised(
            grammar, counts, estimation.state_totals(grammar, counts), None
        )
        likelihood = sum(
            count @ np.log(weight) for count, weight in zip(counts, weights, strict=True)
        )
        return self._finished(Estimate(grammar.reweighted(weights), counts, float(likelihood)))

    def cycle(
        self, grammar: Grammar, random: np.random.Generator, on_step: OnStep = lambda _: None
    ) -> tuple[Grammar, float]:
        """Runs one cycle of splitting, merging and smoothing on a grammar from `first` or `cycle`.

        Returns the new grammar, and the trees' log likelihood.
        """
        schedule = self._schedule
        split = self._em(self._split(grammar, random), schedule.split_steps, None, on_step)
        merged = self._em(self._merged(split), schedule.merge_steps, None, on_step)
        smooth = self._em(merged.grammar, schedule.smooth_steps, schedule.smoothing, on_step)
        return self._finished(smooth)

    def _em(
        self, grammar: Grammar, steps: int, smoothing: Smoothing | None, on_step: OnStep
    ) -> Estimate:
        smooth_words = self._classes.smoother(grammar, self._schedule.smoothing.signature)
        for _ in range(steps):
            likelihood, counts = self._treebank.expected(grammar)
            on_step(likelihood)
            smoothed = [*counts[:2], smooth_words(counts[2])]
            totals = estimation.state_totals(grammar, smoothed)
            grammar = grammar.reweighted(
                estimation.normalised(grammar, smoothed, totals, smoothing)
            )
        return Estimate(grammar, counts, likelihood)

    def _finished(self, estimate: Estimate) -> tuple[Grammar, float]:
        grammar, counts, likelihood = estimate
        totals = estimation.state_totals(grammar, counts)
        unknown = self._classes.unknown_words(grammar, counts[2])
        return estimation.finished(grammar, unknown, totals, self._schedule.smoothing), likelihood

    def _split(self, grammar: Grammar, random: np.random.Generator) -> Grammar:
        seen, rules = self._treebank.counts.lexicon, grammar.lexicon.rules
        words = Rules(
            grammar.sizes, seen.rules.symbols, rules.weights[: rules.offsets[len(seen.rules)]]
        )
        grammar = replace(grammar, lexicon=Lexicon(seen.words, [], seen.rows, words))

        groups = np.repeat(np.arange(grammar.sizes.sum()), 2)[1:]  # The start symbol stays whole.
        sizes = np.bincount(symbols_of_states(grammar.sizes)[groups])
        substates = np.array([substate for _, substate in grammar.states])
        ancestors = np.vstack([grammar.ancestors, substates])[:, groups]
        grammar = grammar.map_rules(lambda rules: rules.split(sizes, groups), ancestors)
        noisy = [
            table.weights * random.uniform(1 - _NOISE, 1 + _NOISE, len(table.weights))
            for table in grammar.tables
        ]
        totals = estimation.state_totals(grammar, noisy)
        return grammar.reweighted(estimation.normalised(grammar, noisy, totals, None))

    def _merged(self, estimate: Estimate) -> Grammar:
        grammar = estimate.grammar
        frequencies = estimation.state_totals(grammar, estimate.counts) + 1e-12
        table = self._treebank.merge_losses(grammar, frequencies)
        losses = table[np.arange(table.shape[1]) < grammar.sizes[:, None] // 2]
        merge_count = round(self._schedule.merge_share * len(losses))
        cheapest = np.argsort(losses, kind="stable")[:merge_count]
        is_new = np.ones(len(frequencies), np.int64)
        is_new[2 * cheapest + 2] = 0  # After the start symbol's, states come in pairs.
        numbers = np.cumsum(is_new)
        substates = numbers - np.repeat(numbers[first_states(grammar.sizes)[:-1]], grammar.sizes)
        return grammar.merged(substates, frequencies)
