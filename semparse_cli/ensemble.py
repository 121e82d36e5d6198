"""`allennlp ensemble`: several archives as one."""

import argparse
from pathlib import Path

from semparse_cli.framework import in_framework
from semparse_cli.plugin_option import add_plugin_option
from semparse_experiments.ensembles import write_average, write_ensemble


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archives", metavar="ARCHIVE", nargs="+")
    parser.add_argument("--output", metavar="ARCHIVE", required=True, type=Path)
    parser.add_argument(
        "--calibrate-on",
        metavar="DATA",
        help="development data to fit confidences on, given as for `evaluate`",
    )
    parser.add_argument(
        "--average-weights",
        action="store_true",
        help="make one model of the usual size, from runs that started from the same trained one",
    )
    add_plugin_option(parser)


def run(args: argparse.Namespace) -> None:
    write = write_average if args.average_weights else write_ensemble
    with in_framework(args.include_package):
        write(args.archives, args.output, args.calibrate_on)
