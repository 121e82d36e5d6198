"""The flags that say how `parse`, `events` and `teach` read their files."""

import argparse
from collections.abc import Sequence

from predictors.files import feeds
from predictors.files.input_files import ReadingOptions
from semparse_models.formats.source import Source


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--from",
        dest="source_format",
        choices=feeds.FORMATS,
        help="default: by FILE's name, or text",
    )
    add("--encoding", metavar="NAME", help="the input's encoding, such as cp1252; default: UTF-8")
    add("--text-field", metavar="COLUMN", help="the column or JSON key to read; default: text")
    add("--delimiter", help=r"between the input's columns, \t for a tab; default: as in the header")


def reading_options(args: argparse.Namespace) -> ReadingOptions:
    return ReadingOptions(args.source_format, args.text_field, args.delimiter, args.encoding)


def name_of(sources: Sequence[Source]) -> str:
    """What a message calls the run's inputs."""
    if len(sources) > 1:
        return f"{sources[0]} and {len(sources) - 1} more"
    return str(sources[0]) if sources else "--text"
