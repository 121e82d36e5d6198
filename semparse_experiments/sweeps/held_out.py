"""Keeps the sentences of a study's test sets out of every run's training data."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from semparse_experiments.sweeps.study import Config


def _held_out(config: Config) -> dict[str, list[str]]:
    return config.get("data_loader", {}).get("held_out") or {}


def is_held_out(path: str, config: Config) -> bool:
    return any(path in paths for paths in _held_out(config).values())


def _key(name: str, reader: Any) -> str:
    """A reader is named by its type, unless it has settings that it may need for the file."""
    is_plain = isinstance(reader, dict) and reader.keys() - {"max_instances"} == {"type"}
    return str(reader["type"]) if is_plain else name


def with_held_out(
    config: Config, test_files: Sequence[tuple[str, str]], stored: Config | None = None
) -> Config:
    """The config, with each pair of a reader's name and a path in its loader's `held_out`.

    `stored` is the config of a run that has begun. That run keeps the files that it began with, so
    that a study can gain or lose a test set without being trained again.
    """
    config = deepcopy(config)
    loader = config.get("data_loader", {})
    if loader.get("type") != "mixed":
        return config
    own_files = (path for paths in _held_out(config).values() for path in paths)
    if stored and all(is_held_out(path, stored) for path in own_files):
        loader["held_out"] = stored["data_loader"].get("held_out")
        return config
    readers = config.get("dataset_reader", {}).get("readers", {})
    for name, path in test_files:
        if name in readers and not is_held_out(path, config):
            loader["held_out"] = held_out = _held_out(config)
            held_out.setdefault(_key(name, readers[name]), []).append(path)
    return config
