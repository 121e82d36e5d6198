"""`allennlp ensemble`: several archives as one."""

import argparse
from pathlib import Path

from semparse_cli.framework import add_plugin_option, in_framework
from semparse_cli.output import check_output_file
from semparse_models.formats.source import Source
from semparse_models.training.ensembles import write_ensemble


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archives", metavar="ARCHIVE", nargs="+")
    parser.add_argument("--output", metavar="ARCHIVE", required=True, type=Path)
    parser.add_argument(
        "--calibrate-on",
        metavar="PATH",
        help="development frames to fit confidences on, in place of the first member's fit",
    )
    add_plugin_option(parser)


def run(args: argparse.Namespace) -> None:
    corpora = [Source.parse(args.calibrate_on).path] if args.calibrate_on else []
    check_output_file(args.output, *args.archives, *corpora)
    with in_framework(args.include_package):
        write_ensemble(args.archives, args.output, args.calibrate_on)
