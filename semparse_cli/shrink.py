"""`allennlp shrink`: a smaller archive."""

import argparse
from pathlib import Path

from semparse_models.archives.weights import shrink_archive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", metavar="ARCHIVE")
    parser.add_argument("--output", metavar="ARCHIVE", required=True, type=Path)


def run(args: argparse.Namespace) -> None:
    shrink_archive(args.archive, args.output)
