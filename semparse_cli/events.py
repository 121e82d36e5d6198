"""`allennlp events`: who did what and whether it happened, one row an event."""

import argparse

from predictors.files.event_writer import EventWriter
from semparse_cli import text_commands
from semparse_cli.list_flags import JoinWithCommas
from semparse_models.structures.statuses import MODALITIES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    text_commands.add_arguments(parser, EventWriter)
    parser.add_argument(
        "--status",
        metavar="A,B",
        action=JoinWithCommas,
        help="keep only events that are asserted, negated or uncertain",
    )
    parser.add_argument(
        "--modality",
        metavar="A,B",
        action=JoinWithCommas,
        help=f"keep only uncertain events of these kinds: {', '.join(MODALITIES)}",
    )
    parser.add_argument(
        "--all",
        action="store_true",
        default=None,
        help="list every predicate, with nouns that name things, copulas and light verbs",
    )


def run(args: argparse.Namespace) -> None:
    text_commands.run(args, EventWriter)
