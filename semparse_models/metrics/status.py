"""How often an event gets the right status, modality and cue."""

from collections import Counter
from collections.abc import Iterable

from semparse_models.metrics.calibration import calibration_error_of_counts
from semparse_models.metrics.tally import Tally
from semparse_models.structures.statuses import ASSERTED, EventStatus


class StatusScore:
    """Each figure leaves out the words whose gold annotation lacks what it measures, such as a cue.

    - `accuracy` is the share of events with the right status, and `unasserted_accuracy` is that
      share among the events that are not asserted.
    - `f1` scores finding the events that are not asserted, each with its right status.
    - `modality_accuracy` is the share of uncertain events with the right status and modality.
    - `cue_accuracy` is the share of gold cues that the predicted cue overlaps.
    - `event_f1` scores telling events from other words.
    """

    def __init__(self) -> None:
        self._right, self._judged = Counter[str](), Counter[str]()
        self._unasserted, self._events = Tally(), Tally()
        self._confidences = Counter[tuple[float, bool]]()

    def _judge(self, figure: str, is_right: bool) -> None:
        self._judged[figure] += 1
        self._right[figure] += is_right

    def add_pairs(self, pairs: Iterable[tuple[EventStatus, EventStatus]]) -> None:
        """Each pair is the gold and the predicted status of one word."""
        for gold, system in pairs:
            self._events.add(*(["event"] * each.is_event for each in (gold, system)))
            if gold.status is None:
                continue
            is_right = system.status == gold.status
            self._judge("accuracy", is_right)
            self._unasserted.add(*({each.status} - {ASSERTED} for each in (gold, system)))
            if gold.status != ASSERTED:
                self._judge("unasserted_accuracy", is_right)
            if gold.modality:
                self._judge("modality_accuracy", system.modality == gold.modality)
            if gold.cue:
                self._judge("cue_accuracy", not set(gold.cue).isdisjoint(system.cue))
            if system.confidence is not None:
                self._confidences[system.confidence, is_right] += 1

    def results(self) -> dict[str, float]:
        results = {figure: self._right[figure] / count for figure, count in self._judged.items()}
        results["f1"] = self._unasserted.results()["f1"]
        results["event_f1"] = self._events.results()["f1"]
        if self._confidences:
            results["calibration_error"] = calibration_error_of_counts(self._confidences)
        return results
