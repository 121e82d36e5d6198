"""`allennlp teach`: a corpus, with a model's confident analyses in place of what it lacks."""

import argparse
import logging

from predictors.selection import listed
from predictors.teaching import RATED_TASKS, Teacher
from semparse_cli.list_flags import JoinWithCommas
from semparse_cli.model_options import add_model_options, load_predictor
from semparse_cli.output import results_to
from semparse_models.archives.names import SHIPPED
from semparse_models.errors import InputError, located
from semparse_models.formats import jsonl
from semparse_models.formats.codecs import READERS, read_documents
from semparse_models.formats.source import Source

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="CORPUS", help="a path, with any #selector, or - for stdin")
    add("--from", dest="source_format", required=True, choices=READERS)
    add("--model", default=SHIPPED, metavar="ARCHIVE", help="the teacher; default: %(default)s")
    add("--tasks", metavar="A,B", action=JoinWithCommas, help="default: frames,propbank")
    add("--min-confidence", type=float, default=0.8, metavar="P", help="default: %(default)s")
    add("--output", metavar="FILE", help="JSON Lines; the default is standard output")
    add("--encoding", metavar="NAME", help="that of the input, such as cp1252; default: UTF-8")
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    if not 0 <= args.min_confidence <= 1:
        raise InputError(f"--min-confidence is from 0 to 1, not {args.min_confidence}")
    source = Source.parse(args.input, args.encoding)
    with results_to(args.output, source.path, args.model) as stream:
        predictor = load_predictor(args.model, args)
        rated = [task for task in RATED_TASKS if task in predictor._model.tasks]
        if not (tasks := listed(args.tasks) or rated):
            raise InputError("this model gives no confidences; name what it teaches with --tasks")
        teacher = Teacher(predictor, tasks, args.min_confidence)
        with located(source.path):
            jsonl.write(teacher(read_documents(source, args.source_format)), stream)
    for task in tasks:
        logger.info("%s: taught %d of %d sentences", task, teacher.taught[task], teacher.sentences)
