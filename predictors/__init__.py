"""What serves a model: the predictor, the spaCy component, the server and Dask workers."""

from os import PathLike, fspath
from typing import TYPE_CHECKING

from predictors.loading import open_predictor
from semparse_models.archives.names import SHIPPED

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor

__all__ = ["load"]


def load(archive: str | PathLike[str] = SHIPPED, cuda_device: int = -1) -> "JointPredictor":
    """The predictor of the English model that ships in this package, or of another archive."""
    return open_predictor(fspath(archive), cuda_device)
