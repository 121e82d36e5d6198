"""`allennlp train`: AllenNLP's own flags, for a run that is checked first and can be recovered."""

import argparse
from pathlib import Path

from allennlp.commands.train import Train

from semparse_cli.framework import add_stock_arguments, in_framework
from semparse_models.training.run import train_from_file

_OPTIONS = ("recover", "force", "node_rank", "include_package", "dry_run", "file_friendly_logging")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stock_arguments(Train, parser)


def run(args: argparse.Namespace) -> None:
    options = {name: getattr(args, name) for name in _OPTIONS}
    with in_framework(args.include_package):
        train_from_file(args.param_path, Path(args.serialization_dir), args.overrides, **options)
