"""One input of `parse`: how it is read, and how its answers are written."""

import argparse
import io
import sys
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from itertools import tee
from pathlib import Path
from typing import IO, TYPE_CHECKING

from predictors.inputs import Failure
from semparse_cli import feeds
from semparse_models.drawing import page
from semparse_models.errors import InputError
from semparse_models.formats import jsonl, spreadsheet
from semparse_models.formats.codecs import WRITERS
from semparse_models.formats.source import Source
from semparse_models.formats.table import printable
from semparse_models.structures import Document

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor

BATCH_SIZE = 256
SUFFIXES = {
    "jsonl": ".jsonl",
    "csv": ".csv",
    "conllu": ".conllu",
    "sdp": ".sdp",
    "brackets": ".mrg",
    "html": ".html",
}
#: The one task that a format shows, if it does not show all.
_SHOWN = {
    "csv": "frames",
    "framenet": "frames",
    "semeval": "frames",
    "sdp": "dm",
    "brackets": "trees",
}


def format_of(path: str | Path | None, among: Container[str]) -> str | None:
    suffix = Source(Path(path or "")).suffix
    return next((name for name, own in SUFFIXES.items() if own == suffix and name in among), None)


class Job:
    """It holds no open file, so that a worker can be sent it. With no `source`, it is `--text`."""

    def __init__(self, args: argparse.Namespace, source: Source | None, to: str) -> None:
        self._args, self.source, self.to = args, source, to
        self.name = "--text" if source is None else str(source)
        implied = "csv" if args.text_field else format_of(source and source.path, feeds.FORMATS)
        self._from = args.source_format or implied or "text"
        self._others: list[str] | None = None
        if args.text_field and self._from != "csv":
            raise InputError("--text-field names a column of a CSV file; give --from csv")
        if shown := _SHOWN.get(to):
            if args.tasks and shown not in args.tasks.split(","):
                raise InputError(
                    f"the format {to} holds the task {shown}, which --tasks leaves out"
                )
            if args.frames and shown != "frames":
                raise InputError(f"the format {to} holds no frames; leave --frames out")

    def open(self) -> feeds.Feed:
        if self.source is None:
            return feeds.of_text(self._args.text, self._from)
        if self._from != "csv":
            return feeds.of_file(self.source, self._from)
        self.source.allow_selectors()
        delimiter = self._args.delimiter.replace(r"\t", "\t")
        sheet = spreadsheet.Sheet(self.source.path, self._args.text_field or "text", delimiter)
        self._others = sheet.others
        return iter(sheet)

    def answers(self, predictor: "JointPredictor", feed: feeds.Feed, size: int) -> feeds.Feed:
        args = self._args
        wanted = predictor.select(_SHOWN.get(self.to, args.tasks), args.frames, args.min_confidence)
        numbered, inputs = tee(feed)
        answers = predictor.stream((value for _, value in inputs), size, wanted)
        return ((line, own) for (line, _), own in zip(numbered, answers, strict=True))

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
        elif not (self._args.frames and self.to in ("table", "html")):
            yield document
        elif hits := tuple(own for own in document.sentences if own.frames):
            yield replace(document, sentences=hits)

    def _documents(
        self, answers: feeds.Feed, stream: IO[str], report: Callable[[str], None]
    ) -> Iterator[Document]:
        for line, answer in answers:
            if isinstance(answer := self._writable(answer), Failure):
                if self.to == "jsonl":
                    stream.write(jsonl.dumps(answer.to_json() | ({"line": line} if line else {})))
                named = "" if answer.id is None else f" (id {answer.id})"
                report(printable(str(InputError(answer.error.problem + named, self.name, line))))
            else:
                yield from self._shown(answer, line)
            if stream is sys.stdout:
                stream.flush()

    def write(
        self,
        answers: feeds.Feed,
        stream: IO[str],
        definitions: dict[str, str],
        report: Callable[[str], None],
    ) -> None:
        """`report` gets a line for each bad input."""
        documents = self._documents(answers, stream, report)
        if self.to == "csv":
            spreadsheet.write(documents, stream, self._others)
        elif self.to == "html":
            page.write(documents, stream, definitions)
        else:
            WRITERS[self.to](documents, stream)
