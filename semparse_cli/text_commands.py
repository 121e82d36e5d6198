"""The options and the run of a command that analyses text. Its `Writer` makes the output."""

import argparse
import logging
import sys
from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import IO, Any

from tqdm import tqdm

from predictors.files import feeds
from predictors.files.earlier_outputs import check_output_is_recognisable
from predictors.files.input_files import InputFile, columns_of, open_inputs
from predictors.files.job import BATCH_SIZE, Answers, Job
from predictors.files.listing import list_files
from predictors.files.writers import Writer
from semparse_cli.list_flags import JoinWithCommas
from semparse_cli.model_options import add_min_confidence_option, add_model_options, load_predictor
from semparse_cli.output import (
    check_format_suits_output,
    end_with_failures,
    output_path,
    results_to,
)
from semparse_cli.reading_options import add_reading_options, name_of, reading_options
from semparse_models.archives.names import SHIPPED, find_archive
from semparse_models.errors import InputError
from semparse_models.files import open_bytes
from semparse_models.formats import suffixes
from semparse_models.formats.documents import extraction
from semparse_models.formats.lexicon_file import read_lexicon
from semparse_models.formats.source import Source

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser, writer_type: type[Writer]) -> None:
    add = parser.add_argument
    add_list = partial(add, metavar="A,B", action=JoinWithCommas)
    add("files", metavar="FILE", nargs="*", help="files and folders; the default is standard input")
    add("--text", action="append", help="the text itself, in place of a file")
    add("--model", metavar="ARCHIVE", default=SHIPPED, help="default: the shipped %(default)s")
    add_reading_options(parser)
    add(
        "--to",
        choices=writer_type.formats,
        help=f"default: by --output's name, table on a terminal, or {writer_type.default_format}",
    )
    add("--output", metavar="FILE", help="the default is standard output")
    add_list("--tasks", help="compute only these of the model's tasks, such as frames,trees")
    add_list("--frames", help="keep only these, and skip sentences that cannot have them")
    add_list("--family", help="as --frames, with all their kinds, under one set of role names")
    add("--lexicon", metavar="FILE", help='JSON such as {"acquire.v": ["Commerce_buy"]}')
    add_min_confidence_option(parser)
    add("--batch-size", type=int, metavar="N", help=f"inputs read at once; default: {BATCH_SIZE}")
    add_model_options(parser)
    many = parser.add_argument_group("many processes", "--output is then a folder of shards.")
    where = many.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, metavar="N", help="start this many on this machine")
    where.add_argument("--cluster", metavar="ADDRESS", help="use the workers of a Dask scheduler")
    many.add_argument(
        "--gpus", metavar="A,B", action=JoinWithCommas, help="the local workers take these in turn"
    )
    many.add_argument("--shard-size", type=int, metavar="N", help="inputs a shard; default: 2048")


def _writer(writer_type: type[Writer], args: argparse.Namespace, to: str) -> Writer:
    """It holds the lexicon itself, since a worker may not see the file."""
    lexicon = read_lexicon(Path(args.lexicon).expanduser()) if args.lexicon else None
    flags: dict[str, Any] = vars(args) | {"to": to, "lexicon": lexicon}
    return writer_type(**{option.name: flags[option.name] for option in fields(writer_type)})


def _count_lines(files: Sequence[InputFile]) -> int | None:
    """`None` unless they all are files of text that can be read again."""
    total = 0
    for file in files:
        if (
            isinstance(file.source, str)
            or not file.source.path.is_file()
            or file.format_name in ("xlsx", *extraction.FORMATS)
            or file.fault
        ):
            return None
        with open_bytes(file.source.path) as stream:
            total += sum(block.count(b"\n") for block in iter(partial(stream.read, 2**20), b""))
    return total


def _with_progress(answers: Answers, files: Sequence[InputFile], output: IO[str]) -> Answers:
    """A bar that counts lines. It is not shown if the results go to the terminal too."""
    is_shown = isinstance(files[0].source, Source) and sys.stderr.isatty() and not output.isatty()
    total = _count_lines(files) if is_shown else None
    lines_reached: dict[str, int] = {}
    with tqdm(total=total, unit=" lines", disable=not is_shown, leave=False) as bar:
        for place, answer in answers:
            bar.update(place.line - lines_reached.get(place.name, 0) if place.line else 1)
            lines_reached[place.name] = place.line or 0
            yield place, answer


