"""Score a system's output as the official scorers do."""

import argparse
import json
from typing import Protocol

from semparse_experiments.pairing import ontology_for, pair_sentences, scorer_for
from semparse_models.errors import InputError, located
from semparse_models.formats.source import Source
from semparse_models.metrics.end_to_end import TargetMetric
from semparse_models.metrics.frames import FrameMetric
from semparse_models.metrics.propbank import FactualityMetric, PropBankMetric, has_role_annotation
from semparse_models.structures import Sentence

#: The results that are neither counts nor shares, and so are not printed as percentages.
_PLAIN_NUMBERS = ("factuality_correlation", "factuality_mean_error")


class _Metric(Protocol):
    def add(self, gold: Sentence, system: Sentence) -> None: ...

    def results(self) -> dict[str, float]: ...


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True)
    frames = kinds.add_parser("frames", help="SemEval-2007: exact frames and spans")
    frames.add_argument(
        "--ontology",
        help="a release folder, SemEval's frames.xml or JSON; the default is GOLD's own release",
    )
    frames.add_argument(
        "--any-frame",
        action="store_true",
        help="credit a right role under a wrong frame, as the code of Peng et al. (2018) does",
    )
    frames.add_argument(
        "--each-piece",
        action="store_true",
        help="count each piece of a discontinuous role on its own, as that code also does",
    )
    graphs = kinds.add_parser("sdp", help="SemEval-2015: labelled dependencies with tops")
    brackets = kinds.add_parser("brackets", help="evalb with COLLINS.prm")
    brackets.add_argument(
        "--gold-tags",
        action="store_true",
        help="let the gold tags decide what is punctuation, so that no sentence is left out",
    )
    propbank = kinds.add_parser(
        "propbank", help="CoNLL-2005's srl-eval.pl; also predicates, rolesets and factuality"
    )
    for kind in (frames, graphs, brackets, propbank):
        kind.add_argument("gold", metavar="GOLD", help="in the task's own format, or jsonl")
        kind.add_argument("system", metavar="SYSTEM", help="the same sentences, in the same order")
        kind.add_argument(
            "--json", action="store_true", help="print one object, shares from 0 to 1"
        )


def _formatted(name: str, value: float) -> str:
    if isinstance(value, int):
        return f"{value:7,}"
    return f"{value:7.3f}" if name in _PLAIN_NUMBERS else f"{100 * value:7.2f}"


def _results_table(results: dict[str, float]) -> str:
    width = max(map(len, results))
    return "\n".join(
        f"{name.replace('_', ' '):{width}}  {_formatted(name, value)}"
        for name, value in results.items()
    )


def _proposition_metrics(gold_sentences: list[Sentence]) -> list[_Metric]:
    """A gold file may have roles, ratings of factuality or both, and is scored on what it has."""
    has_ratings = any(
        proposition.factuality is not None
        for sentence in gold_sentences
        for proposition in sentence.propositions or ()
    )
    has_roles = any(map(has_role_annotation, gold_sentences))
    if not has_roles and not has_ratings:
        raise InputError("the propositions here have no roleset, argument or factuality to score")
    metrics: list[_Metric] = [PropBankMetric()] if has_roles else []
    if has_ratings:
        metrics.append(FactualityMetric())
    return metrics


def run(args: argparse.Namespace) -> None:
    gold, system = Source.parse(args.gold), Source.parse(args.system)
    ontology = ontology_for(gold, args.ontology) if args.kind == "frames" else None
    pairs = pair_sentences(args.kind, gold, system)
    if args.kind == "propbank":
        with located(gold.path):
            metrics = _proposition_metrics([gold_sentence for gold_sentence, _ in pairs])
    elif ontology is not None:
        frames = FrameMetric(ontology, any_frame=args.any_frame, each_piece=args.each_piece)
        metrics = [frames, TargetMetric()]
    else:
        metrics = [scorer_for(args.kind, None, getattr(args, "gold_tags", False))]
    results: dict[str, float] = {}
    for metric in metrics:
        for gold_sentence, system_sentence in pairs:
            metric.add(gold_sentence, system_sentence)
        results |= metric.results()
    print(json.dumps(results) if args.json else _results_table(results))
