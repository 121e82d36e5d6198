"""What the PropBank task reports."""

from collections import Counter

from semparse_models.metrics.calibration import calibration_error
from semparse_models.metrics.propbank import FactualityMetric, PropBankMetric, has_role_annotation
from semparse_models.structures import Sentence


class GivenPredicateMetric:
    """The official score, rolesets and factuality, each if the gold sentences have it."""

    def __init__(self) -> None:
        self._roles, self._factuality = PropBankMetric(), FactualityMetric()
        #: Pairs of a confidence and whether its roleset or argument was right.
        self._confidences = Counter[tuple[float, bool]]()

    def add(self, gold: Sentence, system: Sentence) -> None:
        self._roles.add(gold, system)
        self._factuality.add(gold, system)
        if not has_role_annotation(gold):
            return
        for expected, found in zip(gold.propositions or (), system.propositions or (), strict=True):
            self._confidences[found.confidence or 0.0, found.name == expected.name] += 1
            for argument, confidence in found.rated_arguments():
                self._confidences[confidence or 0.0, argument in expected.arguments] += 1

    def results(self) -> dict[str, float]:
        roles, factuality = self._roles.results(), self._factuality.results()
        results = roles if roles["sentences"] else {}
        if self._confidences:
            confidences, right = zip(*self._confidences.elements(), strict=True)
            results["calibration_error"] = calibration_error(confidences, right)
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
