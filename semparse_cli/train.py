"""`allennlp train`: AllenNLP's own flags, for a run that is checked first and can be recovered."""

import argparse
from pathlib import Path

from allennlp.commands.train import Train

from semparse_cli.framework import add_stock_arguments, in_framework
from semparse_models.errors import InputError
from semparse_models.training.config_files import read_config
from semparse_models.training.run import train

_OPTIONS = ("recover", "force", "node_rank", "include_package", "dry_run", "file_friendly_logging")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stock_arguments(Train, parser)


def run(args: argparse.Namespace) -> None:
    folder = Path(args.serialization_dir)
    if args.force and folder.resolve() in Path(args.param_path).resolve().parents:
        raise InputError("--force would delete the config too; choose another folder", folder)
    options = {name: getattr(args, name) for name in _OPTIONS}
    with in_framework(args.include_package):
        train(read_config(args.param_path, args.overrides), folder, **options)
