"""`allennlp reproduce`: the paper's experiments, from training to its tables."""

import argparse
import json
from pathlib import Path
from typing import Any

import training_configs
from semparse_cli.framework import add_plugin_option, in_framework
from semparse_cli.list_flags import JoinWithCommas
from semparse_cli.output import results_to
from semparse_cli.paper import tables
from semparse_cli.paper.runs import Runs
from semparse_cli.paper.scoring import Corpus
from semparse_experiments.pairing import ontology_for
from semparse_models.devices import check_device
from semparse_models.errors import InputError, check_name
from semparse_models.formats.source import Source
from semparse_models.metrics.significance import paired_bootstrap


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-s", "--serialization-dir", metavar="DIR", required=True, type=Path)
    add("--systems", metavar="A,B", action=JoinWithCommas, help="those to run; default: all")
    add("--seeds", type=int, default=1, metavar="N", help="runs of each system")
    add("--fraction", type=float, default=1.0, metavar="F", help="of the paper's steps")
    add("--split", choices=("test", "dev"), default="test", help="what is scored")
    add("--sdp-id", metavar="PATH", help="DM's in-domain test set")
    add("--sdp-ood", metavar="PATH", help="DM's out-of-domain test set")
    add("--configs", metavar="DIR", type=Path, help="in place of training_configs/paper")
    add("-o", "--overrides", default="", metavar="JSON", help="for all but the pruners")
    add("--cuda-device", type=int, default=-1, metavar="N", help="for training and scoring")
    add_plugin_option(parser)


def _corpora(args: argparse.Namespace, config: dict[str, Any]) -> dict[str, Corpus]:
    """The data on which the system is scored. With no DM test set, DM's dev set is used."""
    development, corpora = config["validation_data_path"], {}
    if "frames" in development:
        release = Source.parse(development["frames"]).path
        corpora["frames"] = Corpus("frames", Source(release, args.split))
    if "dm" in development:
        tests = {"id": args.sdp_id, "ood": args.sdp_ood} if args.split == "test" else {}
        paths = {name: path for name, path in tests.items() if path} or {"dev": development["dm"]}
        corpora |= {name: Corpus("sdp", Source.parse(path)) for name, path in paths.items()}
    return corpora


def _seeds(system: str, seeds: int, has_ensemble: bool) -> range:
    """Each ensemble takes two of FULL's seeds."""
    if system == "ensemble":
        return range(1, max(seeds // 2, 1) + 1)
    return range(1, max(seeds, 2 if system == "full" and has_ensemble else 1) + 1)


def run(args: argparse.Namespace) -> None:
    with in_framework(args.include_package):
        _reproduce(args)


def _reproduce(args: argparse.Namespace) -> None:
    names = list(tables.NAMES) if args.systems is None else args.systems.split(",")
    for name in names:
        check_name(name, tables.NAMES, f"the paper has no system {name!r}")
    if args.seeds < 1 or not 0 < args.fraction <= 1:
        raise InputError("--seeds is 1 or more, and --fraction is over 0 and at most 1")
    check_device(args.cuda_device)
    configs = args.configs or Path(training_configs.__file__).with_name("paper")
    held_out = [str(Source.parse(path)) for path in (args.sdp_id, args.sdp_ood) if path]
    runs = Runs(
        args.serialization_dir, configs, args.fraction, args.overrides, held_out, args.cuda_device
    )
    plan = {
        system: _corpora(args, runs.config("full" if system == "ensemble" else system))
        for system in tables.NAMES
        if system in names
    }
    results: tables.Results = {system: [] for system in plan}
    first_counts: dict[tuple[str, str], Any] = {}
    for system, corpora in plan.items():
        for seed in _seeds(system, args.seeds, "ensemble" in plan):
            folder = runs.trained(system, seed)
            results[system].append(figures := {})
            for name, corpus in corpora.items():
                figures[name], counts = corpus.score(folder, args.cuda_device)
                first_counts.setdefault((system, name), counts)

    frames = next(
        (corpora["frames"].source for corpora in plan.values() if "frames" in corpora), None
    )
    summary = {
        "release": frames and tables.RELEASES.get(len(ontology_for(frames, None).roles)),
        "split": args.split,
        "fraction": args.fraction,
        "results": results,
        "comparisons": [
            {"system": "full", "baseline": system, "corpus": name}
            | paired_bootstrap(first_counts["full", name], counts)
            for (system, name), counts in first_counts.items()
            if "full" in plan and system not in ("full", "ensemble")
        ],
    }
    text = tables.markdown(summary)
    for name, content in ("tables.json", json.dumps(summary, indent=2)), ("tables.md", text):
        with results_to(str(runs.folder / name)) as stream:
            stream.write(content)
    print(text, end="")
