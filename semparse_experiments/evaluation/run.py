"""`evaluate`, for our parsers and for AllenNLP's own models."""

from pathlib import Path
from typing import Any

from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.common import Params
from allennlp.common import logging as run_logging
from allennlp.common.util import dump_metrics, prepare_environment
from allennlp.data import DataLoader
from allennlp.data.dataset_readers import MultiTaskDatasetReader
from allennlp.evaluation import Evaluator
from allennlp.evaluation.serializers.serializers import SimpleSerializer
from allennlp.models.archival import Archive, load_archive

from predictors.serializer import JsonLinesSerializer
from semparse_experiments.evaluation.datasets import Dataset, datasets_of
from semparse_experiments.evaluation.predictions import Predictions, check_can_be_read_again
from semparse_experiments.evaluation.readers import reader_and_paths
from semparse_models.archives.names import find_archive
from semparse_models.archives.trust import distrusting_the_config
from semparse_models.errors import InputError, located
from semparse_models.files import check_output_file
from semparse_models.models.parser import Parser
from semparse_models.training.defaults import scoring_loader

Metrics = dict[str, Any]


def _check_scored(metrics: Metrics) -> Metrics:
    if not metrics["sentences_scored"]:
        raise InputError("the model has no task for which this data is annotated")
    return metrics


def _score(archive: Archive, dataset: Dataset, cuda_device: int, batch_size: int | None) -> Metrics:
    model, config = archive.model, archive.config.duplicate().as_dict(quiet=True)
    reader, paths = reader_and_paths(archive, dataset.data)
    evaluation = (config.get("evaluation") or {}) | {"cuda_device": cuda_device}
    evaluator = Evaluator.from_params(Params(evaluation))
    settings = scoring_loader(config) | ({"batch_size": batch_size} if batch_size else {})
    loader = DataLoader.from_params(Params(settings), reader=reader, data_path=paths)
    loader.index_with(model.vocab)
    is_jsonl = type(evaluator.batch_serializer) in (JsonLinesSerializer, SimpleSerializer)
    if not (dataset.predictions_file and is_jsonl and isinstance(reader, MultiTaskDatasetReader)):
        return _check_scored(evaluator(model, loader, None, None, dataset.predictions_file))
    corpora = [(reader.readers[name].inner, path) for name, path in paths.items()]
    check_can_be_read_again(corpora)
    predictions = Predictions()
    with model.register_forward_hook(predictions.record, with_kwargs=True):
        metrics = _check_scored(evaluator(model, loader))
    predictions.write(corpora, Path(dataset.predictions_file))
    return metrics


def _check_outputs(datasets: list[Dataset], *model_files: str | Path) -> None:
    inputs = [*model_files, *(path for dataset in datasets for path in dataset.files_read())]
    for dataset in datasets:
        for output in filter(None, (dataset.metrics_file, dataset.predictions_file)):
            check_output_file(Path(output), *inputs)


def evaluate(
    archive_file: str,
    input_file: str,
    output_file: str | None = None,
    predictions_output_file: str | None = None,
    batch_size: int | None = None,
    overrides: str = "",
    cuda_device: int = -1,
    weights_file: str | None = None,
    auto_names: str = "NONE",
    file_friendly_logging: bool = False,
    **stock_options: Any,
) -> Metrics:
    """The model's metrics on the data. The arguments are the flags of `allennlp evaluate`.

    `stock_options` are the flags that only AllenNLP's own models have a use for.
    """
    run_logging.FILE_FRIENDLY_LOGGING = file_friendly_logging
    datasets = datasets_of(input_file, output_file, predictions_output_file, auto_names)
    path = find_archive(archive_file)
    _check_outputs(datasets, path, *filter(None, [weights_file]))
    archive = load_archive(archive_file, cuda_device, overrides, weights_file)
    # The archive's config also chooses the loader and the evaluator.
    with located(archive_file), distrusting_the_config(overrides):
        if not isinstance(archive.model, Parser):
            outputs = output_file, predictions_output_file
            return evaluate_from_archive(
                *(path, input_file, *outputs, batch_size, overrides, cuda_device),
                weights_file=weights_file,
                auto_names=auto_names,
                file_friendly_logging=file_friendly_logging,
                **stock_options,
            )
        prepare_environment(archive.config.duplicate())
        all_metrics: Metrics = {}
        for dataset in datasets:
            metrics = _score(archive, dataset, cuda_device, batch_size)
            dump_metrics(dataset.metrics_file, metrics)
            all_metrics |= {f"{dataset.prefix}{name}": value for name, value in metrics.items()}
    return all_metrics
