"""From inputs to written answers, with each bad input reported, here or on a Dask worker."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from predictors.files import feeds
from predictors.files.input_files import Place
from predictors.files.writers import AnalysisWriter, Writer
from predictors.inputs import Failure
from semparse_models.errors import InputError
from semparse_models.formats import json_array, jsonl
from semparse_models.formats.tables.input_columns import InputColumns
from semparse_models.formats.terminal import printable
from semparse_models.structures import Document

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor

BATCH_SIZE = 256

Answers = Iterator[tuple[Place, Document | Failure]]


def describe_failure(failure: Failure, place: Place) -> str:
    named = "" if failure.id is None else f" (id {failure.id})"
    return printable(str(InputError(failure.error.problem + named, place.name, place.line)))


class Job(NamedTuple):
    """What is the same for every input of a run. It holds no open file, so it can be pickled."""

    writer: Writer
    columns: InputColumns

    @property
    def only_analyses(self) -> bool:
        """Whether it asks no more of its predictor than an `Analyser` has."""
        return isinstance(self.writer, AnalysisWriter)

    def answers(
        self,
        predictor: "JointPredictor",
        inputs: Iterable[tuple[Place, Any]],
        batch_size: int,
        may_fork: bool = False,
    ) -> Answers:
        wanted = self.writer.selection(predictor)
        return feeds.answered(
            inputs, lambda values: predictor.stream(values, batch_size, wanted, may_fork)
        )

    def _failing_if_unwritable(self, answer: Document | Failure) -> Document | Failure:
        if isinstance(answer, Document):
            try:
                self.writer.check(answer)
            except InputError as error:
                return Failure(error, answer.id)
        return answer

    def _with_origin(self, document: Document, place: Place) -> Document:
        if place.is_plain and self.writer.uses_lines_as_ids:
            document = replace(document, id=place.line)
        is_named = self.columns.has_file or (self.writer.names_every_file and place.is_in_a_file)
        return replace(document, file=place.name) if is_named else document

    def _documents(
        self, answers: Answers, stream: IO[str], report: Callable[[str], None]
    ) -> Iterator[Document]:
        for place, answer in answers:
            answer = self._failing_if_unwritable(answer)
            if isinstance(answer, Document):
                yield self._with_origin(answer, place)
            else:
                if self.writer.to == "jsonl":
                    file = {"file": place.name} if self.columns.has_file else {}
                    stream.write(
                        jsonl.dumps(feeds.error_object(answer.to_json() | file, place.line))
                    )
                report(describe_failure(answer, place))
            if stream is sys.stdout:
                stream.flush()

    def write(
        self,
        predictor: "JointPredictor",
        answers: Answers,
        stream: IO[str],
        report: Callable[[str], None],
    ) -> None:
        """`report` gets a line for each bad input. JSON output also has its error in place."""
        if self.writer.to == "json":
            with json_array.from_lines(stream) as lines:
                job = self._replace(writer=replace(self.writer, to="jsonl"))
                job.write(predictor, answers, lines, report)
        else:
            documents = self._documents(answers, stream, report)
            self.writer.write(documents, stream, predictor, self.columns)
