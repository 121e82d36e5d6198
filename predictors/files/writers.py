"""Every format that analyses are written in, and what a command does to write them."""

import io
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, ClassVar

from predictors.selection import Selection, listed
from semparse_models.drawing import page
from semparse_models.drawing.results import Search
from semparse_models.errors import InputError
from semparse_models.formats import codecs
from semparse_models.formats.corpora import framenet
from semparse_models.formats.tables import cells, frame_rows
from semparse_models.formats.tables.input_columns import InputColumns
from semparse_models.structures import Document

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor

WRITERS = codecs.WRITERS | {"html": page.write}


@dataclass(frozen=True)
class Writer(ABC):
    """What a command asks of the model, and how it writes the analyses.

    Each field is filled from the flag of its name, so a subclass adds a field for each flag of its
    own. The fields go to Dask's workers and into a manifest of shards, so they are JSON values.
    """

    #: The choices of `--to`. A terminal gets `table`, and anything else `default_format`.
    formats: ClassVar[Collection[str]]
    default_format: ClassVar[str]

    to: str
    tasks: str | None
    frames: str | None
    min_confidence: float | None
    family: str | None
    lexicon: dict[str, list[str]] | None

    @property
    def uses_lines_as_ids(self) -> bool:
        """Whether an input from plain text gets its line number for an `id`."""
        return True

    @property
    def names_every_file(self) -> bool:
        """Whether an input gets its `file` even in a run that reads only one."""
        return self.to == "html"

    def _wanted_frames(self) -> str:
        """What `--frames` and `--family` ask for, in words. It is empty without them."""
        frames = [f"the frame {name}" for name in listed(self.frames) or ()]
        families = [f"a frame of the family {name}" for name in listed(self.family) or ()]
        return " or ".join(frames + families)

    @abstractmethod
    def selection(self, predictor: "JointPredictor") -> Selection:
        """What the model must compute."""

    def check(self, document: Document) -> None:  # noqa: B027
        """Raises `InputError` if the format cannot hold this analysis. The run goes on."""

    @abstractmethod
    def write(
        self,
        documents: Iterable[Document],
        stream: IO[str],
        predictor: "JointPredictor",
        columns: InputColumns,
    ) -> None:
        """Writes each document as it comes. The rows of a table start with `columns`."""


@dataclass(frozen=True)
class AnalysisWriter(Writer):
    """Whole analyses, as `parse` writes them."""

    formats = WRITERS
    default_format = "jsonl"

    #: The folder of the release whose numbers go into FrameNet's XML.
    framenet: str | None = None

    def __post_init__(self) -> None:
        if task := codecs.ONLY_TASK.get(self.to):
            if self.tasks and task not in map(str.strip, self.tasks.split(",")):
                problem = f"the format {self.to} holds the task {task}, which --tasks leaves out"
                raise InputError(problem)
            if (self.frames or self.family) and self.to not in codecs.FRAME_FORMATS:
                flag = "--frames" if self.frames else "--family"
                raise InputError(f"the format {self.to} holds no frames; leave {flag} out")

    @property
    def uses_lines_as_ids(self) -> bool:
        return self.to in (*cells.FORMATS, "html")

    def selection(self, predictor: "JointPredictor") -> Selection:
        tasks = codecs.ONLY_TASK.get(self.to, self.tasks)
        return predictor.select(tasks, self.frames, self.min_confidence, self.family, self.lexicon)

    def check(self, document: Document) -> None:
        if self.to in codecs.FALLIBLE_WRITERS:
            WRITERS[self.to]([document], io.StringIO())

    def write(
        self,
        documents: Iterable[Document],
        stream: IO[str],
        predictor: "JointPredictor",
        columns: InputColumns,
    ) -> None:
        if (self.frames or self.family) and self.to == "table":
            documents = _only_sentences_with_frames(documents)
        if self.to in cells.FORMATS:
            frame_rows.write(documents, stream, self.to, columns)
        elif self.framenet:
            framenet.write(documents, stream, Path(self.framenet))
        elif self.to == "html":
            wanted = self._wanted_frames()
            search = Search(wanted, lambda sentence: bool(sentence.frames)) if wanted else None
            page.write(documents, stream, predictor.glossary, search=search)
        else:
            WRITERS[self.to](documents, stream)


def _only_sentences_with_frames(documents: Iterable[Document]) -> Iterator[Document]:
    """A search for some frames shows people only the sentences that have one."""
    for document in documents:
        if with_frames := tuple(sentence for sentence in document.sentences if sentence.frames):
            yield replace(document, sentences=with_frames)
