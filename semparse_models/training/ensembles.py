"""Makes the archive of an ensemble from those of its members."""

from pathlib import Path

from allennlp.common import Params
from allennlp.data import DatasetReader
from allennlp.models import load_archive

from semparse_models.archives.configs import with_decoders
from semparse_models.archives.writing import write_archive
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import InputError
from semparse_models.models.ensemble import Ensemble
from semparse_models.training.loader import MixedLoader


def _calibrate(ensemble: Ensemble, frames_path: str) -> None:
    if "frames" not in ensemble.tasks:
        raise InputError("--calibrate-on needs models with the task frames")
    reader = Params({"type": "multitask", "readers": {"frames": {"type": "framenet"}}})
    loader = MixedLoader(DatasetReader.from_params(reader), {"frames": frames_path}, shuffle=False)
    loader.index_with(ensemble.vocab)
    ensemble.calibrate([batch["sentences"] for batch in loader])


def write_ensemble(archives: list[str], output: Path, calibrate_on: str | None) -> None:
    """It has the first member's readers and decoders. `calibrate_on` has development frames."""
    config = load_archive(archives[0]).config.as_dict(quiet=True)
    settings = with_decoders({"archives": archives}, config["model"])
    ensemble = Ensemble(JointVocabulary(), **settings)
    if calibrate_on:
        _calibrate(ensemble, calibrate_on)
    write_archive(ensemble, config | {"model": {"type": "ensemble", **settings}}, output)
