"""`allennlp reproduce`: the paper's experiments, from training to its tables."""

import argparse
from pathlib import Path

from semparse_cli.framework import in_framework
from semparse_cli.study_options import add_study_options, study_options
from semparse_experiments.paper.reproduce import Recipe, reproduce


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_study_options(parser)
    add = parser.add_argument_group("the paper's study").add_argument
    add("--seeds", type=int, default=1, metavar="N", help="runs of each system")
    add("--fraction", type=float, default=1.0, metavar="F", help="of the paper's steps")
    add("--sdp-id", metavar="PATH", help="DM's in-domain test set")
    add("--sdp-ood", metavar="PATH", help="DM's out-of-domain test set")
    add("--configs", metavar="DIR", type=Path, help="in place of training_configs/paper")


def run(args: argparse.Namespace) -> None:
    dm_tests = {name: path for name, path in (("id", args.sdp_id), ("ood", args.sdp_ood)) if path}
    recipe = Recipe(args.seeds, args.fraction, dm_tests, args.configs, args.overrides)
    with in_framework(args.include_package):
        outcome = reproduce(args.serialization_dir, recipe, study_options(args))
    print(outcome.tables, end="")
    outcome.raise_failures()
