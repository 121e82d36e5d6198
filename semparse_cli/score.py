"""Score a system's output as the official scorers do."""

import argparse
import json
from typing import Any

from semparse_experiments import coreference_scores
from semparse_experiments.kinds import KINDS
from semparse_experiments.official_scores import results_table, score_files
from semparse_models.formats.source import Source
from semparse_models.structures.mentions import COREFERENCE


def _renamings(text: str) -> dict[str, str]:
    items = [item.partition("=") for item in text.split(",")]
    if not all(has_equals for _, has_equals, _ in items):
        raise argparse.ArgumentTypeError(f"write each as OLD=NEW, as in PER=person, not {text!r}")
    return {old.strip(): new.strip() for old, _, new in items}


#: The flags that only some kinds have, which are arguments of `score_files`.
_OPTIONS: dict[str, dict[str, Any]] = {
    "task": {"metavar": "NAME", "help": "the task to score, if a file has several like it"},
    "ontology": {
        "help": "a release folder, SemEval's frames.xml or JSON; the default is GOLD's own release"
    },
    "any_frame": {
        "action": "store_true",
        "help": "credit a right role under a wrong frame, as the code of Peng et al. (2018) does",
    },
    "each_piece": {
        "action": "store_true",
        "help": "count each piece of a discontinuous role on its own, as that code also does",
    },
    "gold_tags": {
        "action": "store_true",
        "help": "let the gold tags decide what is punctuation, so that no sentence is left out",
    },
    "labels": {
        "type": _renamings,
        "metavar": "OLD=NEW,...",
        "help": "rename labels in both files, as in PER=person; MISC= drops that label's spans",
    },
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    subparsers = parser.add_subparsers(dest="kind", required=True)
    summaries = {name: kind.summary for name, kind in KINDS.items()}
    for name, summary in (summaries | {COREFERENCE: coreference_scores.SUMMARY}).items():
        add = subparsers.add_parser(name, help=summary).add_argument
        add("gold", metavar="GOLD", help="in the task's own format, or jsonl")
        add("system", metavar="SYSTEM", help="the same sentences, in the same order")
        add("--json", action="store_true", help="print one object, shares from 0 to 1")
        if kind := KINDS.get(name):
            for option in ("task", *kind.options) if kind.from_json else kind.options:
                add(f"--{option.replace('_', '-')}", **_OPTIONS[option])


def run(args: argparse.Namespace) -> None:
    options = {name: value for name, value in vars(args).items() if name in _OPTIONS}
    gold, system = Source.parse(args.gold), Source.parse(args.system)
    if args.kind == COREFERENCE:
        results = coreference_scores.score_coreference(gold, system)
    else:
        results = score_files(args.kind, gold, system, **options)
    print(json.dumps(results) if args.json else results_table(results))
