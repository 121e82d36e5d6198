"""Scores a system's file as the official scorers do."""

import logging
from collections.abc import Mapping

from semparse_experiments.kinds import KINDS, Settings
from semparse_experiments.pairing import Pairs, ontology_for, pair_task
from semparse_models.errors import located
from semparse_models.formats.source import Source
from semparse_models.metrics.spans import spans_of
from semparse_models.structures import Sentence
from semparse_models.structures.spans import ENTITIES

logger = logging.getLogger(__name__)

#: The results that are neither counts nor shares, and so are not printed as percentages.
_PLAIN_NUMBERS = ("factuality_correlation", "factuality_mean_error")


def _relabelled(pairs: Pairs, labels: Mapping[str, str]) -> Pairs:
    def relabelled(sentence: Sentence) -> Sentence:
        return sentence.with_annotation(ENTITIES, spans_of(sentence).relabelled(labels))

    pairs = [(relabelled(gold), relabelled(system)) for gold, system in pairs]
    gold, system = (
        {span.label for sentence in side for span in spans_of(sentence)}
        for side in zip(*pairs, strict=True)
    )
    if gold and system and gold.isdisjoint(system):
        message = "The gold labels are %s, and the system's are %s. --labels can rename them."
        logger.warning(message, ", ".join(sorted(gold)), ", ".join(sorted(system)))
    return pairs


def score_files(
    kind: str,
    gold: Source,
    system: Source,
    task: str | None = None,
    ontology: str | None = None,
    labels: Mapping[str, str] | None = None,
    **switches: bool,
) -> dict[str, float]:
    """The arguments are the flags of `allennlp score`. `switches` are fields of `Settings`."""
    settings = Settings(ontology_for(kind, gold, ontology), **switches)
    pairs = pair_task(kind, gold, system, task).pairs
    if "labels" in KINDS[kind].options:
        pairs = _relabelled(pairs, labels or {})
    scorer = KINDS[kind].new_scorer(settings)
    with located(gold.path):
        metrics = KINDS[kind].metrics(scorer, [sentence for sentence, _ in pairs])
    results: dict[str, float] = {}
    for metric in metrics:
        for pair in pairs:
            metric.add(*pair)
        results |= metric.results()
    return results


def _formatted(name: str, value: float) -> str:
    if isinstance(value, int):
        return f"{value:7,}"
    return f"{value:7.3f}" if name in _PLAIN_NUMBERS else f"{100 * value:7.2f}"


def results_table(results: Mapping[str, float]) -> str:
    width = max(map(len, results))
    return "\n".join(
        f"{name.replace('_', ' '):{width}}  {_formatted(name, value)}"
        for name, value in results.items()
    )
