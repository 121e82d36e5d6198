"""An archive's config, in a form to which the same overrides apply whatever made the archive."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from semparse_models.archives.damage import damaged, read_json, reading
from semparse_models.archives.overrides import warn_of_dropped_settings

CONFIG = "config.json"

Config = dict[str, Any]

#: A config may leave these out, and an override may still change a setting of theirs.
_DECODERS = ("decoder", "tree_decoder")


def member_name(index: int) -> str:
    """The name under which an ensemble's vocabulary includes that of a member."""
    return f"member{index}"


def with_decoders(model: Config, source: Config) -> Config:
    """The model's config, with any decoders that `source` has in place of its own."""
    return model | {key: source[key] for key in _DECODERS if source.get(key)}


def fine_tuned_parser(fine_tuning: Config, decoders: Config) -> Config:
    """The config of the joint parser that fine-tuning made, from the vocabulary's record."""
    model = with_decoders(deepcopy(fine_tuning["model"]), decoders)
    tasks = model["tasks"] if "frames" in (model.get("tasks") or {}) else model
    settings = tasks["frames"]
    settings["annotated_frames"] = fine_tuning["learned"]["frames"]
    for unit, frames in fine_tuning.get("added_senses", {}).items():
        # The base may itself have been fine-tuned.
        settings.setdefault("added_senses", {}).setdefault(unit, []).extend(frames)
    return model


def _ordinary_model(model: Any, vocabulary: Path) -> Any:
    if not isinstance(model, dict) or model.get("type") != "fine_tuned":
        return model
    with reading("labels.json"):
        return fine_tuned_parser(read_json(vocabulary / "labels.json")["base"], model)


def ordinary_config(folder: Path) -> Config:
    """An archive's or a run's config, in which a fine-tuned model is a joint parser like others.

    It is read as JSON, since Jsonnet could import any file.
    """
    config = read_json(folder / CONFIG)
    if "model" in config:
        config["model"] = _ordinary_model(config["model"], folder / "vocabulary")
    return config


def _is_sieve(pruner: Any) -> bool:
    return isinstance(pruner, dict) and pruner.get("type") == "sieve"


def _in_spelling_of(model: Config, key: str) -> str:
    """`model.frames.bias` and `model.tasks.frames.bias` are one setting, whichever a config has.

    So are `model.sieve.threshold` and `model.pruner.threshold`, if the pruner is a sieve.
    """
    _, *path = key.split(".")
    tasks = model.get("tasks") or {}
    if path[:1] == ["tasks"] and path[1:] and path[1] not in tasks and path[1] in model:
        path = path[1:]
    elif path and path[0] in tasks and not model.get(path[0]):
        path = ["tasks", *path]
    elif path[:1] == ["pruner"] and model.get("sieve") and not model.get("pruner") and path[1:]:
        path = ["sieve", *path[1:]]
    elif path[:1] == ["sieve"] and _is_sieve(model.get("pruner")) and path[1:]:
        path = ["pruner", *path[1:]]
    return ".".join(path)


def _overridden_model(model: Config, overrides: Config) -> Config:
    from allennlp.common.params import with_overrides

    changes = {_in_spelling_of(model, key): value for key, value in overrides.items()}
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
    members = (_ordinary_model(read_json(folder / "model.json"), folder) for folder in folders)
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
