"""Makes one archive from several: an ensemble, or a model with the mean of their weights."""

from collections.abc import Sequence
from pathlib import Path

import torch
from allennlp.common import Params
from allennlp.data import DatasetReader
from allennlp.models import load_archive
from torch import Tensor, nn

from semparse_models.archives.configs import with_decoders
from semparse_models.archives.names import find_archive
from semparse_models.archives.writing import write_archive
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import InputError
from semparse_models.files import check_output_file
from semparse_models.formats.source import Source
from semparse_models.models.ensemble import Ensemble, check_members
from semparse_models.models.parser import Parser
from semparse_models.tasks.frames.prototypes import Prototypes
from semparse_models.tasks.frames.task import FrameTask
from semparse_models.training.loader import MixedLoader


def _calibrate(ensemble: Parser, frames_path: str) -> None:
    if (task := FrameTask.standard_name) not in ensemble.tasks:
        raise InputError(f"--calibrate-on needs models with the task {task}")
    reader = Params({"type": "multitask", "readers": {task: {"type": "framenet"}}})
    loader = MixedLoader(DatasetReader.from_params(reader), {task: frames_path}, shuffle=False)
    loader.index_with(ensemble.vocab)
    ensemble.calibrate([batch["sentences"] for batch in loader])


def _check_output(output: Path, archives: list[str], calibrate_on: str | None) -> None:
    corpora = [Source.parse(calibrate_on).path] if calibrate_on else []
    check_output_file(output, *map(find_archive, archives), *corpora)


def write_ensemble(archives: list[str], output: Path, calibrate_on: str | None) -> None:
    """It has the first member's readers and decoders. `calibrate_on` has development frames."""
    _check_output(output, archives, calibrate_on)
    config = load_archive(archives[0]).config.as_dict(quiet=True)
    settings = with_decoders({"archives": archives}, config["model"])
    ensemble = Ensemble(JointVocabulary(), **settings)
    if calibrate_on:
        _calibrate(ensemble, calibrate_on)
    write_archive(ensemble, config | {"model": {"type": "ensemble", **settings}}, output)


def _mean(versions: list[Tensor]) -> Tensor:
    """Weights that no run changed stay the same to the last bit, so `shrink` still knows them."""
    first = versions[0]
    return first if all(map(first.equal, versions)) else torch.stack(versions).mean(dim=0)


def _check_sizes(archives: list[str], models: Sequence[nn.Module]) -> None:
    shapes = [
        {name: weights.shape for name, weights in model.state_dict().items()} for model in models
    ]
    for archive, of_archive in zip(archives, shapes, strict=True):
        if of_archive != shapes[0]:
            problem = f"its weights differ in size from {archives[0]}'s, so they have no average"
            raise InputError(problem, archive)


def _align_prototypes(models: Sequence[nn.Module]) -> None:
    prototypes = [
        module for model in models for module in model.modules() if isinstance(module, Prototypes)
    ]
    for of_later_model in prototypes[1:]:
        of_later_model.align_with(prototypes[0])


def write_average(archives: list[str], output: Path, calibrate_on: str | None) -> None:
    """It has the first archive's config. All should have been trained from the same weights."""
    _check_output(output, archives, calibrate_on)
    opened = [load_archive(archive) for archive in archives]
    models = [archive.model for archive in opened]
    check_members(archives, models)
    _check_sizes(archives, models)
    _align_prototypes(models)
    states = [model.state_dict() for model in models]
    average = models[0]
    average.load_state_dict({name: _mean([state[name] for state in states]) for name in states[0]})
    if calibrate_on:
        _calibrate(average, calibrate_on)
    write_archive(average, opened[0].config.as_dict(quiet=True), output)
