"""The paired bootstrap test of a difference in F1 (Berg-Kirkpatrick et al. 2012)."""

from collections.abc import Iterable
from dataclasses import astuple
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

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
