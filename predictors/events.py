"""What a model must compute for a table of events, and which rows the table has."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from predictors.inputs import Failure
from predictors.selection import DEFAULT_MIN_CONFIDENCE, LexiconOrPath, Names, Selection, listed
from semparse_models.archives.names import SHIPPED
from semparse_models.errors import InputError, check_name
from semparse_models.events.finding import possible_predicates
from semparse_models.events.role_links import RoleLinks
from semparse_models.events.rows import EventTable, Row
from semparse_models.formats.tables.input_columns import input_cells
from semparse_models.structures import Document, Ontology
from semparse_models.structures.dependencies import SYNTAX
from semparse_models.structures.families import renamed_roles
from semparse_models.structures.mentions import COREFERENCE
from semparse_models.structures.needs import Needs
from semparse_models.structures.records import FRAMES, PROPBANK, TREES
from semparse_models.structures.rolesets import Rolesets
from semparse_models.structures.statuses import MODALITIES, STATUS, STATUSES
from semparse_models.text.words import ENGLISH

if TYPE_CHECKING:
    from semparse_models.models.parser import Parser

logger = logging.getLogger(__name__)

_TASKS = (FRAMES, PROPBANK, TREES, STATUS, SYNTAX, COREFERENCE)
#: The tasks that `events` takes from the shipped model when the chosen model lacks them.
SUPPLIED_TASKS = (FRAMES, PROPBANK, TREES)


def with_tasks_for_events(model: "Parser") -> "Parser":
    """The model itself, unless it is English and lacks a task that the shipped model has."""
    missing = [name for name in SUPPLIED_TASKS if name not in model.tasks]
    if not missing or model.vocab.language != ENGLISH:
        return model

    from predictors.supplement import Supplemented

    logger.info("%s supplies the tasks that the model lacks: %s", SHIPPED, ", ".join(missing))
    return Supplemented.by_archive(model, SHIPPED, missing)


def _roles_with_core_first(frames: Iterable[str], ontology: Ontology) -> list[str]:
    roles = [(frame, role) for frame in frames for role in ontology.roles[frame]]
    in_order = sorted(roles, key=lambda pair: not ontology.is_core(*pair))
    return list(dict.fromkeys(role for _, role in in_order))


def _without_verbs(frames: Collection[str], ontology: Ontology) -> set[str]:
    of_verbs = (evoked for unit, evoked in ontology.evoked.items() if unit.endswith(".v"))
    return set(frames).difference(*of_verbs) if frames else set()


def _checked_names(names: Names | None, known: Sequence[str], kind: str) -> list[str] | None:
    for name in (distinct := listed(names)) or ():
        check_name(name, known, f"a {kind} is {', '.join(known)}, and not {name!r}")
    return distinct


def rolesets_of(model: "Parser") -> Rolesets:
    return getattr(model.tasks.get(PROPBANK), "rolesets", Rolesets())


def _check_model(tasks: Collection[str], language: str) -> None:
    if language != ENGLISH:
        problem = f"the rules for events are for English, and this model's language is {language}"
        raise InputError(f"{problem}; `allennlp parse --to csv` lists its frames")
    if TREES not in tasks or {FRAMES, PROPBANK}.isdisjoint(tasks):
        problem = "events are read off the task trees, with propbank or frames"
        raise InputError(f"{problem}, and this run has only {', '.join(tasks)}")


class EventQuery(NamedTuple):
    selection: Selection
    table: EventTable

    @classmethod
    def checked(
        cls,
        model: "Parser",
        tasks: Names | None = None,
        frames: Names | None = None,
        family: Names | None = None,
        lexicon: LexiconOrPath | None = None,
        status: Names | None = None,
        modality: Names | None = None,
        min_confidence: float | None = None,
        all: bool | None = False,
    ) -> "EventQuery":
        task_names = listed(tasks) or [name for name in model.tasks if name in _TASKS]
        if not tasks and COREFERENCE not in task_names and SYNTAX in task_names:
            task_names.remove(SYNTAX)  # Events use dependencies only to find an argument's mention.
        selection = Selection.checked(
            model, task_names or None, frames, min_confidence, family, lexicon
        )
        _check_model(sorted(selection.tasks or model.tasks), model.vocab.language)
        if modality and STATUS not in (selection.tasks or ()):
            raise InputError(f"a modality comes from the task {STATUS}, which this run lacks")
        ontology, families = model.vocab.ontology, listed(family) or ()
        named_frames = [*(listed(frames) or ()), *families]
        wanted_frames = selection.labels.get(FRAMES)
        table = EventTable(
            rolesets_of(model),
            wanted_frames,
            _roles_with_core_first(named_frames, ontology),
            _checked_names(status, STATUSES, "status"),
            min_confidence or 0.0,
            every_predicate=bool(all),
            frames_of_things=_without_verbs(wanted_frames or (), ontology),
            modalities=_checked_names(modality, MODALITIES, "modality"),
            links=RoleLinks(ontology, renamed_roles(families, ontology)),
        )
        if (min_confidence or 0) >= DEFAULT_MIN_CONFIDENCE:
            # The table applies a higher threshold, since a status needs the doubtful parts too.
            selection = replace(selection, min_confidence=None)
        # The status task may find an event in any noun that has a frame.
        uses_every_frame = wanted_frames or STATUS in (selection.tasks or ())
        targets = {} if uses_every_frame else {FRAMES: possible_predicates}
        needs = Needs(targets, argument_confidences=bool(min_confidence))
        return cls(replace(selection, needs=needs), table)

    def rows(self, answer: Document | Failure, place: int) -> Iterator[Row]:
        """For programs: a row has its input's `id`, or else its place, and the keys of its `meta`.

        A bad input gets one row, with an `error`.
        """
        if isinstance(answer, Failure):
            return iter([answer.to_row(place)])
        given = input_cells(answer, place, self.table.columns)
        return (given | row for row in self.table.rows(answer))
