"""How well a system does when it must find the targets too."""

from collections.abc import Hashable

from semparse_models.metrics.frames import FrameMetric
from semparse_models.metrics.tally import Tally
from semparse_models.structures import Ontology, Sentence


def _targets(sentence: Sentence) -> set[Hashable]:
    return {tuple(sentence.target_characters(frame)) for frame in sentence.frames or ()}


def _roles(sentence: Sentence) -> set[Hashable]:
    return {
        (tuple(sentence.target_characters(frame)), frame.name, role, sentence.characters(*span))
        for frame in sentence.frames or ()
        for role, *span in frame.arguments
    }


def is_scored(gold: Sentence) -> bool:
    """FrameNet's convention: a sentence counts if it has a target, or is known to have none."""
    return bool(gold.frames) or (gold.frames is not None and not gold.partial)


class TargetMetric:
    """Scores predicted targets, each of which must match a gold target's characters exactly."""

    def __init__(self) -> None:
        self._tally = Tally()

    def add(self, gold: Sentence, system: Sentence) -> None:
        if is_scored(gold):
            self._tally.add(_targets(gold), _targets(system))

    def results(self) -> dict[str, float]:
        return self._tally.results("target_")


class EndToEndMetric:
    """Scores a parse from predicted targets in three ways.

    It reports the targets alone, the official frame F1, and an F1 of roles in which a role is right
    only if its target, frame and span are right too. Each counts false alarms in a sentence
    that is known to have no frame.
    """

    def __init__(self, ontology: Ontology) -> None:
        self._targets, self._official = TargetMetric(), FrameMetric(ontology, ())
        self._roles = Tally()

    def add(self, gold: Sentence, system: Sentence) -> None:
        self._targets.add(gold, system)
        if is_scored(gold):
            self._official.count(gold, system)
            self._roles.add(_roles(gold), _roles(system))

    def results(self) -> dict[str, float]:
        return self._targets.results() | {
            "end_to_end_f1": self._official.results()["f1"],
            "end_to_end_role_f1": self._roles.results()["f1"],
        }
