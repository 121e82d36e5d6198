"""What the commands that are built on AllenNLP's own share."""

import argparse
import signal
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import SimpleNamespace

import transformers
from allennlp.commands import Subcommand, main
from allennlp.common.checks import ConfigurationError
from allennlp.common.plugins import import_plugins
from allennlp.common.util import SigTermReceived, install_sigterm_handler

from predictors.loading import import_packages
from semparse_cli.compiling import announce_compiling
from semparse_cli.plugin_option import add_plugin_option
from semparse_models.errors import InputError, check_name
from semparse_models.garbage import gc_paused, keep_freed_memory


def add_stock_arguments(command: type[Subcommand], parser: argparse.ArgumentParser) -> None:
    """Gives our parser the arguments of one of AllenNLP's commands, which would make its own."""
    command().add_subparser(SimpleNamespace(add_parser=lambda *_, **__: parser))
    add_plugin_option(parser)


@contextmanager
def in_framework(packages: Collection[str] = ()) -> Iterator[None]:
    """Registers every class, and turns AllenNLP's ways of stopping into ours."""
    transformers.logging.disable_progress_bar()
    announce_compiling()
    install_sigterm_handler()
    keep_freed_memory()
    try:
        with gc_paused():
            import_plugins()
            import_packages(packages)
        yield
    except ConfigurationError as error:
        raise InputError(error.message) from error
    except SigTermReceived:  # As when a batch system ends a job.
        sys.exit(128 + signal.SIGTERM)


def run_other_command(name: str, our_commands: Collection[str]) -> None:
    """Runs a command of AllenNLP or of a plugin, and refuses an unknown command."""
    with in_framework():
        known = list(dict.fromkeys([*our_commands, *Subcommand.list_available()]))
        check_name(name, known, f"there is no command {name!r}, only {', '.join(known)}")
        main(prog="allennlp")
