"""Starts a model from the weights of a trained one, whose tasks and labels may differ."""

from collections.abc import Mapping, Sequence

from torch import Tensor

from semparse_models.errors import InputError
from semparse_models.models.parser import Parser


def _row_labels(model: Parser) -> Mapping[str, Sequence[str]]:
    return {
        f"{task.name}.{weights}": labels
        for task in model.tasks.values()
        for weights, labels in task.row_labels().items()
    }


def _with_trained_rows(
    fresh: Tensor, labels: Sequence[str], trained: Tensor, trained_labels: Sequence[str]
) -> Tensor:
    trained_rows = {label: row for row, label in enumerate(trained_labels)}
    shared = [row for row, label in enumerate(labels) if label in trained_rows]
    merged = fresh.clone()
    merged[shared] = trained[[trained_rows[labels[row]] for row in shared]]
    return merged


def copy_weights(trained: Parser, model: Parser) -> None:
    """Weights are matched by name, and the rows of a task's tables by their labels.

    A task or a label that the trained model lacks keeps the weights that it started with.
    """
    weights, trained_weights = model.state_dict(), trained.state_dict()
    labels, trained_labels = _row_labels(model), _row_labels(trained)
    for name in sorted(weights.keys() & trained_weights.keys()):
        fresh, learned = weights[name], trained_weights[name]
        if name in labels and fresh.shape[1:] == learned.shape[1:]:
            learned = _with_trained_rows(fresh, labels[name], learned, trained_labels[name])
        if fresh.shape != learned.shape:
            raise InputError(
                f"the weights {name} have the shape {list(learned.shape)} in the archive to start "
                f"from, and {list(fresh.shape)} by the config; give both the same sizes"
            )
        weights[name] = learned
    model.load_state_dict(weights)
