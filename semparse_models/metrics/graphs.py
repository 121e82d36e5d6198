"""The scorer of the SemEval-2015 task on semantic dependency parsing."""

from semparse_models.metrics.tally import Tally, ratio
from semparse_models.structures import Arc, Sentence

_ROOT = -1


def _arcs(sentence: Sentence) -> set[Arc]:
    """The arcs, with one from a virtual root to each top."""
    if sentence.graph is None:
        return set()
    return {*sentence.graph.arcs, *(Arc(_ROOT, top, "") for top in sentence.graph.tops)}


class GraphMetric:
    """The headline figures are labelled, and include tops."""

    def __init__(self) -> None:
        self.headline, self._unlabelled, self._without_tops = Tally(), Tally(), Tally()
        self._sentences = self._exact = 0

    def add(self, gold: Sentence, system: Sentence) -> None:
        sides = _arcs(gold), _arcs(system)
        self._sentences += 1
        self._exact += self.headline.add(*sides)
        self._unlabelled.add(*({arc[:2] for arc in arcs} for arcs in sides))
        self._without_tops.add(*({arc for arc in arcs if arc.head != _ROOT} for arcs in sides))

    def results(self) -> dict[str, float]:
        return {
            **self.headline.results(),
            **self._unlabelled.results("unlabelled_"),
            **self._without_tops.results("without_tops_"),
            "exact_match": ratio(self._exact, self._sentences),
            "sentences": self._sentences,
        }
