"""Makes one archive from several: an ensemble, or a model with the mean of their weights."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import torch
from allennlp.models import Archive, load_archive
from torch import Tensor, nn

from semparse_experiments.evaluation.datasets import Dataset, datasets_of
from semparse_experiments.evaluation.readers import reader_and_paths
from semparse_models.archives.configs import with_decoders
from semparse_models.archives.names import find_archive
from semparse_models.archives.writing import write_archive
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import InputError
from semparse_models.files import check_output_file
from semparse_models.models.ensemble import Ensemble, check_members
from semparse_models.models.parser import Parser
from semparse_models.tasks.frames.prototypes import Prototypes
from semparse_models.training.loader import MixedLoader


def _datasets(calibrate_on: str | None) -> list[Dataset]:
    return datasets_of(calibrate_on, None, None, "NONE") if calibrate_on else []


def _calibrate(model: Parser, first_member: Archive, calibrate_on: str) -> None:
    """Each task that the data is annotated for is calibrated, and the others stay as they are."""
    batches = []
    for dataset in _datasets(calibrate_on):
        loader = MixedLoader(*reader_and_paths(first_member, dataset.data), shuffle=False)
        loader.index_with(model.vocab)
        batches += [batch["sentences"] for batch in loader]
    if not any(task.annotates(each) for task in model.tasks.values() for each in chain(*batches)):
        raise InputError("the models have no task for which this data is annotated", calibrate_on)
    model.calibrate(batches)


def _check_output(output: Path, archives: list[str], calibrate_on: str | None) -> None:
    corpora = (path for dataset in _datasets(calibrate_on) for path in dataset.files_read())
    check_output_file(output, *map(find_archive, archives), *corpora)


def write_ensemble(archives: list[str], output: Path, calibrate_on: str | None) -> None:
    """It has the first member's readers and decoders. `calibrate_on` is as for `evaluate`."""
    _check_output(output, archives, calibrate_on)
    first = load_archive(archives[0])
    config = first.config.as_dict(quiet=True)
    settings = with_decoders({"archives": archives}, config["model"])
    ensemble = Ensemble(JointVocabulary(), **settings)
    if calibrate_on:
        _calibrate(ensemble, first, calibrate_on)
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
        _calibrate(average, opened[0], calibrate_on)
    write_archive(average, opened[0].config.as_dict(quiet=True), output)
