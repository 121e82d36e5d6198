"""How `parse` and `serve` get their model."""

import argparse
import gc
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--cuda-device", type=int, default=-1, metavar="N", help="the default is the CPU")
    add("--overrides", default="", metavar="JSON", help="changes to the model's config")


def load_for_good(archive: str, cuda_device: int = -1, changes: str = "") -> "JointPredictor":
    """It imports AllenNLP, which takes seconds. So check all that can be checked first."""
    from predictors.joint_parser import open_predictor

    predictor = open_predictor(archive, cuda_device, changes)
    gc.freeze()  # Each full collection would spend half a second on the libraries' objects.
    return predictor
