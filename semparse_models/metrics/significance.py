"""Tests of a difference between two systems' scores.

The paired bootstrap (Berg-Kirkpatrick et al. 2012) counts the variation between sentences, and so
compares two runs. Welch's t-test counts the variation between seeds, and so compares two methods.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from statistics import mean, variance
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from semparse_models.metrics.tally import Tally
from semparse_models.structures import Sentence

Counts = NDArray[np.float64]


class Tallying(Protocol):
    @property
    def headline(self) -> Tally: ...

    def add(self, gold: Sentence, system: Sentence) -> None: ...


def sentence_counts(scorer: Tallying, pairs: Iterable[tuple[Sentence, Sentence]]) -> Counts:
    """(sentences, 3): the gold, system and matched weight that each sentence adds to the tally."""
    totals = [astuple(scorer.headline)]
    for pair in pairs:
        scorer.add(*pair)
        totals.append(astuple(scorer.headline))
    return np.diff(np.array(totals, float), axis=0)


def _difference(totals: Counts) -> float:
    gold, system, matched = totals.reshape(2, 3).T
    first, second = 2 * matched / np.maximum(gold + system, 1e-9)
    return float(first - second)


def paired_bootstrap(first: Counts, second: Counts, samples: int = 10_000) -> dict[str, float]:
    """The first system's F1 minus the second's, with a 95% interval and a two-sided p-value.

    Sentences are drawn with replacement. The p-value is the share of draws whose difference is as
    far from the observed one as that is from zero.
    """
    has_items = first[:, :2].any(axis=1) | second[:, :2].any(axis=1)
    both = np.hstack([first, second])[has_items]
    random, count = np.random.default_rng(0), len(both)
    observed = _difference(both.sum(axis=0))
    draws = (
        np.bincount(random.integers(count or 1, size=count), minlength=count)
        for _ in range(samples)
    )
    differences = np.array([_difference(times @ both) for times in draws])
    extreme = np.abs(differences - observed) >= abs(observed) - 1e-12
    low, high = np.quantile(differences, [0.025, 0.975]).tolist()
    p_value = (int(extreme.sum()) + 1) / (samples + 1)
    return {"difference": observed, "low": low, "high": high, "p": p_value}


def welch_test(first: Sequence[float], second: Sequence[float]) -> dict[str, float]:
    """The first system's mean score minus the second's, with a 95% interval and a two-sided p.

    Each system has a score for each of its seeds. The answer has only the `difference` if the
    variation cannot be estimated: a system has one seed, or neither system's scores vary.
    """
    difference = mean(first) - mean(second)
    if min(len(first), len(second)) < 2 or variance(first) + variance(second) == 0:
        return {"difference": difference}
    of_first, of_second = variance(first) / len(first), variance(second) / len(second)
    error = math.sqrt(of_first + of_second)
    freedom = error**4 / (of_first**2 / (len(first) - 1) + of_second**2 / (len(second) - 1))
    margin = error * float(stdtrit(freedom, 0.975))
    return {
        "difference": difference,
        "low": difference - margin,
        "high": difference + margin,
        "p": 2 * float(stdtr(freedom, -abs(difference) / error)),
    }
