"""`allennlp evaluate`: AllenNLP's own flags, with the metrics on standard output."""

import argparse
import json

from allennlp.commands.evaluate import Evaluate

from semparse_cli.framework import add_stock_arguments, in_framework
from semparse_experiments.evaluation.run import evaluate

_NOT_OPTIONS = ("func", "include_package")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stock_arguments(Evaluate, parser)
    parser.epilog = (
        "For our models, the input is a corpus such as dev.jsonl, or JSON that gives several by "
        """the names of the config's readers: '{"frames": PATH, "dm": PATH}'."""
    )


def run(args: argparse.Namespace) -> None:
    options = {key: each for key, each in vars(args).items() if key not in _NOT_OPTIONS}
    with in_framework(args.include_package):
        print(json.dumps(evaluate(**options), indent=2))
