"""How `parse` and `serve` get their model."""

import argparse
import gc
from typing import TYPE_CHECKING

from semparse_models.archives.format import find_archive
from semparse_models.compat.quick_start import quickly

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--cuda-device", type=int, default=-1, metavar="N", help="the default is the CPU")
    add("--overrides", default="", metavar="JSON", help="changes to the model's config")


def load_for_good(archive: str, cuda_device: int = -1, changes: str = "") -> "JointPredictor":
    """It imports AllenNLP, which takes seconds. So check all that can be checked first."""

    def load() -> "JointPredictor":
        from predictors.joint_parser import open_predictor

        return open_predictor(archive, cuda_device, changes)

    find_archive(archive)
    gc.disable()  # Each full collection would spend half a second on the libraries' objects.
    try:
        predictor = quickly(load, "predictors.inference_registry")
    finally:
        gc.freeze()
        gc.enable()
    return predictor
