"""Analyse text: its frames and their arguments, its DM graph and its tree."""

import argparse
import io
import logging
import sys
from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import tee
from pathlib import Path
from typing import IO

from tqdm import tqdm

from dataset_readers.formats import jsonl, spreadsheet
from dataset_readers.formats.codecs import WRITERS
from dataset_readers.formats.drawing import page
from dataset_readers.formats.source import Source
from dataset_readers.formats.table import printable
from predictors.commands import feeds
from predictors.commands.loading import add_model_options, load_for_good
from predictors.commands.output import end_with_failures, results_to
from predictors.inputs import Failure
from semparse_models.errors import InputError
from semparse_models.files import open_bytes
from semparse_models.structures import Document, Ontology

logger = logging.getLogger(__name__)

_BATCH_SIZE = 256
#: The one task that a format shows, if it does not show all.
_SHOWN = {
    "csv": "frames",
    "framenet": "frames",
    "semeval": "frames",
    "sdp": "dm",
    "brackets": "trees",
}
_SUFFIXES = {
    ".jsonl": "jsonl",
    ".csv": "csv",
    ".conllu": "conllu",
    ".sdp": "sdp",
    ".mrg": "brackets",
    ".html": "html",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    given = parser.add_mutually_exclusive_group()
    given.add_argument("file", metavar="FILE", nargs="?", help="the default is standard input")
    given.add_argument("--text", help="the text itself, in place of a file")
    add("--model", metavar="ARCHIVE", required=True)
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
    add("--tasks", metavar="A,B", help="compute only some of frames, dm and trees")
    add("--frames", metavar="A,B", help="keep only these, and skip sentences that cannot have them")
    add("--min-confidence", type=float, default=0.0, metavar="P", help="drop what is less sure")
    add("--batch-size", type=int, metavar="N", help=f"inputs read at once; default: {_BATCH_SIZE}")
    add_model_options(parser)


def _progress(source: Source | None, output: IO[str]) -> tqdm:
    """In lines. It stays out of the way of results that go to the terminal too."""
    is_shown, total = source and sys.stderr.isatty() and not output.isatty(), None
    if is_shown and source and source.path.is_file():
        with open_bytes(source.path) as stream:
            total = sum(block.count(b"\n") for block in iter(partial(stream.read, 2**20), b""))
    return tqdm(total=total, unit=" lines", disable=not is_shown, leave=False)


def _format_of(path: str | None, among: Container[str]) -> str | None:
    name = _SUFFIXES.get(Source(Path(path or "")).suffix, "")
    return name if name in among else None


class _Job:
    """Where the inputs come from, and how their answers are written."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.source = Source.parse(args.file or "-") if args.text is None else None
        self.name = "--text" if self.source is None else str(self.source)
        implied = (
            "csv"
            if args.text_field
            else _format_of(self.source and str(self.source.path), feeds.FORMATS)
        )
        self._from = args.source_format or implied or "text"
        if args.text_field and self._from != "csv":
            raise InputError("--text-field names a column of a CSV file; give --from csv")
        is_seen = args.output in (None, "-") and sys.stdout.isatty()
        self.to = args.to or _format_of(args.output, WRITERS) or ("table" if is_seen else "jsonl")
        self.failures, self._others = 0, None
        self._shows_only_hits = args.frames and self.to in ("table", "html")
        if self.source is None:
            self.feed = feeds.of_text(args.text, self._from)
        elif self._from == "csv":
            self.source.allow_selectors()
            delimiter = args.delimiter.replace(r"\t", "\t")
            sheet = spreadsheet.Sheet(self.source.path, args.text_field or "text", delimiter)
            self.feed, self._others = iter(sheet), sheet.others
        else:
            self.feed = feeds.of_file(self.source, self._from)

    def _writable(self, answer: Document | Failure) -> Document | Failure:
        """XML cannot hold every text."""
        if isinstance(answer, Document) and self.to in ("framenet", "semeval"):
            try:
                WRITERS[self.to]([answer], io.StringIO())
            except InputError as error:
                return Failure(error, answer.id)
        return answer

    def _shown(self, document: Document, line: int | None) -> Iterator[Document]:
        if self.to == "csv" and self._from in feeds.PLAIN:
            yield replace(document, id=line)
        elif not self._shows_only_hits:
            yield document
        elif hits := tuple(own for own in document.sentences if own.frames):
            yield replace(document, sentences=hits)

    def _report(self, failure: Failure, line: int | None, stream: IO[str]) -> None:
        self.failures += 1
        if self.to == "jsonl":
            stream.write(jsonl.dumps(failure.to_json() | ({"line": line} if line else {})))
        else:
            named = "" if failure.id is None else f" (id {failure.id})"
            error = InputError(failure.error.problem + named, self.name, line)
            tqdm.write(printable(str(error)), sys.stderr)

    def _documents(self, answers: feeds.Feed, stream: IO[str]) -> Iterator[Document]:
        with closing(_progress(self.source, stream)) as bar:
            for line, answer in answers:
                bar.update(line - bar.n if line else 1)
                if isinstance(answer := self._writable(answer), Failure):
                    self._report(answer, line, stream)
                else:
                    yield from self._shown(answer, line)
                if stream is sys.stdout:
                    stream.flush()

    def write(self, answers: feeds.Feed, stream: IO[str], ontology: Ontology) -> None:
        if self.to == "csv":
            spreadsheet.write(self._documents(answers, stream), stream, self._others)
        elif self.to == "html":
            page.write(self._documents(answers, stream), stream, ontology.definitions)
        else:
            WRITERS[self.to](self._documents(answers, stream), stream)


def run(args: argparse.Namespace) -> None:
    if args.batch_size is not None and args.batch_size < 1:
        raise InputError(f"--batch-size must be 1 or more, not {args.batch_size}")
    job, tasks = _Job(args), args.tasks
    if shown := _SHOWN.get(job.to):
        if tasks and shown not in tasks.split(","):
            raise InputError(
                f"the format {job.to} holds the task {shown}, which --tasks leaves out"
            )
        if args.frames and shown != "frames":
            raise InputError(f"the format {job.to} holds no frames; leave --frames out")
    is_typed = job.name == "-" and sys.stdin.isatty()
    with results_to(args.output, args.model, *([job.source.path] if job.source else [])) as stream:
        predictor = load_for_good(args.model, args.cuda_device, args.overrides)
        selection = predictor.select(shown or tasks, args.frames, args.min_confidence)
        if is_typed:
            logger.info("Type the input. A blank line ends a paragraph, and Ctrl-D the run.")
        numbered, inputs = tee(job.feed)
        size = args.batch_size or (1 if is_typed else _BATCH_SIZE)
        answers = predictor.stream((value for _, value in inputs), size, selection)
        placed = ((line, own) for (line, _), own in zip(numbered, answers, strict=True))
        job.write(placed, stream, predictor._model.vocab.ontology)
    end_with_failures(job.name, job.failures)
