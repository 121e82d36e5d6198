"""An archive's config, in a form to which the same overrides apply whatever made the archive."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from semparse_models.archives.damage import damaged, read_json, reading
from semparse_models.archives.overrides import warn_of_dropped_settings
from semparse_models.archives.short_keys import in_spelling_of

CONFIG = "config.json"
#: The config of a model that another includes.
INCLUDED_CONFIG = "model.json"
#: The key in `labels.json` for the record of fine-tuning.
FINE_TUNING = "base"

Config = dict[str, Any]

#: A config may leave these out, and an override may still change a setting of theirs.
_DECODERS = ("decoder", "tree_decoder")


def member_name(index: int) -> str:
    """The folder that has the files of an ensemble's member."""
    return f"member{index}"


def with_decoders(model: Config, source: Config) -> Config:
    """The model's config, with any decoders that `source` has in place of its own."""
    return model | {key: source[key] for key in _DECODERS if source.get(key)}


def read_fine_tuning(vocabulary: Path) -> Config:
    with reading("labels.json"):
        return dict(read_json(vocabulary / "labels.json")[FINE_TUNING])


def fine_tuned_parser(fine_tuning: Config, decoders: Config) -> Config:
    """The config of the joint parser that fine-tuning made, from its record."""
    model = with_decoders(deepcopy(fine_tuning["model"]), decoders)
    settings = (model.get("tasks") or {}).get("frames") or model["frames"]
    settings["annotated_frames"] = fine_tuning["learned"]["frames"]
    for unit, frames in fine_tuning.get("added_senses", {}).items():
        # The base may itself have been fine-tuned.
        settings.setdefault("added_senses", {}).setdefault(unit, []).extend(frames)
    return model


def _ordinary_model(model: Any, vocabulary: Path) -> Any:
    if not isinstance(model, dict) or model.get("type") != "fine_tuned":
        return model
    with reading("labels.json"):
        return fine_tuned_parser(read_fine_tuning(vocabulary), model)


def ordinary_config(folder: Path) -> Config:
    """An archive's or a run's config, in which a fine-tuned model is a joint parser like others.

    It is read as JSON, since Jsonnet could import any file.
    """
    config = read_json(folder / CONFIG)
    if "model" in config:
        config["model"] = _ordinary_model(config["model"], folder / "vocabulary")
    return config


def _overridden_model(model: Config, overrides: Config) -> Config:
    from allennlp.common.params import with_overrides

    changes = {
        in_spelling_of(model, key.removeprefix("model.")): value for key, value in overrides.items()
    }
    defaults = {
        name: {"type": model[name]} if model.get(name) else {}
        for name in _DECODERS
        if not isinstance(model.get(name), dict)
        and any(key.startswith(f"{name}.") for key in changes)
    }
    return dict(with_overrides(model | defaults, changes, "model."))


def _members(ensemble: Config, vocabulary: Path) -> list[Config]:
    with reading(CONFIG):
        folders = [vocabulary / member_name(index) for index in range(len(ensemble["archives"]))]
    members = (_ordinary_model(read_json(folder / INCLUDED_CONFIG), folder) for folder in folders)
    return [with_decoders(member, ensemble) for member in members]


def overridden_config(folder: Path, overrides: Config) -> Config:
    """The config to build the model from. Overrides of an ensemble apply to each of its members."""
    from allennlp.common.params import with_overrides

    config = ordinary_config(folder)
    if missing := [key for key in ("model", "dataset_reader") if not config.get(key)]:
        raise damaged(f"its config lacks {' and '.join(missing)}")
    warn_of_dropped_settings(config, overrides)
    of_model = {key: value for key, value in overrides.items() if key.startswith("model.")}
    others = {key: value for key, value in overrides.items() if key not in of_model}
    config = with_overrides(config, others)
    model = {"type": config["model"]} if isinstance(config["model"], str) else config["model"]
    if not isinstance(model, dict) or "type" not in model:
        raise damaged("its config's model has no type")
    if model["type"] == "ensemble":
        members = _members(model, folder / "vocabulary")
        model = model | {"members": [_overridden_model(member, of_model) for member in members]}
    else:
        model = _overridden_model(model, of_model)
    return dict(config, model=model)
