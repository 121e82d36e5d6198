"""The `allennlp` script.

Each of our sub-commands is the module of its name, with the functions `add_arguments(parser)` and
`run(args)`. Only the chosen one is imported, since some need AllenNLP, which takes seconds.
"""

import argparse
import logging
import os
import sys
from importlib import import_module
from importlib.metadata import version

from semparse_models.compat.console import worth_showing
from semparse_models.errors import SMALLER_BATCHES, is_expected, message_for
from semparse_models.garbage import gc_paused

COMMANDS = {
    "events": "List who did what in a text, and whether it happened: one row an event.",
    "parse": "Analyse text: its frames, its propositions, its DM graph and its tree.",
    "frames": "Look up a word's frames and rolesets, or a frame's roles and relatives.",
    "serve": "Serve a model over HTTP, with a page that shows its analyses.",
    "init": "Copy the configs and the sample corpus into a folder.",
    "corpora": "List the public corpora, or download and convert them for the configs.",
    "train": "Train a model from a Jsonnet config.",
    "evaluate": "Score a model on annotated corpora.",
    "predict": "Analyse a file of JSON Lines with a model.",
    "teach": "Fill in what a corpus lacks with a model's confident analyses, to train on.",
    "ensemble": "Write one archive that averages the scores of several, and decodes once.",
    "shrink": "Write a smaller archive: half precision, without what its encoder publishes.",
    "convert": "Convert a corpus or predictions between formats.",
    "score": "Score a system's output as the official scorers do.",
    "analyze": "Compare systems on gold data: scores, significance, errors and plots.",
    "sweep": "Train several systems with several seeds, and compare them. Run it again to go on.",
    "reproduce": "Train the paper's systems, and write its tables. Run it again to go on.",
    "grammar": "Import, export or show a grammar.",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="allennlp",
        description="Events, frames, propositions, dependencies and trees from one model.",
        epilog="AllenNLP's other commands, such as find-lr, and those of plugins work too.",
    )
    versions = f"allennlp 2.10.1, semparse-models {version('semparse-models')}"
    parser.add_argument("--version", action="version", version=versions)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            import_module(f"semparse_cli.{name}").add_arguments(command)
    return parser


def _dispatch() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if name in COMMANDS:
        with gc_paused():  # The command's imports.
            args = _parser(name).parse_args()
        import_module(f"semparse_cli.{name}").run(args)
    elif name.startswith("-"):
        _parser(None).parse_args(sys.argv[1:] or [name])
    else:
        from semparse_cli.framework import run_other_command

        run_other_command(name, COMMANDS)


def _set_up_the_process() -> None:
    # By default, idle OpenMP threads spin for milliseconds. If another program takes one of the
    # cores, that makes training thirty times slower. It must be set before torch is imported.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    # Windows would turn each LF into CRLF, and so CSV's CRLF into two line ends.
    sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore[union-attr]
    console = logging.StreamHandler()
    console.addFilter(worth_showing)
    level = logging.getLevelNamesMapping().get(os.environ.get("ALLENNLP_LOG_LEVEL", ""), "INFO")
    level = "DEBUG" if os.environ.get("ALLENNLP_DEBUG") else level
    logging.raiseExceptions = False  # On a full disk, each record would print a traceback.
    logging.basicConfig(format="%(message)s", level=level, handlers=[console])


def _memory_remedy() -> str:
    if sys.argv[1:2] == ["train"]:
        return f"{SMALLER_BATCHES}, and --recover from the last checkpoint"
    return "free some, or use another device"


def main() -> int:
    """Returns the exit status: 2 for a user's mistake. `ALLENNLP_DEBUG=1` shows its traceback."""
    _set_up_the_process()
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
        print(f"allennlp: error: {message_for(error, _memory_remedy())}", file=sys.stderr)
        return 2
    return 0
