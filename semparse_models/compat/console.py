"""Which log records are shown on the console."""

import logging
import os

_INFORMATIVE = (
    "semparse_cli",
    "semparse_experiments",
    "semparse_models",
    "dataset_readers",
    "predictors",
    "allennlp.training.gradient_descent_trainer",
    "allennlp.training.callbacks.console_logger",
)


def worth_showing(record: logging.LogRecord) -> bool:
    """Whether a record belongs on the console. A run's `out.log` gets all of them."""
    return (
        record.levelno >= logging.WARNING
        or record.name.startswith(_INFORMATIVE)
        or "ALLENNLP_DEBUG" in os.environ
        or "ALLENNLP_LOG_LEVEL" in os.environ
    )
