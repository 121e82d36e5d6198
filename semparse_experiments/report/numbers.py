"""The numbers that the report gives for one task, as JSON."""

from itertools import combinations
from typing import Any

from semparse_experiments.kinds import KINDS, Settings
from semparse_experiments.pairing import Pairs
from semparse_models.metrics import breakdown
from semparse_models.metrics.significance import paired_bootstrap, sentence_counts


def of_task(
    kind: str, systems: dict[str, Pairs], settings: Settings, samples: int
) -> dict[str, Any]:
    entries, counts = {}, {}
    for name, pairs in systems.items():
        scorer = KINDS[kind].new_scorer(settings)
        counts[name] = sentence_counts(scorer, pairs)
        entries[name] = {
            "scores": scorer.results(),
            "confusions": {
                what: breakdown.confusions(pairs, what) for what in KINDS[kind].confusions
            },
        }
        if KINDS[kind].has_breakdown:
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
    return {"kind": kind, "systems": entries, "comparisons": comparisons}
