"""`allennlp parse`: analyses of text, in this process or on the workers of a Dask cluster."""

import argparse
import logging
import sys
from dataclasses import fields
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from tqdm import tqdm

from predictors import feeds
from predictors.job import BATCH_SIZE, Job, JobOptions, format_of
from predictors.writers import WRITERS
from semparse_cli.model_options import add_model_options, load_predictor
from semparse_cli.output import end_with_failures, results_to
from semparse_models.archives.names import SHIPPED
from semparse_models.errors import InputError
from semparse_models.files import open_bytes
from semparse_models.formats.source import Source

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    given = parser.add_mutually_exclusive_group()
    given.add_argument("file", metavar="FILE", nargs="?", help="the default is standard input")
    given.add_argument("--text", help="the text itself, in place of a file")
    add("--model", metavar="ARCHIVE", default=SHIPPED, help="default: the shipped %(default)s")
    add(
        "--from",
        dest="source_format",
        choices=feeds.FORMATS,
        help="default: by FILE's name, or text",
    )
    add("--to", choices=WRITERS, help="default: by --output's name, table on a terminal, or jsonl")
    add("--output", metavar="FILE", help="the default is standard output")
    add("--text-field", metavar="COLUMN", help="the column of a CSV file to read; default: text")
    add("--delimiter", default=",", help=r"between the columns that are read; \t is a tab")
    add(
        "--tasks",
        metavar="A,B",
        help="compute only these of the model's tasks, such as frames,trees",
    )
    add("--frames", metavar="A,B", help="keep only these, and skip sentences that cannot have them")
    add("--min-confidence", type=float, default=0.0, metavar="P", help="drop what is less sure")
    add("--batch-size", type=int, metavar="N", help=f"inputs read at once; default: {BATCH_SIZE}")
    add_model_options(parser)
    many = parser.add_argument_group(
        "many processes", "FILE may then be a folder, and --output is a folder of shards."
    )
    where = many.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, metavar="N", help="start this many on this machine")
    where.add_argument("--cluster", metavar="ADDRESS", help="use the workers of a Dask scheduler")
    many.add_argument("--gpus", metavar="A,B", help="the local workers take these in turn")
    many.add_argument("--shard-size", type=int, metavar="N", help="inputs a shard; default: 2048")


def _with_progress(answers: feeds.Feed, source: Source | None, output: IO[str]) -> feeds.Feed:
    """A bar that counts lines. It is not shown if the results go to the terminal too."""
    is_shown, total = source and sys.stderr.isatty() and not output.isatty(), None
    if is_shown and source and source.path.is_file():
        with open_bytes(source.path) as stream:
            total = sum(block.count(b"\n") for block in iter(partial(stream.read, 2**20), b""))
    with tqdm(total=total, unit=" lines", disable=not is_shown, leave=False) as bar:
        for line, answer in answers:
            bar.update(line - bar.n if line else 1)
            yield line, answer


def _job_options(args: argparse.Namespace, to: str) -> JobOptions:
    flags: dict[str, Any] = vars(args) | {"to": to}
    return JobOptions(**{option.name: flags[option.name] for option in fields(JobOptions)})


def _run_here(args: argparse.Namespace) -> None:
    source = Source.parse(args.file or "-") if args.text is None else None
    goes_to_terminal = args.output in (None, "-") and sys.stdout.isatty()
    to = args.to or format_of(args.output, WRITERS) or ("table" if goes_to_terminal else "jsonl")
    job, failures = Job(_job_options(args, to), source or args.text), 0
    feed, is_typed = job.open(), job.name == "-" and sys.stdin.isatty()

    def report(message: str) -> None:
        nonlocal failures
        failures += 1
        if to != "jsonl":
            tqdm.write(message, sys.stderr)

    with results_to(args.output, args.model, *([source.path] if source else [])) as stream:
        predictor = load_predictor(args.model, args)
        answers = job.answers(predictor, feed, args.batch_size or (1 if is_typed else BATCH_SIZE))
        if is_typed:
            logger.info("Type the input. A blank line ends a paragraph, and Ctrl-D the run.")
        job.write(_with_progress(answers, source, stream), stream, predictor.definitions, report)
    end_with_failures(job.name, failures)


def _devices(args: argparse.Namespace) -> tuple[int, ...]:
    try:
        return tuple(map(int, args.gpus.split(","))) if args.gpus else (args.cuda_device,)
    except ValueError:
        raise InputError(f"--gpus takes numbers, as in 0,1, not {args.gpus!r}") from None


def _run_on_cluster(args: argparse.Namespace) -> None:
    if not find_spec("distributed"):
        raise InputError("many processes need Dask; pip install 'semparse-models[cluster]'")
    if args.file in (None, "-") or args.output in (None, "-"):
        raise InputError("many processes need a file or folder to read, and an --output folder")
    from predictors.cluster.run import Cluster, parse_in_shards
    from predictors.cluster.shards import SHARD_SIZE, Shards

    shards = Shards(
        Source.parse(args.file),
        Path(args.output).expanduser(),
        _job_options(args, args.to or "jsonl"),
        args.model,
        args.overrides,
        args.shard_size or SHARD_SIZE,
    )
    cluster = Cluster(args.cluster, args.workers, _devices(args))
    batch_size = args.batch_size or BATCH_SIZE
    failures = parse_in_shards(shards, cluster, args.model, args.overrides, batch_size)
    end_with_failures(args.file, failures)


def run(args: argparse.Namespace) -> None:
    for name in ("batch_size", "workers", "shard_size"):
        if (value := getattr(args, name)) is not None and value < 1:
            raise InputError(f"--{name.replace('_', '-')} must be 1 or more, not {value}")
    if args.gpus and not args.workers:
        raise InputError("--gpus goes with --workers; elsewhere, give --cuda-device")
    if args.workers or args.cluster:
        _run_on_cluster(args)
    elif args.shard_size:
        raise InputError("--shard-size goes with --workers or --cluster")
    else:
        _run_here(args)
