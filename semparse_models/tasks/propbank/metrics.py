"""What the PropBank task reports."""

from collections import Counter

from semparse_models.metrics.propbank import FactualityMetric, PropBankMetric
from semparse_models.structures import Sentence


class GivenPredicateMetric:
    """The official score, rolesets and factuality, each if the gold sentences have it."""

    def __init__(self) -> None:
        self._roles, self._factuality = PropBankMetric(), FactualityMetric()

    def add(self, gold: Sentence, system: Sentence) -> None:
        self._roles.add(gold, system)
        self._factuality.add(gold, system)

    def results(self) -> dict[str, float]:
        roles, factuality = self._roles.results(), self._factuality.results()
        results = roles if roles["sentences"] else {}
        return results | (factuality if factuality["factuality_coverage"] else {})


class FoundPredicateMetric:
    """For a parse that finds its own predicates. Its recall of verbs goes by the gold tags."""

    def __init__(self) -> None:
        self._roles, self._verbs = PropBankMetric(), Counter[bool]()

    def add(self, gold: Sentence, system: Sentence) -> None:
        self._roles.add(gold, system)
        found = {proposition.target[0] for proposition in system.propositions or ()}
        for predicate, *_ in (proposition.target for proposition in gold.propositions or ()):
            if gold.tags and (gold.tags[predicate] or "").startswith("VB"):
                self._verbs[predicate in found] += 1

    def results(self) -> dict[str, float]:
        roles = self._roles.results()
        results = {name: value for name, value in roles.items() if name.startswith("predicate_")}
        if self._verbs:
            results["verb_recall"] = self._verbs[True] / self._verbs.total()
        return results | {"end_to_end_f1": roles["f1"]}
