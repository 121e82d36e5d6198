"""How `parse`, `events`, `teach` and `serve` get their model."""

import argparse
from typing import TYPE_CHECKING

from predictors.loading import open_for_whole_process
from predictors.selection import DEFAULT_MIN_CONFIDENCE
from semparse_cli.plugin_option import add_plugin_option
from semparse_models.archives.names import find_archive, is_remote

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--cuda-device", type=int, default=-1, metavar="N", help="the default is the CPU")
    add("--overrides", default="", metavar="JSON", help="changes to the model's config")
    add_plugin_option(parser)


def add_min_confidence_option(parser: argparse.ArgumentParser) -> None:
    meaning = f"drop what is less sure; default: {DEFAULT_MIN_CONFIDENCE}, and 0 shows everything"
    parser.add_argument("--min-confidence", type=float, metavar="P", help=meaning)


def load_predictor(
    archive: str, args: argparse.Namespace, only_analyses: bool = False
) -> "JointPredictor":
    """It may import AllenNLP, which takes seconds, so check everything else first."""
    if not is_remote(archive):
        find_archive(archive)
    from semparse_cli.compiling import announce_compiling

    announce_compiling()
    return open_for_whole_process(
        archive, args.cuda_device, args.overrides, args.include_package, only_analyses
    )
