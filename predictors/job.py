"""One input file or text of `parse`: how it is read, and how its answers are written."""

import io
import sys
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

from predictors import feeds
from predictors.inputs import Failure
from predictors.writers import WRITERS
from semparse_models.drawing import page
from semparse_models.errors import InputError
from semparse_models.formats import jsonl, spreadsheet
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
    "propbank": ".gold_conll",
    "html": ".html",
}
#: For each format that shows only one task's analysis: that task.
_ONLY_TASK = {
    "csv": "frames",
    "framenet": "frames",
    "semeval": "frames",
    "sdp": "dm",
    "brackets": "trees",
    "factuality": "propbank",
}


def format_of(path: str | Path | None, among: Container[str]) -> str | None:
    """The format that a file's name implies, if it is among these."""
    formats = {suffix: name for name, suffix in SUFFIXES.items() if name in among}
    return formats.get(Source(Path(path or "")).suffix)


@dataclass(frozen=True)
class JobOptions:
    """The flags of `parse` that decide what is read and written, under the flags' names."""

    source_format: str | None
    to: str
    text_field: str | None
    delimiter: str
    tasks: str | None
    frames: str | None
    min_confidence: float


class Job:
    """It reads a file, or the text of `--text`. It holds no open file, so it can be pickled."""

    def __init__(self, options: JobOptions, source: Source | str) -> None:
        self.source, self._options = source, options
        self.name = str(source) if isinstance(source, Source) else "--text"
        path = source.path if isinstance(source, Source) else None
        implied = "csv" if options.text_field else format_of(path, feeds.FORMATS)
        self._source_format = options.source_format or implied or "text"
        self._other_columns: list[str] | None = None
        if options.text_field and self._source_format != "csv":
            raise InputError("--text-field names a column of a CSV file; give --from csv")
        if task := _ONLY_TASK.get(options.to):
            if options.tasks and task not in options.tasks.split(","):
                problem = f"the format {options.to} holds the task {task}, which --tasks leaves out"
                raise InputError(problem)
            if options.frames and task != "frames":
                raise InputError(f"the format {options.to} holds no frames; leave --frames out")

    def open(self) -> feeds.Feed:
        if isinstance(self.source, str):
            return feeds.of_text(self.source, self._source_format)
        if self._source_format != "csv":
            return feeds.of_file(self.source, self._source_format)
        self.source.allow_selectors()
        delimiter = self._options.delimiter.replace(r"\t", "\t")
        sheet = spreadsheet.Sheet(self.source.path, self._options.text_field or "text", delimiter)
        self._other_columns = sheet.others
        return iter(sheet)

    def answers(self, predictor: "JointPredictor", feed: feeds.Feed, batch_size: int) -> feeds.Feed:
        options = self._options
        tasks = _ONLY_TASK.get(options.to, options.tasks)
        wanted = predictor.select(tasks, options.frames, options.min_confidence)
        return feeds.answered(feed, partial(predictor.stream, batch_size=batch_size, wanted=wanted))

    def _failing_if_unwritable(self, answer: Document | Failure) -> Document | Failure:
        """XML cannot hold every text, nor can columns every set of propositions."""
        if isinstance(answer, Document) and self._options.to in ("framenet", "semeval", "propbank"):
            try:
                WRITERS[self._options.to]([answer], io.StringIO())
            except InputError as error:
                return Failure(error, answer.id)
        return answer

    def _as_shown(self, document: Document, line: int | None) -> Iterator[Document]:
        """A search for some frames shows people only the sentences that have one."""
        if self._options.to == "csv" and self._source_format in feeds.PLAIN:
            yield replace(document, id=line)
        elif not (self._options.frames and self._options.to in ("table", "html")):
            yield document
        elif with_frames := tuple(sentence for sentence in document.sentences if sentence.frames):
            yield replace(document, sentences=with_frames)

    def _documents(
        self, answers: feeds.Feed, stream: IO[str], report: Callable[[str], None]
    ) -> Iterator[Document]:
        for line, answer in answers:
            if isinstance(answer := self._failing_if_unwritable(answer), Failure):
                if self._options.to == "jsonl":
                    stream.write(jsonl.dumps(feeds.error_object(answer.to_json(), line)))
                named = "" if answer.id is None else f" (id {answer.id})"
                report(printable(str(InputError(answer.error.problem + named, self.name, line))))
            else:
                yield from self._as_shown(answer, line)
            if stream is sys.stdout:
                stream.flush()

    def write(
        self,
        answers: feeds.Feed,
        stream: IO[str],
        definitions: Mapping[str, str],
        report: Callable[[str], None],
    ) -> None:
        """`definitions` are those of the frames. `report` gets a line for each bad input."""
        documents = self._documents(answers, stream, report)
        if self._options.to == "csv":
            spreadsheet.write(documents, stream, self._other_columns)
        elif self._options.to == "html":
            page.write(documents, stream, definitions)
        else:
            WRITERS[self._options.to](documents, stream)
