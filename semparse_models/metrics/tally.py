"""Precision, recall and F1."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@dataclass
class Tally:
    gold: float = 0
    system: float = 0
    matched: float = 0

    def add(self, gold: Iterable[Hashable], system: Iterable[Hashable]) -> bool:
        """Counts two multisets, and says whether they are equal."""
        expected, found = Counter(gold), Counter(system)
        self.gold += expected.total()
        self.system += found.total()
        self.matched += (expected & found).total()
        return expected == found

    def results(self, prefix: str = "") -> dict[str, float]:
        return {
            f"{prefix}precision": ratio(self.matched, self.system),
            f"{prefix}recall": ratio(self.matched, self.gold),
            f"{prefix}f1": ratio(2 * self.matched, self.gold + self.system),
        }


def _add_counts(total: Any, other: Any) -> Any:
    for name, value in vars(total).items():
        if type(value) in (int, float, Counter):
            setattr(total, name, value + getattr(other, name))
        elif hasattr(value, "results"):
            _add_counts(value, getattr(other, name))
    return total


def merged(metrics: Iterable[Any]) -> Any:
    """One metric from those of several workers, or `None` if they all are.

    It is the first, with the others' numbers and Counters added to its own, and likewise for any
    metric or tally that it holds.
    """
    present = [metric for metric in metrics if metric is not None]
    return reduce(_add_counts, present) if present else None
