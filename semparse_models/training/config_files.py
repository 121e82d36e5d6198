"""Reads a Jsonnet config, and applies `--overrides` to it."""

from pathlib import Path
from typing import Any

from allennlp.common.params import Params, parse_overrides, with_overrides

from semparse_models.archives.overrides import warn_of_dropped_settings


def overridden(config: dict[str, Any], overrides: str) -> dict[str, Any]:
    """It warns if an override drops settings."""
    changes = parse_overrides(overrides)
    warn_of_dropped_settings(config, changes)
    return with_overrides(config, changes) if changes else config


def read_config(path: str | Path, overrides: str = "") -> Params:
    return Params(overridden(Params.from_file(path).as_dict(quiet=True), overrides))
