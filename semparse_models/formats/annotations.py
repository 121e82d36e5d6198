"""Finds the annotations of one type of task, whatever their tasks are named.

JSON does not say of what type a task is, so an annotation that was read from it is still a JSON
value, and is known by its shape.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from semparse_models.errors import InputError
from semparse_models.formats.json_annotations import spans_from_json
from semparse_models.formats.json_dependencies import dependency_tree_from_json
from semparse_models.formats.schema import TASKS_WITH_KEYS
from semparse_models.structures import Sentence
from semparse_models.structures.dependencies import DependencyTree
from semparse_models.structures.mentions import Mentions
from semparse_models.structures.spans import Spans

Record = TypeVar("Record")


def records_by_task(
    sentence: Sentence, from_json: Callable[[Any, Sentence], Record]
) -> dict[str, Record]:
    """The annotations that `from_json` accepts, except those with keys of their own."""
    records = {}
    for task, annotation in sentence.annotations.items():
        if task not in TASKS_WITH_KEYS and not isinstance(annotation, Mentions):
            with suppress(InputError):
                records[task] = from_json(annotation, sentence)
    return records


def dependency_trees(sentence: Sentence) -> dict[str, DependencyTree]:
    return records_by_task(sentence, dependency_tree_from_json) if sentence.words else {}


def span_sets(sentence: Sentence) -> dict[str, Spans]:
    return records_by_task(sentence, spans_from_json)


def usual_or_first(records: dict[str, Record], usual_task: str) -> Record | None:
    """For an output that has room for only one."""
    return records.get(usual_task, next(iter(records.values()), None))
