"""`allennlp predict`: AllenNLP's flags, with plain JSON Lines as output and errors in place."""

import argparse
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from allennlp.commands.predict import Predict, _get_predictor
from allennlp.common.file_utils import cached_path
from allennlp.predictors import Predictor
from more_itertools import chunked

from predictors.files import feeds
from predictors.joint_parser import JointPredictor
from semparse_cli.framework import add_stock_arguments, in_framework
from semparse_cli.model_options import add_min_confidence_option
from semparse_cli.output import end_with_failures, results_to
from semparse_models.data.sentence_field import sentence_of
from semparse_models.devices import check_device
from semparse_models.errors import InputError
from semparse_models.files import lines_or_errors
from semparse_models.formats.jsonl import Json
from semparse_models.formats.source import Source
from semparse_models.structures import Document

logger = logging.getLogger(__name__)

_BATCH_SIZE = 64

PredictBatch = Callable[[list[Any]], Iterable[Json]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stock_arguments(Predict, parser)
    add_min_confidence_option(parser)
    parser.epilog = 'Each line is an object such as {"text": "Kim sold it."}.'
    parser.set_defaults(batch_size=None)


def _batch_method(predictor: Predictor, args: argparse.Namespace) -> PredictBatch:
    """AllenNLP's methods take no options, and ours apply the default threshold in them."""
    if args.min_confidence is None:
        if args.use_dataset_reader:
            return predictor.predict_batch_instance
        return predictor.predict_batch_json
    if not isinstance(predictor, JointPredictor):
        raise InputError("--min-confidence needs the predictor joint_parser")

    def predict(batch: list[Any]) -> Iterable[Json]:
        if args.use_dataset_reader:
            batch = [Document.of(sentence_of(instance)) for instance in batch]
        return predictor.pipe(batch, len(batch), min_confidence=args.min_confidence)

    return predict


def _predictions(predict: PredictBatch, batch_size: int, inputs: Iterable[Any]) -> Iterator[Json]:
    """The predictor may be any of AllenNLP's or a plugin's, so it is not shown unreadable lines."""
    for batch in chunked(inputs, batch_size):
        readable = [value for value in batch if not isinstance(value, InputError)]
        outputs = iter(predict(readable) if readable else ())
        for value in batch:
            yield {"error": value.problem} if isinstance(value, InputError) else next(outputs)


def _from_lines(
    predictor: Predictor, predict: PredictBatch, source: Source, batch_size: int
) -> Iterator[Json]:
    if source.selector is not None or source.path.is_dir():
        raise InputError("not a file of JSON Lines; `allennlp convert` makes one", str(source))
    feed = feeds.of_lines(lines_or_errors(source.path), predictor.load_line)
    for line, output in feeds.answered(feed, partial(_predictions, predict, batch_size)):
        yield feeds.error_object(output, line) if "error" in output else output


def _from_corpus(
    predictor: Predictor, predict: PredictBatch, source: Source, batch_size: int, head: str | None
) -> Iterator[Json]:
    reader = predictor._dataset_reader
    if readers := getattr(reader, "readers", None):
        if head not in readers:
            raise InputError(f"give --multitask-head with one of {', '.join(readers)}")
        reader = readers[head]
    for batch in chunked(reader.read(str(source)), batch_size):
        yield from predict(batch)


def run(args: argparse.Namespace) -> None:
    if args.silent and not args.output_file:
        raise InputError("--silent needs --output-file, or there would be no output")
    if args.multitask_head and not args.use_dataset_reader:
        raise InputError("--multitask-head needs --use-dataset-reader")
    if args.batch_size is not None and args.batch_size < 1:
        raise InputError(f"--batch-size must be 1 or more, not {args.batch_size}")
    if args.output_file and Source(Path(args.output_file)).suffix == ".json":
        logger.warning(
            "%s gets JSON Lines, as in AllenNLP; `parse` writes an array", args.output_file
        )
    check_device(args.cuda_device)
    is_url = "://" in args.input_file
    source = Source(Path(cached_path(args.input_file))) if is_url else Source.parse(args.input_file)
    is_typed = args.input_file == "-" and sys.stdin.isatty()
    batch_size = args.batch_size or (1 if is_typed else _BATCH_SIZE)

    model_files = filter(None, [args.archive_file, args.weights_file])
    failures = 0
    with (
        in_framework(args.include_package),
        results_to(args.output_file, source.path, *model_files) as stream,
    ):
        predictor = _get_predictor(args)
        predict = _batch_method(predictor, args)
        if args.use_dataset_reader:
            outputs = _from_corpus(predictor, predict, source, batch_size, args.multitask_head)
        else:
            outputs = _from_lines(predictor, predict, source, batch_size)
        for output in outputs:
            failures += "error" in output
            line = predictor.dump_line(output)
            print(line, end="", file=stream, flush=stream is sys.stdout)
            if stream is not sys.stdout and not args.silent:
                print(line, end="", flush=True)
    end_with_failures(source, failures)
