"""Each task's share of the loss, for the metrics and the curves."""

from collections import Counter, defaultdict
from collections.abc import Iterable


class TaskLosses:
    """A task's loss is its mean over the sentences that are annotated for that task."""

    def __init__(self, parts: Iterable["TaskLosses"] = ()) -> None:
        self._sums = defaultdict[str, float](float)
        self._sentences = Counter[str]()
        for part in parts:
            self.update(part)

    def add(self, task: str, summed_loss: float, sentences: int) -> None:
        self._sums[task] += summed_loss
        self._sentences[task] += sentences

    def update(self, other: "TaskLosses") -> None:
        for task, summed_loss in other._sums.items():
            self.add(task, summed_loss, other._sentences[task])

    def results(self) -> dict[str, float]:
        return {
            f"{task}_loss": self._sums[task] / count
            for task, count in sorted(self._sentences.items())
        }
