"""The scores of `conlleval` and seqeval: a span is right if its label and both its ends are."""

from collections import Counter

from semparse_models.metrics.calibration import calibration_error_of_counts
from semparse_models.metrics.tally import Tally
from semparse_models.structures import Sentence
from semparse_models.structures.spans import ENTITIES, Spans


def spans_of(sentence: Sentence) -> Spans:
    return sentence.annotation(ENTITIES) or Spans()


class SpanMetric:
    """Precision, recall and F1 over all spans, and the F1 of each label."""

    def __init__(self) -> None:
        self.headline = Tally()
        self._sentences = 0
        # By label: the gold and system spans together, and the right ones.
        self._counted, self._matched = Counter[str](), Counter[str]()
        #: Counts pairs of a confidence and whether its span was right.
        self._outcomes = Counter[tuple[float, bool]]()

    def add(self, gold: Sentence, system: Sentence) -> None:
        expected, found = ({span[:3] for span in spans_of(side)} for side in (gold, system))
        self._sentences += 1
        self.headline.add(expected, found)
        self._counted.update(label for label, _, _ in [*expected, *found])
        self._matched.update(label for label, _, _ in expected & found)
        for span in spans_of(system):
            if span.confidence is not None:
                self._outcomes[span.confidence, span[:3] in expected] += 1

    def results(self) -> dict[str, float]:
        results = self.headline.results()
        for label, count in sorted(self._counted.items()):
            results[f"{label}_f1"] = 2 * self._matched[label] / count
        if self._outcomes:
            results["calibration_error"] = calibration_error_of_counts(self._outcomes)
        return results | {"spans": self.headline.gold, "sentences": self._sentences}
