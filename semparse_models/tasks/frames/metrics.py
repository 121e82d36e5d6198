"""What the frames task reports beside the official score."""

from collections import Counter
from collections.abc import Collection

from semparse_models.metrics.calibration import calibration_error, correctness
from semparse_models.metrics.frames import FrameMetric
from semparse_models.structures import Ontology, Sentence


class GoldTargetMetric:
    """The official score from gold targets, and how well confidences foretell what is right."""

    def __init__(self, ontology: Ontology, ambiguous_units: Collection[str]) -> None:
        self._official = FrameMetric(ontology, ambiguous_units)
        # Each counts pairs of a confidence and whether its frame or argument was right.
        self._frames = Counter[tuple[float, bool]]()
        self._arguments = Counter[tuple[float, bool]]()

    def add(self, gold: Sentence, system: Sentence) -> None:
        self._official.add(gold, system)
        for expected, found in zip(gold.frames or (), system.frames or (), strict=True):
            is_right, *arguments_right = correctness(expected, found)
            self._frames[found.confidence or 0.0, is_right] += 1
            confidences = (confidence or 0.0 for _, confidence in found.rated_arguments())
            self._arguments.update(zip(confidences, arguments_right, strict=True))

    def results(self) -> dict[str, float]:
        results = self._official.results()
        rated = {
            "calibration_error": self._frames + self._arguments,
            "argument_calibration_error": self._arguments,
        }
        for name, pairs in rated.items():
            if pairs:
                confidences, right = zip(*pairs.elements(), strict=True)
                results[name] = calibration_error(confidences, right)
        return results
