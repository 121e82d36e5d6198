"""Checks all that can be checked of a config before any corpus is read, which may take minutes."""

from collections.abc import Iterator
from typing import Any

from allennlp.common import Params
from allennlp.data import DatasetReader

from semparse_models.archives.names import find_archive
from semparse_models.decoders.decoder import Decoder, TreeDecoder
from semparse_models.devices import check_device
from semparse_models.errors import InputError, check_name
from semparse_models.files.folders import expanded
from semparse_models.formats.source import Source
from semparse_models.losses.loss import Loss
from semparse_models.modules.encoders.pretrained import check_settings
from semparse_models.training.config_check import check_config

_REQUIRED = ("dataset_reader", "train_data_path", "model", "data_loader", "trainer")
#: The parts of a joint parser that can be built without a vocabulary.
_NEEDING_NO_DATA = {"decoder": Decoder, "tree_decoder": TreeDecoder, "loss": Loss}
_ARCHIVE_KEYS = (
    "model.archive",
    "model.start_from",
    "model.pruner.archive",
    "model.tree_decoder.grammar",
)


def _is_our_reader(reader: Any) -> bool:
    """A plugin's reader may take something other than a path."""
    name = reader if isinstance(reader, str) else reader.get("type", "sdp")
    return str(DatasetReader.by_name(name).__module__).startswith("dataset_readers.")


def _corpus_paths(config: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Those that the mixed loader and our readers will open, each with its key."""
    readers = config["dataset_reader"].get("readers", {})
    for key in ("train_data_path", "validation_data_path", "test_data_path"):
        if not isinstance(config.get(key), dict):
            continue
        for name, path in config[key].items():
            if key == "train_data_path" or not config.get("validation_dataset_reader"):
                check_name(name, readers, f"{key}.{name} has no reader")
            if _is_our_reader(readers.get(name, {})):
                yield f"{key}.{name}", path
    for kind, paths in (config["data_loader"].get("held_out") or {}).items():
        known = [*DatasetReader.list_available(), *readers]
        check_name(kind, known, f"held_out has the unknown type {kind!r}")
        if kind in DatasetReader.list_available() and _is_our_reader(kind):
            yield from ((f"data_loader.held_out.{kind}", path) for path in expanded(paths))


def _check_files(config: dict[str, Any]) -> None:
    settings = Params(config).as_flat_dict()
    if settings.get("data_loader.type") == "mixed" and isinstance(config["dataset_reader"], dict):
        other_files = [
            (key, path)
            for key, path in settings.items()
            if key.endswith((".word_vectors", ".ontology", ".frame_files"))
        ]
        for key, path in [*_corpus_paths(config), *other_files]:
            try:
                if isinstance(path, str):
                    Source.parse(path)
            except InputError as error:
                raise InputError(f"{error.problem}, for {key}", error.path) from None
    for archive in filter(None, map(settings.get, _ARCHIVE_KEYS)):
        find_archive(archive)


def _check_model(model: Any) -> None:
    if isinstance(model, dict) and model.get("type") == "joint_parser":
        for key, base in _NEEDING_NO_DATA.items():
            if isinstance(model.get(key), dict):
                base.from_params(Params(model[key], f"model.{key}."))
        encoder = model.get("encoder")
        if isinstance(encoder, dict) and encoder.get("type") == "transformer":
            check_settings(encoder.get("model_name", ""), encoder.get("settings") or {})


def _check_devices(config: dict[str, Any]) -> None:
    settings = Params(config).as_flat_dict()
    devices = settings.get("distributed.cuda_devices") or settings.get("trainer.cuda_device")
    listed = devices if isinstance(devices, list) else [-1 if devices is None else devices]
    for device in listed:
        if not isinstance(device, int):
            raise InputError(f"a device is the number of a GPU, or -1 for the CPU, not {device!r}")
        check_device(device)
    if settings.get("trainer.use_amp") and min(listed, default=-1) < 0:
        raise InputError("trainer.use_amp needs a GPU; set trainer.cuda_device to its number")


def check_before_training(params: Params) -> None:
    config = params.duplicate().as_dict(quiet=True)
    check_config(config)
    if config.get("type", "default") == "default":
        for key in _REQUIRED:
            if key not in config:
                raise InputError(f"the config lacks {key}")
        _check_devices(config)
        _check_model(params.duplicate().as_dict(quiet=True)["model"])
        _check_files(config)