def _output_format(args: argparse.Namespace, writer_type: type[Writer]) -> str:
    if args.to:
        return args.to
    if args.output in (None, "-"):
        return "table" if sys.stdout.isatty() else writer_type.default_format
    suffixes.refuse_other_programs_file(args.output)
    implied = suffixes.format_of(args.output, [*suffixes.SUFFIXES, *extraction.BINARY_FORMATS])
    implied = implied or writer_type.default_format
    if implied not in writer_type.formats:
        remedy = f"rename it, or give --to with one of {', '.join(writer_type.formats)}"
        raise InputError(f"this command does not write {implied}; {remedy}", args.output)
    return implied


def _run_here(args: argparse.Namespace, writer_type: type[Writer], also_read: list[Path]) -> None:
    locations = [] if args.text else args.files or ["-"]
    sources = [Source.parse(location, args.encoding) for location in locations]
    writer = _writer(writer_type, args, _output_format(args, writer_type))
    check_format_suits_output(writer.to, args.output)
    is_typed = locations == ["-"] and sys.stdin.isatty()
    failures = 0

    def report(message: str) -> None:
        nonlocal failures
        failures += 1
        if writer.to not in feeds.JSON:
            tqdm.write(message, sys.stderr)

    listing = list_files(sources, reading_options(args), output_path(args.output), also_read)
    check_output_is_recognisable(writer.to, output_path(args.output), sources)
    with results_to(args.output, *listing.protected) as stream:
        files = open_inputs(args.text or listing.files, reading_options(args))
        job = Job(writer, columns_of(files, listing.names_files))
        predictor = load_predictor(args.model, args, job.only_analyses)
        inputs = chain.from_iterable(file.inputs() for file in files)
        batch_size = args.batch_size or (1 if is_typed else BATCH_SIZE)
        # Another program may wait for each answer before it sends the next input down a pipe.
        may_fork = all(source.can_be_read_again for source in listing.files)
        answers = job.answers(predictor, inputs, batch_size, may_fork)
        if is_typed:
            logger.info("Type the input. A blank line ends a paragraph, and Ctrl-D the run.")
        job.write(predictor, _with_progress(answers, files, stream), stream, report)
    end_with_failures(name_of(sources), failures)


def _devices(args: argparse.Namespace) -> tuple[int, ...]:
    try:
        return tuple(map(int, args.gpus.split(","))) if args.gpus else (args.cuda_device,)
    except ValueError:
        raise InputError(f"--gpus takes numbers, as in 0,1, not {args.gpus!r}") from None


def _run_on_cluster(
    args: argparse.Namespace, writer_type: type[Writer], also_read: list[Path]
) -> None:
    if not find_spec("distributed"):
        raise InputError("many processes need Dask; pip install 'semparse-models[cluster]'")
    if not args.files or "-" in args.files or args.output in (None, "-"):
        raise InputError("many processes need a file or folder to read, and an --output folder")
    from predictors.cluster.run import Cluster, parse_in_shards
    from predictors.cluster.shards import SHARD_SIZE, Shards, check_places

    sources = [Source.parse(location, args.encoding) for location in args.files]
    folder, options = Path(args.output).expanduser(), reading_options(args)
    writer = _writer(writer_type, args, args.to or writer_type.default_format)
    check_places(sources, folder)
    listing = list_files(sources, options, folder, also_read)
    files = open_inputs(listing.files, options)
    shards = Shards(
        files,
        sources[0].path if len(sources) == 1 else None,
        options,
        Job(writer, columns_of(files, listing.names_files)),
        folder,
        args.model,
        args.overrides,
        args.shard_size or SHARD_SIZE,
    )
    cluster = Cluster(args.cluster, args.workers, _devices(args))
    batch_size = args.batch_size or BATCH_SIZE
    failures = parse_in_shards(
        shards, cluster, args.model, args.overrides, batch_size, args.include_package
    )
    end_with_failures(name_of(sources), failures)


def run(args: argparse.Namespace, writer_type: type[Writer], *other_files: Path) -> None:
    """`other_files` are any that the command reads besides its inputs, model and lexicon."""
    if args.text and args.files:
        raise InputError("give --text or files to read, not both")
    for name in ("batch_size", "workers", "shard_size"):
        if (value := getattr(args, name)) is not None and value < 1:
            raise InputError(f"--{name.replace('_', '-')} must be 1 or more, not {value}")
    if args.gpus and not args.workers:
        raise InputError("--gpus goes with --workers; elsewhere, give --cuda-device")
    lexicon = [Path(args.lexicon).expanduser()] if args.lexicon else []
    also_read = [find_archive(args.model), *lexicon, *other_files]
    if args.workers or args.cluster:
        _run_on_cluster(args, writer_type, also_read)
    elif args.shard_size:
        raise InputError("--shard-size goes with --workers or --cluster")
    else:
        _run_here(args, writer_type, also_read)
