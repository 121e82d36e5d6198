"""Keeps logs off standard output, and AllenNLP's echo of every parameter off the console."""

import functools
import logging
import os
import sys
from typing import Any

from semparse_models.compat.hooks import after_import

_INFORMATIVE = (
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


@after_import("allennlp.common.logging")
def _log_to_standard_error(module: Any) -> None:
    stock = module.prepare_global_logging

    @functools.wraps(stock)
    def prepare_global_logging(*args: Any, **kwargs: Any) -> None:
        stock(*args, **kwargs)
        for handler in logging.getLogger().handlers:
            if isinstance(handler, logging.StreamHandler) and handler.stream is sys.stdout:
                handler.setStream(sys.stderr)
                handler.addFilter(worth_showing)

    module.prepare_global_logging = prepare_global_logging


@after_import("allennlp.common.tqdm")
def _keep_bars_moving(module: Any) -> None:
    """A recovered run races through the batches that it had done, and tqdm would then wait for
    thousands more between two updates."""
    module.Tqdm.tqdm = staticmethod(functools.partial(module.Tqdm.tqdm, miniters=1))
