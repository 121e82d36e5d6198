"""`allennlp teach`: a corpus, with a model's confident analyses in place of what it lacks."""

import argparse
import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from predictors.files.input_files import open_inputs
from predictors.files.job import describe_failure
from predictors.files.listing import list_files
from predictors.inputs import Failure
from predictors.selection import listed
from semparse_cli.list_flags import JoinWithCommas
from semparse_cli.model_options import add_model_options, load_predictor
from semparse_cli.output import end_with_failures, output_path, results_to
from semparse_cli.reading_options import add_reading_options, name_of, reading_options
from semparse_models.archives.names import SHIPPED, find_archive
from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="files and folders, or - for standard input")
    add_reading_options(parser)
    add("--model", default=SHIPPED, metavar="ARCHIVE", help="the teacher; default: %(default)s")
    add("--tasks", metavar="A,B", action=JoinWithCommas, help="default: those that label roles")
    add("--min-confidence", type=float, default=0.8, metavar="P", help="default: %(default)s")
    add("--output", metavar="FILE", help="JSON Lines, or an array if named .json; default: stdout")
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    if not 0 <= args.min_confidence <= 1:
        raise InputError(f"--min-confidence is from 0 to 1, not {args.min_confidence}")
    sources = [Source.parse(location, args.encoding) for location in args.files]
    options, output = reading_options(args), output_path(args.output)
    listing = list_files(sources, options, output, [find_archive(args.model)])
    write = jsonl.write_array if Source(output).suffix == ".json" else jsonl.write
    repairs, failures = Report(), 0

    def lessons() -> Iterator[Document]:
        """A bad input is reported and left out, so that the output can be trained on."""
        nonlocal failures
        for place, value in chain.from_iterable(file.inputs() for file in files):
            lesson = read_lesson(value, predictor, repairs)
            if isinstance(lesson, Failure):
                failures += 1
                logger.warning("%s", describe_failure(lesson, place))
            else:
                yield replace(lesson, file=place.name) if listing.names_files else lesson

    with results_to(args.output, *listing.protected) as stream:
        files = open_inputs(listing.files, options)
        predictor = load_predictor(args.model, args)
        # This imports torch, so it waits until the flags and the files have been checked.
        from semparse_experiments.teaching import Teacher, rated_tasks, read_lesson

        if not (tasks := listed(args.tasks) or rated_tasks(predictor)):
            raise InputError("this model gives no confidences; name what it teaches with --tasks")
        teacher = Teacher(predictor, tasks, args.min_confidence)
        write(teacher(lessons()), stream)
    if repairs.counts:
        repairs.log(sources[0], teacher.sentences, targets=0)
    for task in tasks:
        logger.info("%s: taught %d of %d sentences", task, teacher.taught[task], teacher.sentences)
    end_with_failures(name_of(sources), failures)
