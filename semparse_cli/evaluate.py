"""AllenNLP's `evaluate`, with its figures on standard output."""

import argparse
import json
from contextlib import suppress
from typing import Any

from allennlp.commands import Subcommand
from allennlp.commands.evaluate import Evaluate, evaluate_from_args
from overrides import overrides

from semparse_models.errors import InputError
from semparse_models.files import refuse_overwriting
from semparse_models.formats.source import Source


@Subcommand.register("evaluate", exist_ok=True)
class EvaluateAndPrint(Evaluate):
    @overrides(check_signature=False)
    def add_subparser(self, parser: Any) -> argparse.ArgumentParser:
        subparser: argparse.ArgumentParser = super().add_subparser(parser)
        subparser.epilog = """The input is JSON: '{"frames": PATH, "dm": PATH, "trees": PATH}'."""
        subparser.set_defaults(func=_evaluate)
        return subparser


def _corpora(argument: str) -> list[str]:
    with suppress(ValueError):
        tasks = [entry for entry in json.loads(f"[{argument}]") if isinstance(entry, dict)]
        return [path for entry in tasks for path in entry.values() if isinstance(path, str)]
    return []


def _evaluate(args: argparse.Namespace) -> None:
    corpora = [Source.parse(path).path for path in _corpora(args.input_file)]
    for outputs in filter(None, (args.output_file, args.predictions_output_file)):
        for output in outputs.split(","):
            refuse_overwriting(output, args.archive_file, *corpora)
    figures = evaluate_from_args(args)
    if not any(name.endswith("recall") for name in figures):
        raise InputError(
            "the model has no task for which this data is annotated", args.archive_file
        )
    print(json.dumps(figures, indent=2))
