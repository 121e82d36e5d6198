"""Write a smaller archive: half precision, without what its pretrained encoder publishes."""

import argparse
from pathlib import Path

from semparse_models.archives.format import shrink_archive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", metavar="ARCHIVE")
    parser.add_argument("--output", metavar="ARCHIVE", required=True, type=Path)


def run(args: argparse.Namespace) -> None:
    from semparse_cli.archiving import check_output

    check_output(args.output, args.archive)
    shrink_archive(args.archive, args.output)
