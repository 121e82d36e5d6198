"""Hands a command to AllenNLP, with our `train`, `evaluate` and `predict` in place of its own."""

import signal
import sys

import transformers
from allennlp.commands import main
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import SigTermReceived, install_sigterm_handler

from semparse_cli import ensemble, evaluate, grammar, predict, reproduce, train  # noqa: F401
from semparse_models.errors import InputError


def run() -> None:
    transformers.logging.disable_progress_bar()
    install_sigterm_handler()
    try:
        main(prog="allennlp")
    except ConfigurationError as error:
        raise InputError(error.message) from error
    except SigTermReceived:  # As when a batch system ends a job.
        sys.exit(128 + signal.SIGTERM)
