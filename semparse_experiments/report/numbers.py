"""The numbers that the report gives for one task, as JSON."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from semparse_models.metrics import breakdown
from semparse_models.metrics.significance import paired_bootstrap, sentence_counts
from semparse_models.structures import Sentence

Pairs = list[tuple[Sentence, Sentence]]

_CONFUSED = {"frames": ("frames", "roles"), "dm": ("arcs",), "trees": ("phrases",)}


def of_task(
    task: str, systems: dict[str, Pairs], new_scorer: Callable[[], Any], samples: int
) -> dict[str, Any]:
    entries, counts = {}, {}
    for name, pairs in systems.items():
        scorer = new_scorer()
        counts[name] = sentence_counts(scorer, pairs)
        entries[name] = {
            "scores": scorer.results(),
            "confusions": {kind: breakdown.confusions(pairs, kind) for kind in _CONFUSED[task]},
        }
        if task == "frames":
            entries[name] |= {
                "errors": breakdown.errors(pairs),
                "by_length": breakdown.by_length(pairs),
                "calibration": breakdown.calibration(pairs),
            }
    comparisons = [
        {"system": later, "baseline": earlier}
        | paired_bootstrap(counts[later], counts[earlier], samples)
        for earlier, later in combinations(systems, 2)
    ]
    return {"systems": entries, "comparisons": comparisons}
