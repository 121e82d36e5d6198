"""CoNLL-2005's scorer of PropBank arguments, `srl-eval.pl`, and the measures of factuality.

A gold proposition and a system's are of the same predicate if their targets begin at the same
token. Neither the particles nor the roleset need agree.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from semparse_models.metrics.tally import Tally, ratio
from semparse_models.structures import Frame, Sentence

_CONTINUATION = "C-"
#: A variance under this is only the rounding error of the sums, and the ratings are all the same.
_LEAST_VARIANCE = 1e-9


class _WholeArgument(NamedTuple):
    """An argument with its continuations, which is what the official scorer counts."""

    role: str
    pieces: tuple[tuple[int, int], ...]


def _whole_arguments(proposition: Frame | None) -> list[_WholeArgument]:
    """A `C-ARG1` continues the nearest `ARG1` before it. With none, it counts as an `ARG1`."""
    if proposition is None:
        return []
    arguments: list[tuple[str, list[tuple[int, int]]]] = []
    latest_pieces: dict[str, list[tuple[int, int]]] = {}
    for label, start, end in sorted(proposition.arguments, key=lambda argument: argument.start):
        role = label.removeprefix(_CONTINUATION)
        if label == role or role not in latest_pieces:
            latest_pieces[role] = []
            arguments.append((role, latest_pieces[role]))
        latest_pieces[role].append((start, end))
    return [_WholeArgument(role, tuple(pieces)) for role, pieces in arguments if role != "V"]


def _by_predicate(sentence: Sentence) -> dict[int, Frame]:
    return {proposition.target[0]: proposition for proposition in sentence.propositions or ()}


def has_role_annotation(sentence: Sentence) -> bool:
    """False if propositions are not annotated, or are bare targets as in a factuality corpus."""
    if sentence.propositions is None:
        return False
    if not sentence.propositions:
        return not sentence.partial_propositions
    return any(
        proposition.name is not None or proposition.arguments
        for proposition in sentence.propositions
    )


def marks_every_predicate(sentence: Sentence) -> bool:
    """Whether each of the sentence's predicates has a proposition with its roles."""
    return has_role_annotation(sentence) and not sentence.partial_propositions


class PropBankMetric:
    """An argument is right if its predicate, its role and the spans of all its pieces are.

    Where both sides have the same predicates, the headline figures are the official scorer's. The
    arguments of a predicate that the system lacks are missed, as they are there. Those of a
    predicate that the system adds are spurious, whereas the official scorer ignores them. They
    are ignored here too if the gold sentence may leave predicates out.

    Roleset accuracy is over the gold predicates that have a roleset and that the system found.
    """

    def __init__(self) -> None:
        self.headline, self._predicates = Tally(), Tally()
        self._counts: Counter[str] = Counter()

    def add(self, gold: Sentence, system: Sentence) -> None:
        if not has_role_annotation(gold):
            return
        expected, found = _by_predicate(gold), _by_predicate(system)
        if gold.partial_propositions:
            found = {predicate: found[predicate] for predicate in found.keys() & expected.keys()}
        self._counts["sentences"] += 1
        self._predicates.add(expected.keys(), found.keys())
        for predicate in expected.keys() | found.keys():
            gold_proposition, system_proposition = expected.get(predicate), found.get(predicate)
            has_same_arguments = self.headline.add(
                _whole_arguments(gold_proposition), _whole_arguments(system_proposition)
            )
            if gold_proposition is None or system_proposition is None:
                continue
            self._counts["perfect"] += has_same_arguments
            if gold_proposition.name is not None:
                self._counts["rolesets"] += 1
                self._counts["right_rolesets"] += gold_proposition.name == system_proposition.name

    def results(self) -> dict[str, float]:
        return {
            **self.headline.results(),
            "perfect_propositions": ratio(self._counts["perfect"], self._predicates.gold),
            **self._predicates.results("predicate_"),
            "roleset_accuracy": ratio(self._counts["right_rolesets"], self._counts["rolesets"]),
            "propositions": int(self._predicates.gold),
            "sentences": self._counts["sentences"],
        }


def _ratings(sentence: Sentence) -> Iterator[tuple[int, float]]:
    for predicate, proposition in _by_predicate(sentence).items():
        if proposition.factuality is not None:
            # A NumPy number would make the sums NumPy's too, and `tally.merged` would skip them.
            yield predicate, float(proposition.factuality)


class FactualityMetric:
    """Pearson's correlation and the mean absolute error, over the tokens that both sides rate.

    Coverage is the share of the gold ratings that those are. The correlation is 0 where it is not
    defined, which is when all the ratings of one side are the same.
    """

    def __init__(self) -> None:
        # The sums are not in a Counter, because adding Counters drops what is negative.
        self._gold_ratings = self._pairs = 0
        self._gold_sum = self._system_sum = 0.0
        self._gold_squares = self._system_squares = self._products = 0.0
        self._absolute_errors = 0.0

    def add(self, gold: Sentence, system: Sentence) -> None:
        system_ratings = dict(_ratings(system))
        for token, gold_rating in _ratings(gold):
            self._gold_ratings += 1
            if (system_rating := system_ratings.get(token)) is None:
                continue
            self._pairs += 1
            self._gold_sum += gold_rating
            self._system_sum += system_rating
            self._gold_squares += gold_rating**2
            self._system_squares += system_rating**2
            self._products += gold_rating * system_rating
            self._absolute_errors += abs(gold_rating - system_rating)

    def _correlation(self) -> float:
        gold_mean = ratio(self._gold_sum, self._pairs)
        system_mean = ratio(self._system_sum, self._pairs)
        gold_variance = ratio(self._gold_squares, self._pairs) - gold_mean**2
        system_variance = ratio(self._system_squares, self._pairs) - system_mean**2
        if min(gold_variance, system_variance) < _LEAST_VARIANCE:
            return 0.0
        covariance = self._products / self._pairs - gold_mean * system_mean
        return covariance / math.sqrt(gold_variance * system_variance)

    def results(self) -> dict[str, float]:
        return {
            "factuality_correlation": self._correlation(),
            "factuality_mean_error": ratio(self._absolute_errors, self._pairs),
            "factuality_coverage": ratio(self._pairs, self._gold_ratings),
            "factuality_events": self._gold_ratings,
        }
