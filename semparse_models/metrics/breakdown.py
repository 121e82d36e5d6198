"""Where a system goes wrong: the paper's Table 6 and Figure 3, and the commonest confusions."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from semparse_models.metrics.calibration import calibration_error, reliability
from semparse_models.metrics.dependencies import attachments
from semparse_models.metrics.frames import by_target
from semparse_models.metrics.spans import spans_of
from semparse_models.metrics.tally import ratio
from semparse_models.structures import Frame, Sentence

#: `other` is a predicted argument that overlaps only gold ones of other roles and spans.
ERRORS = ("frame", "role", "span", "spurious", "missing", "other")
_LENGTH_BASE = 1.6
_COMMONEST = 10

Pairs = Iterable[tuple[Sentence, Sentence]]


class _Argument(NamedTuple):
    """An argument. Its span is in characters, since a system may tokenize differently."""

    role: str
    span: tuple[int, int]
    tokens: int
    confidence: float | None

    def overlaps(self, other: "_Argument") -> bool:
        return self.span[0] < other.span[1] and other.span[0] < self.span[1]


class _Parse(NamedTuple):
    frame: Frame
    arguments: list[_Argument]

    @classmethod
    def of(cls, sentence: Sentence, frame: Frame) -> "_Parse":
        arguments = [
            _Argument(role, sentence.characters(start, end), end - start, confidence)
            for (role, start, end), confidence in frame.rated_arguments()
        ]
        return cls(frame, arguments)

    def correctness(self, other: "_Parse") -> list[bool]:
        """For each argument, whether the other parse has it under the same frame."""
        theirs = {
            argument[:2] for argument in other.arguments if self.frame.name == other.frame.name
        }
        return [argument[:2] in theirs for argument in self.arguments]


def _shared_targets(pairs: Pairs) -> Iterator[tuple[_Parse, _Parse]]:
    for gold, system in pairs:
        found = by_target(system)
        for target, frames in by_target(gold).items():
            if target in found:  # Of two frames on one target, the official scorer keeps the last.
                yield _Parse.of(gold, frames[-1]), _Parse.of(system, found[target][-1])


def _error(argument: _Argument, gold: list[_Argument]) -> str | None:
    if roles := {other.role for other in gold if other.span == argument.span}:
        return None if argument.role in roles else "role"
    if roles := {other.role for other in gold if other.overlaps(argument)}:
        return "span" if argument.role in roles else "other"
    return "spurious"


def errors(pairs: Pairs) -> dict[str, int]:
    """Counts of `ERRORS` at the targets that both sides have, and of `role_in_right_frame`."""
    counts = Counter[str | None]()
    for gold, system in _shared_targets(pairs):
        kinds = [_error(argument, gold.arguments) for argument in system.arguments]
        is_right = gold.frame.name == system.frame.name
        counts.update(kinds, frame=not is_right, role_in_right_frame=is_right * kinds.count("role"))
        counts["missing"] += sum(
            not any(map(argument.overlaps, system.arguments)) for argument in gold.arguments
        )
    return {kind: int(counts[kind]) for kind in (*ERRORS, "role_in_right_frame")}


def by_length(pairs: Pairs) -> list[dict[str, Any]]:
    """Precision and recall of arguments by length, in bins of ⌊log₁.₆ tokens⌋.

    A figure is `None` if its bin has no argument to compute it from.
    """
    bins: dict[int, Counter[str]] = defaultdict(Counter)
    for gold, system in _shared_targets(pairs):
        for side, parse, other in ("gold", gold, system), ("system", system, gold):
            for argument, right in zip(parse.arguments, parse.correctness(other), strict=True):
                bin_number = int(math.log(argument.tokens, _LENGTH_BASE))
                bins[bin_number].update({side: 1, f"{side}_right": right})
    return [
        {
            "shortest": math.ceil(_LENGTH_BASE**bin_number),
            "longest": math.ceil(_LENGTH_BASE ** (bin_number + 1)) - 1,
            "gold": counts["gold"],
            "system": counts["system"],
            "precision": ratio(counts["system_right"], counts["system"])
            if counts["system"]
            else None,
            "recall": ratio(counts["gold_right"], counts["gold"]) if counts["gold"] else None,
        }
        for bin_number, counts in sorted(bins.items())
    ]


def calibration(pairs: Pairs) -> dict[str, Any]:
    """Calibration of the confidences of `frames` and of `arguments`, where the system gives any."""
    rated: dict[str, list[tuple[float | None, bool]]] = {"frames": [], "arguments": []}
    for gold, system in _shared_targets(pairs):
        rated["frames"].append((system.frame.confidence, gold.frame.name == system.frame.name))
        confidences = (argument.confidence for argument in system.arguments)
        rated["arguments"] += zip(confidences, system.correctness(gold), strict=True)
    results = {}
    for name, outcomes in rated.items():
        with_confidence = [outcome for outcome in outcomes if outcome[0] is not None]
        if with_confidence:
            columns = list(zip(*with_confidence, strict=True))
            results[name] = {"error": calibration_error(*columns), "bins": reliability(*columns)}
    return results


def arc_labels(sentence: Sentence) -> dict[Hashable, str]:
    return {arc[:2]: arc.label for arc in sentence.graph.arcs} if sentence.graph else {}


def phrase_labels(sentence: Sentence) -> dict[Hashable, str]:
    return dict(sentence.tree.stripped().chains().items()) if sentence.tree else {}


def relation_labels(sentence: Sentence) -> dict[Hashable, str]:
    return {(word.token, word.head): word.relation for word in attachments(sentence)}


def span_labels(sentence: Sentence) -> dict[Hashable, str]:
    return {(span.start, span.end): span.label for span in spans_of(sentence)}


_LABELS_BY_PLACE = {
    "arcs": arc_labels,
    "phrases": phrase_labels,
    "relations": relation_labels,
    "spans": span_labels,
}


def _labels(pairs: Pairs, kind: str) -> Iterator[list[dict[Hashable, Any]]]:
    """Yields the gold labels and the system's, each keyed by the span or arc that it labels."""
    if kind in ("frames", "roles"):
        for sides in _shared_targets(pairs):
            if kind == "frames":
                yield [{None: parse.frame.name} for parse in sides]
            elif sides[0].frame.name == sides[1].frame.name:
                yield [
                    {argument.span: argument.role for argument in parse.arguments}
                    for parse in sides
                ]
        return
    for gold, system in pairs:
        if len(gold) == len(system):
            yield [_LABELS_BY_PLACE[kind](side) for side in (gold, system)]


def confusions(pairs: Pairs, kind: str) -> list[dict[str, Any]]:
    """The commonest wrong labels of `frames`, of `roles` in the right frame, or of a kind above."""
    counts = Counter(
        (label, system[place])
        for gold, system in _labels(pairs, kind)
        for place, label in gold.items()
        if system.get(place, label) != label
    )
    return [
        {"gold": gold, "system": system, "count": count}
        for (gold, system), count in counts.most_common(_COMMONEST)
    ]
