"""`--include-package`, for every command that builds a model."""

import argparse


def add_plugin_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-package",
        metavar="NAME",
        action="append",
        default=[],
        help="a package whose registered classes are needed",
    )
