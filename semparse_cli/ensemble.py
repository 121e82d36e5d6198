"""`allennlp ensemble`: several archives as one."""

import argparse
from pathlib import Path

from semparse_cli.framework import add_plugin_option, in_framework
from semparse_cli.output import check_output_file
from semparse_models.formats.source import Source
from semparse_models.training.ensembles import write_average, write_ensemble


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archives", metavar="ARCHIVE", nargs="+")
    parser.add_argument("--output", metavar="ARCHIVE", required=True, type=Path)
    parser.add_argument(
        "--calibrate-on",
        metavar="PATH",
        help="development frames to fit confidences on, in place of the first member's fit",
    )
    parser.add_argument(
        "--average-weights",
        action="store_true",
        help="make one model of the usual size, from runs that started from the same trained one",
    )
    add_plugin_option(parser)


def run(args: argparse.Namespace) -> None:
    corpora = [Source.parse(args.calibrate_on).path] if args.calibrate_on else []
    check_output_file(args.output, *args.archives, *corpora)
    write = write_average if args.average_weights else write_ensemble
    with in_framework(args.include_package):
        write(args.archives, args.output, args.calibrate_on)
