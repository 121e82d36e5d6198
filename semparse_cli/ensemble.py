"""Several archives as one."""

import argparse
from pathlib import Path
from typing import Any

import torch
from allennlp.commands import Subcommand
from allennlp.common import Params
from allennlp.data import DataLoader, DatasetReader
from allennlp.models import Model, load_archive
from overrides import overrides

from semparse_cli.archiving import check_output, write_archive
from semparse_models.data.vocabulary import JointVocabulary
from semparse_models.errors import InputError
from semparse_models.formats.source import Source
from semparse_models.structures import Ontology


@Subcommand.register("ensemble")
class WriteEnsemble(Subcommand):
    @overrides(check_signature=False)
    def add_subparser(self, parser: Any) -> argparse.ArgumentParser:
        summary = "Write one archive that averages the scores of several, and decodes once."
        subparser: argparse.ArgumentParser = parser.add_parser(self.name, description=summary)
        subparser.add_argument("archives", metavar="ARCHIVE", nargs="+")
        subparser.add_argument("--output", metavar="ARCHIVE", required=True, type=Path)
        subparser.add_argument(
            "--calibrate-on",
            metavar="PATH",
            help="development frames to fit confidences on, in place of the first member's fit",
        )
        subparser.set_defaults(func=_write)
        return subparser


@torch.no_grad()
def _calibrate(model: Any, path: str) -> None:
    if "frames" not in model.tasks:
        raise InputError("--calibrate-on needs models with the task frames")
    reader = Params({"type": "multitask", "readers": {"frames": {"type": "framenet"}}})
    loader = DataLoader.by_name("mixed")(DatasetReader.from_params(reader), {"frames": path})
    loader.index_with(model.vocab)
    model.eval().tasks["frames"].calibrator.start()
    for batch in loader:
        model(**batch)
    model.get_metrics(reset=True)


def _write(args: argparse.Namespace) -> None:
    corpora = [Source.parse(args.calibrate_on).path] if args.calibrate_on else []
    check_output(args.output, *args.archives, *corpora)
    write_ensemble(args.archives, args.output, args.calibrate_on)


def write_ensemble(archives: list[str], output: Path, calibrate_on: str | None) -> None:
    config = load_archive(archives[0]).config.as_dict(quiet=True)
    decoders = {k: v for k, v in config["model"].items() if k in ("decoder", "tree_decoder")}
    config["model"] = {"type": "ensemble", "archives": archives, **decoders}
    vocab = JointVocabulary(Ontology(), {})
    model = Model.from_params(Params(config).duplicate()["model"], vocab=vocab)
    if calibrate_on:
        _calibrate(model, calibrate_on)
    write_archive(model, config, output)
