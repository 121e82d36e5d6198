"""AllenNLP's `train`, which checks what it can of a config before any corpus is read."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from allennlp.commands import Subcommand
from allennlp.commands.train import Train
from allennlp.common import Params
from allennlp.data import DatasetReader
from overrides import overrides

from semparse_models.archives.format import find_archive
from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.errors import InputError, check_name
from semparse_models.formats.source import Source
from semparse_models.losses.loss import Loss
from semparse_models.modules.encoders.pretrained import check_settings
from semparse_models.training.config_check import check_config
from semparse_models.training.run import train

_NEEDING_NO_DATA = {"decoder": Decoder, "tree_decoder": TreeDecoder, "loss": Loss}
_ARCHIVES = ("model.archive", "model.pruner.archive", "model.tree_decoder.grammar")


@Subcommand.register("train", exist_ok=True)
class CheckAndTrain(Train):
    @overrides(check_signature=False)
    def add_subparser(self, parser: Any) -> argparse.ArgumentParser:
        subparser: argparse.ArgumentParser = super().add_subparser(parser)
        subparser.set_defaults(func=_train)
        return subparser


def _paths(config: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Those that the mixed loader and our readers will open, each with its key."""
    loader, readers = config["data_loader"], config["dataset_reader"].get("readers", {})
    for key in ("train_data_path", "validation_data_path", "test_data_path"):
        for name, path in config[key].items() if isinstance(config.get(key), dict) else ():
            if key == "train_data_path" or not config.get("validation_dataset_reader"):
                check_name(name, readers, f"{key}.{name} has no reader")
            kind = readers.get(name, {})
            reader = DatasetReader.by_name(
                kind if isinstance(kind, str) else kind.get("type", "sdp")
            )
            if reader.__module__.startswith("dataset_readers."):
                yield f"{key}.{name}", path
    for kind, paths in (loader.get("held_out") or {}).items():
        check_name(kind, DatasetReader.list_available(), f"held_out has the unknown type {kind!r}")
        yield from ((f"data_loader.held_out.{kind}", path) for path in paths)


def _check_files(config: dict[str, Any]) -> None:
    flat = Params(config).as_flat_dict()
    named = [(k, v) for k, v in flat.items() if k.endswith((".word_vectors", ".ontology"))]
    is_ours = flat.get("data_loader.type") == "mixed" and isinstance(config["dataset_reader"], dict)
    for key, path in [*_paths(config), *named] if is_ours else ():
        try:
            if isinstance(path, str):
                Source.parse(path)
        except InputError as error:
            raise InputError(f"{error.problem}, for {key}", error.path) from None
    for archive in filter(None, map(flat.get, _ARCHIVES)):
        find_archive(archive)


def _check_model(model: Any) -> None:
    if isinstance(model, dict) and model.get("type") == "joint_parser":
        for key, base in _NEEDING_NO_DATA.items():
            if isinstance(model.get(key), dict):
                base.from_params(Params(model[key], f"model.{key}."))
        encoder = model.get("encoder")
        if isinstance(encoder, dict) and encoder.get("type") == "transformer":
            check_settings(encoder.get("model_name", ""), encoder.get("settings") or {})


def check_and_train(params: Params, folder: Path, **options: Any) -> None:
    config = params.duplicate().as_dict(quiet=True)
    check_config(config)
    if config.get("type", "default") == "default":
        for key in ("dataset_reader", "train_data_path", "model", "data_loader", "trainer"):
            if key not in config:
                raise InputError(f"the config lacks {key}")
        _check_model(params.duplicate().as_dict(quiet=True)["model"])
        _check_files(config)
    train(params, folder, **options)


def _train(args: argparse.Namespace) -> None:
    folder = Path(args.serialization_dir)
    if args.force and folder.resolve() in Path(args.param_path).resolve().parents:
        raise InputError("--force would delete the config too; choose another folder", folder)
    names = "recover", "force", "node_rank", "include_package", "dry_run", "file_friendly_logging"
    options = {name: getattr(args, name) for name in names}
    check_and_train(Params.from_file(args.param_path, args.overrides), folder, **options)
