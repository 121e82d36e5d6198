"""Checks before training that validation will report the metrics that choose the best epoch.

A metric's names are known only from its results, so the untrained model scores a few sentences.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from more_itertools import chunked

from semparse_models.compat.workers import ignoring_other_workers
from semparse_models.errors import InputError
from semparse_models.models.parser import Parser
from semparse_models.structures import Sentence

#: The trainer adds these to the model's own metrics.
_TRAINER_METRICS = ("loss", "reg_loss")
_BATCH_SIZE = 16


def _batches_to_try(model: Parser, name: str, gold: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """The sentences of the task whose name starts the metric's, or else all. Short ones first."""
    owners = [task for task in model.tasks.values() if name.startswith(f"{task.name}_")]
    relevant = (
        sentence
        for sentence in gold
        if not owners or any(task.annotates(sentence) for task in owners)
    )
    return chunked(sorted(relevant, key=len), _BATCH_SIZE)


def _reported_names(model: Parser, sentences: list[Sentence]) -> set[str]:
    with model.evaluating():
        model(sentences)
        return set(model.get_metrics(reset=True))


def _check_reported(model: Parser, name: str, gold: Sequence[Sentence]) -> None:
    reported = set[str]()
    for sentences in _batches_to_try(model, name, gold):
        reported |= _reported_names(model, sentences)
        if name in reported:
            return
    if reported:
        remedy = f"choose among {', '.join(sorted(reported))} and loss"
    else:
        remedy = "no development sentence is annotated for its task"
    raise InputError(
        f"trainer.validation_metric names {name}, which validation does not report; {remedy}"
    )


@ignoring_other_workers()
def check_validation_metrics(
    model: Parser, names: Collection[str], gold: Sequence[Sentence]
) -> None:
    """`gold` is the development data. The model's metrics are left empty."""
    try:
        for name in names:
            if name not in _TRAINER_METRICS:
                _check_reported(model, name, gold)
    except ZeroDivisionError:  # A plugin's metric may assume that the model gets something right.
        for task in model.tasks.values():
            with suppress(ZeroDivisionError):
                task.get_metrics(reset=True)
        model.get_metrics(reset=True)
