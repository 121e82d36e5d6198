"""The table of events, in each of its formats."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import IO, TYPE_CHECKING

from predictors.events import EventQuery
from predictors.files.writers import Writer
from predictors.selection import Selection
from semparse_models.drawing import page
from semparse_models.drawing.results import Search
from semparse_models.events import terminal
from semparse_models.events.rows import EventTable
from semparse_models.formats.tables import cells
from semparse_models.formats.tables.input_columns import InputColumns
from semparse_models.structures import Document
from semparse_models.structures.needs import EVERYTHING

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor


@dataclass(frozen=True)
class EventWriter(Writer):
    """One row an event, as `allennlp events` writes them."""

    formats = ("table", *cells.FORMATS, "jsonl", "json", "html")
    default_format = "csv"

    status: str | None
    all: bool | None
    modality: str | None

    def _query(self, predictor: "JointPredictor") -> EventQuery:
        options = {name: value for name, value in vars(self).items() if name != "to"}
        return predictor.event_query(**options)

    def selection(self, predictor: "JointPredictor") -> Selection:
        """A page also shows the analyses, and so needs all of each."""
        selection = self._query(predictor).selection
        return replace(selection, needs=EVERYTHING) if self.to == "html" else selection

    def _search(self, table: EventTable) -> Search:
        """A page shows only the sentences that have an event, and says what was looked for."""
        wanted = "an event"
        if kinds := table.modalities or table.statuses:
            wanted += f" that is {' or '.join(kinds)}"
        if frames := self._wanted_frames():
            wanted += f" with {frames}"
        return Search(wanted, lambda sentence: bool(table.events(sentence)))

    def write(
        self,
        documents: Iterable[Document],
        stream: IO[str],
        predictor: "JointPredictor",
        columns: InputColumns,
    ) -> None:
        table = self._query(predictor).table
        if self.to == "table":
            terminal.write(documents, stream, table)
        elif self.to == "html":
            page.write(documents, stream, predictor.glossary, table, self._search(table))
        else:
            table.write(documents, stream, self.to, columns)
