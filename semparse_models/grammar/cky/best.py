"""Viterbi parsing: the best derivation, or else the best sequence of phrases over the words."""

from collections.abc import Sequence

import numpy as np

from semparse_models.grammar.chains import Chains
from semparse_models.grammar.cky.batches import MEMORY, Derivation, Problem, in_groups, word_weights
from semparse_models.grammar.cky.charts import Charts
from semparse_models.grammar.cky.inside import Chart
from semparse_models.grammar.cky.semirings import Maxima
from semparse_models.grammar.cky.tables import expansions_of
from semparse_models.grammar.cky.viterbi import descend
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import NONE
from semparse_models.structures.parts import Doubles, Indices

#: The log weight of a word that has no tag, when a sentence is covered by phrases. It is the same
#: in every cover, so any finite number would do.
_UNTAGGED = -100.0


class Viterbi:
    """With `max_width`, no span is wider, and time and memory are linear in a sentence's length."""

    def __init__(
        self, grammar: Grammar, chains: Chains, max_width: int | None = None, memory: int = MEMORY
    ) -> None:
        self.grammar, self.chains = grammar, chains
        self._max_width, self._memory = max_width, memory
        self.charts = Charts(Maxima(), grammar, chains, np.float32)
        self.expansions = expansions_of(Maxima(), grammar, chains)

    def __call__(self, problems: Sequence[Problem]) -> list[Derivation]:
        def size(length: int) -> int:
            return self.charts.size(length, self._max_width)

        return in_groups(self._of_group, problems, size, self._memory)

    def _of_group(self, problems: Sequence[Problem]) -> list[Derivation]:
        chart = self.charts.filled(problems, word_weights(self.grammar, problems), self._max_width)
        return [
            self._read(chart, sentence, len(problem.words))
            for sentence, problem in enumerate(problems)
        ]

    def _read(self, chart: Chart, sentence: int, length: int) -> Derivation:
        row = (chart.widths - length) * self.grammar.phrases
        is_whole = bool(row >= 0 and chart.top[row, sentence] > -np.inf)
        if is_whole:
            pieces, score = np.array([[0, length, 0]]), float(chart.top[row, sentence])
        else:
            pieces, score = self._cover(chart, sentence, length)
        spans = np.empty((2 * (pieces[:, 1] - pieces[:, 0]).sum() - len(pieces), 3), np.int64)
        spans[: len(pieces)] = pieces
        descend(self.expansions, chart, sentence, spans, len(pieces))
        spans[:, 2] = self.chains.rules.owners[spans[:, 2]]
        return Derivation(spans, score, is_whole)

    def _priors(self) -> Doubles:
        """Each state's log prior as a piece of a cover, which is its relative frequency.

        Symbols that trees do not show, such as `@NP`, cannot be pieces.
        """
        grammar = self.grammar
        is_shown = np.repeat([label is not None for label in grammar.labels], grammar.sizes)
        return np.where(is_shown, np.log(grammar.frequencies / grammar.frequencies.sum()), -np.inf)

    def _cover(self, chart: Chart, sentence: int, length: int) -> tuple[Indices, float]:
        """The best sequence of phrases over a sentence that has no derivation, and its score.

        Each row has a phrase's start, end and state. A word that has no tag is in no phrase.
        """
        priors, phrases = self._priors(), self.grammar.phrases
        lanes = slice(sentence, length * chart.sentences, chart.sentences)
        scores = np.empty((chart.widths + 1, length))
        states = np.empty(scores.shape, np.int64)
        for width in range(1, chart.widths + 1):
            first_row = (chart.widths - width) * phrases
            inside = chart.top[first_row : first_row + phrases if width > 1 else None]
            weighted = inside[:, lanes] + priors[: len(inside), None]
            scores[width], states[width] = weighted.max(axis=0), weighted.argmax(axis=0)
        is_untagged = scores[1] == -np.inf
        states[1, is_untagged], scores[1, is_untagged] = NONE, _UNTAGGED

        totals, widths = np.zeros(length + 1), np.zeros(length + 1, np.int64)
        for end in range(1, length + 1):
            tried = np.arange(1, min(end, chart.widths) + 1)
            candidates = totals[end - tried] + scores[tried, end - tried]
            totals[end], widths[end] = candidates.max(), tried[candidates.argmax()]
        pieces, end = [], length
        while end:
            start = end - widths[end]
            pieces.append((start, end, states[widths[end], start]))
            end = start
        found = np.array(pieces)
        return found[found[:, 2] != NONE], float(totals[length])
