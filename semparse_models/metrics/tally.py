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


def _absorb(total: Any, other: Any) -> Any:
    for name, own in vars(total).items():
        if type(own) in (int, float, Counter):
            setattr(total, name, own + getattr(other, name))
        elif hasattr(own, "results"):
            _absorb(own, getattr(other, name))
    return total


def merged(scorers: Iterable[Any]) -> Any:
    """The first, with the others' numbers and Counters added to its own, or `None`."""
    present = [own for own in scorers if own is not None]
    return reduce(_absorb, present) if present else None
