"""The predictor, and the `allennlp` command."""

from os import PathLike, fspath
from typing import TYPE_CHECKING

from semparse_models.archives.format import SHIPPED

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor

__all__ = ["load"]


def load(archive: str | PathLike[str] = SHIPPED, cuda_device: int = -1) -> "JointPredictor":
    """The predictor of the English model that ships in this package, or of another archive."""
    from predictors.joint_parser import open_predictor

    return open_predictor(fspath(archive), cuda_device)
