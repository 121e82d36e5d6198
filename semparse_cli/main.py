"""The `allennlp` script. Importing AllenNLP takes seconds, so only commands that need it do."""

import argparse
import logging
import os
import sys
from importlib.metadata import version

from semparse_cli import analyze, convert, frames, init, parse, score, serve, shrink
from semparse_models.compat.console import worth_showing
from semparse_models.errors import is_expected, is_out_of_memory

_OWN = {
    "parse": parse,
    "frames": frames,
    "serve": serve,
    "init": init,
    "convert": convert,
    "score": score,
    "analyze": analyze,
    "shrink": shrink,
}
_FRAMEWORK = {
    "train": "Train a model from a Jsonnet config.",
    "evaluate": "Score a model on annotated corpora.",
    "predict": "Analyse a file of JSON Lines with a model.",
    "ensemble": "Write one archive that averages the scores of several.",
    "reproduce": "Train the paper's systems, and write its tables.",
    "grammar": "Import, export or show a grammar.",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="allennlp",
        description="FrameNet frames, DM dependencies and phrase-structure trees from one model.",
        epilog="AllenNLP's other commands, such as find-lr, and those of plugins work too.",
    )
    ours = f"allennlp 2.10.1, semparse-models {version('semparse-models')}"
    parser.add_argument("--version", action="version", version=ours)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _FRAMEWORK.items():
        commands.add_parser(name, help=summary)
    for name, module in _OWN.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _start_logging() -> None:
    console = logging.StreamHandler()
    console.addFilter(worth_showing)
    level = logging.getLevelNamesMapping().get(os.environ.get("ALLENNLP_LOG_LEVEL", ""), "INFO")
    level = "DEBUG" if os.environ.get("ALLENNLP_DEBUG") else level
    logging.raiseExceptions = False  # On a full disk, each record would print a traceback.
    logging.basicConfig(format="%(message)s", level=level, handlers=[console])


def _dispatch() -> None:
    if len(sys.argv) == 1:
        _parser().print_help()
    elif sys.argv[1] in _OWN or sys.argv[1].startswith("-"):
        args = _parser().parse_args()
        args.run(args)
    else:
        from semparse_cli import framework

        framework.run()


def _message(error: Exception) -> str:
    if not is_out_of_memory(error):
        return str(error)
    remedy = "free some, or use another device"
    if sys.argv[1] in ("train", "reproduce"):
        remedy = (
            "halve data_loader.batch_words, double trainer.num_gradient_accumulation_steps, "
            "and --recover from the last checkpoint"
        )
    return f"out of memory ({str(error).partition('. ')[0] or 'on the CPU'}); {remedy}"


def main() -> int:
    """Returns the exit status: 2 for a user's mistake. `ALLENNLP_DEBUG=1` shows its traceback."""
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    _start_logging()
    try:
        _dispatch()
        sys.stdout.flush()
    except BrokenPipeError:  # As under `| head`. Python would try to flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if os.environ.get("ALLENNLP_DEBUG") or not is_expected(error):
            raise
        print(f"allennlp: error: {_message(error)}", file=sys.stderr)
        return 2
    return 0
