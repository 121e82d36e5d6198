"""`allennlp analyze`: a report that compares systems on gold data."""

import argparse
import os
from pathlib import Path

from semparse_experiments.report.writing import write_report
from semparse_models.errors import InputError
from semparse_models.formats.source import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "gold",
        metavar="GOLD",
        help="frames, graphs, trees or spans, in their own format or in jsonl",
    )
    add("systems", metavar="SYSTEM", nargs="+", help="the same sentences; PATH, or NAME=PATH")
    add("--ontology", help="as for `score frames`; the default is GOLD's own release")
    add("--task", metavar="NAME", help="the one task to compare; default: all that the files share")
    add("--output", metavar="DIR", required=True, type=Path, help="gets report.html, and more")
    add("--samples", type=int, default=10_000, metavar="N", help="draws; default: %(default)s")


def _named(arguments: list[str]) -> dict[str, Source]:
    systems = {}
    for argument in arguments:
        name, has_name, path = argument.partition("=")
        if not has_name or os.path.exists(argument):
            name = path = argument
        if name in systems:
            raise InputError(f"two systems are called {name}; write each as NAME=PATH")
        systems[name] = Source.parse(path)
    return systems


def run(args: argparse.Namespace) -> None:
    gold, systems = Source.parse(args.gold), _named(args.systems)
    write_report(gold, systems, args.output.expanduser(), args.ontology, args.task, args.samples)
