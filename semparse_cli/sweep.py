"""`allennlp sweep`: a study's systems, each trained with each seed, and compared in tables."""

import argparse
from pathlib import Path

from semparse_cli.framework import in_framework
from semparse_cli.study_options import add_study_options, study_options
from semparse_experiments.sweeps.sweep import sweep


def add_arguments(parser: argparse.ArgumentParser) -> None:
    example = "Jsonnet, such as {seeds: 3, systems: {NAME: CONFIG, ...}}"
    parser.add_argument("study", metavar="STUDY", type=Path, help=example)
    add_study_options(parser)


def run(args: argparse.Namespace) -> None:
    with in_framework(args.include_package):
        outcome = sweep(args.study, args.serialization_dir, args.overrides, study_options(args))
    print(outcome.tables, end="")
    outcome.raise_failures()
