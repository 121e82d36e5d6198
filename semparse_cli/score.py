"""Score a system's output as the official scorers do."""

import argparse
import json

from semparse_cli.pairing import ontology_for, pair_sentences, scorer_for
from semparse_models.formats.source import Source
from semparse_models.metrics.end_to_end import TargetMetric


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True)
    frames = kinds.add_parser("frames", help="SemEval-2007: exact frames and spans")
    frames.add_argument(
        "--ontology",
        help="a release folder, SemEval's frames.xml or JSON; the default is GOLD's own release",
    )
    graphs = kinds.add_parser("sdp", help="SemEval-2015: labelled dependencies with tops")
    brackets = kinds.add_parser("brackets", help="evalb with COLLINS.prm")
    brackets.add_argument(
        "--gold-tags",
        action="store_true",
        help="let the gold tags decide what is punctuation, so that no sentence is left out",
    )
    for kind in (frames, graphs, brackets):
        kind.add_argument("gold", metavar="GOLD", help="in the task's own format, or jsonl")
        kind.add_argument("system", metavar="SYSTEM", help="the same sentences, in the same order")
        kind.add_argument(
            "--json", action="store_true", help="print one object, shares from 0 to 1"
        )


def _report(results: dict[str, float]) -> str:
    width = max(map(len, results))
    return "\n".join(
        f"{name.replace('_', ' '):{width}}  "
        + (f"{value:7,}" if isinstance(value, int) else f"{100 * value:7.2f}")
        for name, value in results.items()
    )


def run(args: argparse.Namespace) -> None:
    gold, system = Source.parse(args.gold), Source.parse(args.system)
    ontology = ontology_for(gold, args.ontology) if args.kind == "frames" else None
    scorer = scorer_for(args.kind, ontology, getattr(args, "gold_tags", False))
    targets = TargetMetric() if args.kind == "frames" else None
    for expected, found in pair_sentences(args.kind, gold, system):
        scorer.add(expected, found)
        if targets:
            targets.add(expected, found)
    results = scorer.results() | (targets.results() if targets else {})
    print(json.dumps(results) if args.json else _report(results))
