"""`allennlp evaluate`: AllenNLP's own, with its figures on standard output."""

import argparse
import json
from contextlib import suppress

from allennlp.commands.evaluate import Evaluate, evaluate_from_args

from semparse_cli.framework import add_stock_arguments, in_framework
from semparse_models.errors import InputError
from semparse_models.files import refuse_overwriting
from semparse_models.formats.source import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stock_arguments(Evaluate, parser)
    parser.epilog = (
        "For our models, the input is JSON that gives paths by the names of the config's readers: "
        """'{"frames": PATH, "dm": PATH, "trees": PATH, "propbank": PATH}'."""
    )


def _corpus_paths(argument: str) -> list[str]:
    """The paths in one or more JSON objects. A model of stock AllenNLP takes plain paths."""
    with suppress(ValueError):
        objects = [entry for entry in json.loads(f"[{argument}]") if isinstance(entry, dict)]
        return [path for entry in objects for path in entry.values() if isinstance(path, str)]
    return []


def run(args: argparse.Namespace) -> None:
    corpora = [Source.parse(path).path for path in _corpus_paths(args.input_file)]
    for outputs in filter(None, (args.output_file, args.predictions_output_file)):
        for output in outputs.split(","):
            refuse_overwriting(output, args.archive_file, *corpora, *args.input_file.split(","))
    with in_framework(args.include_package):
        figures = evaluate_from_args(args)
    # Only our models report this count. With several inputs, each one's name comes before it.
    scored = [count for name, count in figures.items() if name.endswith("sentences_scored")]
    if scored and not any(scored):
        problem = "the model has no task for which this data is annotated"
        raise InputError(problem, args.archive_file)
    print(json.dumps(figures, indent=2))
