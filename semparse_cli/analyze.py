"""`allennlp analyze`: a report that compares systems on gold data."""

import argparse
import json
import logging
import os
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from semparse_cli.output import results_to
from semparse_models.errors import InputError
from semparse_models.formats.source import Source

logger = logging.getLogger(__name__)

_TASKS = {"frames": "frames", "sdp": "dm", "brackets": "trees"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="frames, graphs or trees, in their own format or in jsonl")
    add("systems", metavar="SYSTEM", nargs="+", help="the same sentences; PATH, or NAME=PATH")
    add("--ontology", help="as for `score frames`; the default is GOLD's own release")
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
    if not find_spec("matplotlib"):
        raise InputError("analyze needs matplotlib; pip install 'semparse-models[plots]'")
    if args.samples < 1:
        raise InputError(f"--samples must be 1 or more, not {args.samples}")
    from semparse_experiments.pairing import kinds_in, ontology_for, pair_sentences, scorer_for
    from semparse_experiments.report import numbers, page, plots

    gold, systems, tasks = Source.parse(args.gold), _named(args.systems), {}
    if not all(
        source.path.is_file() or source.path.is_dir() for source in (gold, *systems.values())
    ):
        raise InputError("analyze reads its inputs more than once; give files, and not pipes")
    kinds = kinds_in(gold)
    if len(kinds) > 1:
        offered = set(kinds).intersection(*map(kinds_in, systems.values()))
        kinds = [kind for kind in kinds if kind in offered]
    if not kinds:
        raise InputError("no analysis is in this and in every system's file", str(gold))
    for kind in kinds:
        ontology = ontology_for(gold, args.ontology) if kind == "frames" else None
        pairs = {name: pair_sentences(kind, gold, system) for name, system in systems.items()}
        new_scorer = partial(scorer_for, kind, ontology, gold_tags=True)
        tasks[_TASKS[kind]] = numbers.of_task(_TASKS[kind], pairs, new_scorer, args.samples)

    drawn = {
        plot.__name__: svg
        for plot in (plots.lengths, plots.calibration)
        if "frames" in tasks and (svg := plot(tasks["frames"]["systems"]))
    }
    files = {f"{name}.svg": svg for name, svg in drawn.items()}
    files["report.json"] = json.dumps({"gold": str(gold), "tasks": tasks}, indent=2) + "\n"
    files["report.html"] = page.page(str(gold), tasks, drawn)
    (folder := args.output.expanduser()).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with results_to(
            str(folder / name), gold.path, *(system.path for system in systems.values())
        ) as file:
            file.write(content)
    logger.info("Wrote %s", folder / "report.html")
