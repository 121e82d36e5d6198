"""The CoNLL-2012 scores of coreference (Pradhan et al. 2014): MUC, B³, CEAF-e and their mean.

Singletons count. Mentions of a label that the gold document does not mark in full are left out of
both sides. A document that marks no label in full is scored on its pronouns, as GAP is.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from semparse_models.metrics.calibration import calibration_error_of_counts
from semparse_models.metrics.names import MentionIndex, judged_names, judged_speakers
from semparse_models.metrics.tally import Tally, ratio
from semparse_models.structures import Sentence
from semparse_models.structures.mentions import PRONOUN, coarse_label
from semparse_models.structures.parts import Doubles

_MASCULINE = ("he", "him", "his")


@dataclass
class _Score:
    """Precision and recall have numerators of their own."""

    recalled: float = 0.0
    gold: float = 0.0
    precise: float = 0.0
    system: float = 0.0

    def add(self, recalled: float, gold: float, precise: float, system: float) -> None:
        self.recalled, self.gold = self.recalled + float(recalled), self.gold + float(gold)
        self.precise, self.system = self.precise + float(precise), self.system + float(system)

    def results(self) -> dict[str, float]:
        recall, precision = ratio(self.recalled, self.gold), ratio(self.precise, self.system)
        f1 = ratio(2 * precision * recall, precision + recall)
        return {"precision": precision, "recall": recall, "f1": f1}


def _clusters(index: MentionIndex, labels: Sequence[str]) -> dict[tuple[int, int], int]:
    """Each mention's entity, numbered from 0."""
    numbers: dict[int, int] = {}
    return {
        extent: numbers.setdefault(mention.entity.number, len(numbers))
        for extent, mention in index.by_extent.items()
        if coarse_label(mention.label) in labels
    }


def _muc(shared: Doubles, sizes: Doubles) -> tuple[float, float]:
    return (shared - 1).clip(0).sum(), (sizes - 1).sum()


def _b_cubed(shared: Doubles, sizes: Doubles) -> tuple[float, float]:
    return (shared**2 / sizes[:, None]).sum(), sizes.sum()


def _pronoun_links(gold: MentionIndex, system: MentionIndex) -> Iterator[tuple[str, bool, bool]]:
    """For each pair of a pronoun and a name: its gender, and whether each side links the two."""
    pronouns = {extent: each for extent, each in gold.by_extent.items() if each.form == PRONOUN}
    for extent, pronoun in pronouns.items():
        gender = "masculine" if gold.text(extent) in _MASCULINE else "feminine"
        # The mention around "her" may be "her sister", which says nothing of the pronoun.
        found = system.headed_by(extent)
        heads = system.heads_of(found.entity.number) if found else []
        for (start, end), name in gold.by_extent.items():
            if name.form != PRONOUN:
                is_linked = any(first < end and start < last for first, last in heads)
                yield gender, name.entity.number == pronoun.entity.number, is_linked


class CoreferenceMetric:
    def __init__(self) -> None:
        self.muc, self.b_cubed, self.ceaf = _Score(), _Score(), _Score()
        self.mentions, self.masculine, self.feminine = Tally(), Tally(), Tally()
        self._documents = 0
        self._speakers = Counter[bool]()
        #: Counts pairs of a confidence and whether the mention's name was right.
        self._names = Counter[tuple[float, bool]]()

    def _add_clusters(
        self, gold: dict[tuple[int, int], int], system: dict[tuple[int, int], int]
    ) -> None:
        from scipy.optimize import linear_sum_assignment

        self.mentions.add(gold.keys(), system.keys())
        gold_sizes, system_sizes = (
            np.bincount(np.fromiter(side.values(), int)).astype(float) for side in (gold, system)
        )
        shared = np.zeros((len(gold_sizes), len(system_sizes)))
        for extent in gold.keys() & system.keys():
            shared[gold[extent], system[extent]] += 1
        self.muc.add(*_muc(shared, gold_sizes), *_muc(shared.T, system_sizes))
        self.b_cubed.add(*_b_cubed(shared, gold_sizes), *_b_cubed(shared.T, system_sizes))
        similarities = 2 * shared / (gold_sizes[:, None] + system_sizes)
        best = similarities[linear_sum_assignment(similarities, maximize=True)].sum()
        self.ceaf.add(best, len(gold_sizes), best, len(system_sizes))

    def add(self, gold: Sequence[Sentence], system: Sequence[Sentence]) -> None:
        expected, found = MentionIndex(gold), MentionIndex(system)
        self._documents += 1
        if labels := expected.marked_labels:
            self._add_clusters(_clusters(expected, labels), _clusters(found, labels))
        else:
            for gender, is_gold, is_found in _pronoun_links(expected, found):
                getattr(self, gender).add([True] * is_gold, [True] * is_found)
        self._speakers.update(judged_speakers(expected, found))
        for mention, is_right in judged_names(gold, system):
            self._names[mention.confidence or 0.0, is_right] += 1

    def results(self) -> dict[str, float]:
        results: dict[str, float] = {}
        if self.mentions.gold or not (self.masculine.gold or self.feminine.gold):
            scores = {name: getattr(self, name).results() for name in ("muc", "b_cubed", "ceaf")}
            results["f1"] = sum(score["f1"] for score in scores.values()) / len(scores)
            results |= {
                f"{name}_{figure}": value
                for name, score in scores.items()
                for figure, value in score.items()
            }
            results |= self.mentions.results("mention_")
        for gender in ("masculine", "feminine"):
            if (tally := getattr(self, gender)).gold:
                results[f"{gender}_f1"] = tally.results()["f1"]
        if self._speakers:
            results["speaker_accuracy"] = self._speakers[True] / self._speakers.total()
        if self._names:
            results["calibration_error"] = calibration_error_of_counts(self._names)
        return results | {"documents": self._documents}
