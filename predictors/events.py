"""What a model must compute for a table of events, and the table in each of its formats."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO, TYPE_CHECKING, NamedTuple

from predictors.inputs import Failure
from predictors.selection import DEFAULT_MIN_CONFIDENCE, LexiconOrPath, Names, Selection, listed
from predictors.writers import Writer
from semparse_models.drawing import page
from semparse_models.drawing.results import Search
from semparse_models.errors import InputError, check_name
from semparse_models.events import terminal
from semparse_models.events.cues import STATUSES
from semparse_models.events.rows import EventTable, Row
from semparse_models.formats import cells
from semparse_models.formats.input_columns import InputColumns, input_cells
from semparse_models.structures import Document, Ontology
from semparse_models.text.words import ENGLISH

if TYPE_CHECKING:
    from predictors.joint_parser import JointPredictor

_TASKS = ("frames", "propbank", "trees")


def _roles_with_core_first(frames: Iterable[str], ontology: Ontology) -> list[str]:
    roles = [(frame, role) for frame in frames for role in ontology.roles[frame]]
    in_order = sorted(roles, key=lambda pair: not ontology.is_core(*pair))
    return list(dict.fromkeys(role for _, role in in_order))


def _check_model(tasks: Collection[str], language: str) -> None:
    if language != ENGLISH:
        problem = f"the rules for events are for English, and this model's language is {language}"
        raise InputError(f"{problem}; `allennlp parse --to csv` lists its frames")
    if "trees" not in tasks or {"frames", "propbank"}.isdisjoint(tasks):
        problem = "events are read off the task trees, with propbank or frames"
        raise InputError(f"{problem}, and this run has only {', '.join(tasks)}")


class EventQuery(NamedTuple):
    selection: Selection
    table: EventTable

    @classmethod
    def checked(
        cls,
        predictor: "JointPredictor",
        tasks: Names | None = None,
        frames: Names | None = None,
        family: Names | None = None,
        lexicon: LexiconOrPath | None = None,
        status: Names | None = None,
        min_confidence: float | None = None,
        all: bool | None = False,
    ) -> "EventQuery":
        model = predictor._model
        task_names = listed(tasks) or [name for name in model.tasks if name in _TASKS]
        selection = predictor.select(task_names or None, frames, min_confidence, family, lexicon)
        _check_model(sorted(selection.tasks or model.tasks), model.vocab.language)
        for name in (statuses := listed(status)) or ():
            check_name(name, STATUSES, f"a status is {', '.join(STATUSES)}, and not {name!r}")
        named_frames = [*(listed(frames) or ()), *(listed(family) or ())]
        table = EventTable(
            predictor.glossary.rolesets,
            selection.frames,
            _roles_with_core_first(named_frames, model.vocab.ontology),
            statuses,
            min_confidence or 0.0,
            every_predicate=bool(all),
        )
        if (min_confidence or 0) >= DEFAULT_MIN_CONFIDENCE:
            # The table applies a higher threshold, since a status needs the doubtful parts too.
            selection = replace(selection, min_confidence=None)
        return cls(selection, table)

    def rows(self, answer: Document | Failure, place: int) -> Iterator[Row]:
        """For programs: a row has its input's `id`, or else its place, and the keys of its `meta`.

        A bad input gets one row, with an `error`.
        """
        if isinstance(answer, Failure):
            return iter([answer.to_row(place)])
        given = input_cells(answer, place, self.table.columns)
        return (given | row for row in self.table.rows(answer))


@dataclass(frozen=True)
class EventWriter(Writer):
    """One row an event, as `allennlp events` writes them."""

    formats = ("table", *cells.FORMATS, "jsonl", "json", "html")
    default_format = "csv"

    status: str | None
    all: bool | None

    def _query(self, predictor: "JointPredictor") -> EventQuery:
        return EventQuery.checked(
            predictor,
            tasks=self.tasks,
            frames=self.frames,
            family=self.family,
            lexicon=self.lexicon,
            status=self.status,
            min_confidence=self.min_confidence,
            all=self.all,
        )

    def selection(self, predictor: "JointPredictor") -> Selection:
        return self._query(predictor).selection

    def _search(self, table: EventTable) -> Search:
        """A page shows only the sentences that have an event, and says what was looked for."""
        wanted = "an event"
        if table.statuses:
            wanted += f" that is {' or '.join(table.statuses)}"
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
