"""In AllenNLP, an override whose value is an object replaces the whole section of its name."""

import json
import logging
from collections.abc import Iterator
from typing import Any

logger = logging.getLogger(__name__)


def _section(config: Any, dotted_key: str) -> Any:
    for step in dotted_key.split("."):
        if isinstance(config, list):
            config = {str(index): item for index, item in enumerate(config)}
        config = config.get(step) if isinstance(config, dict) else None
    return config


def _is_same_section(old: Any, new: Any) -> bool:
    """One that names its `type` is meant to replace the old one, whose settings may not suit it."""
    return isinstance(old, dict) and isinstance(new, dict) and bool(new) and "type" not in new


def _dropped(key: str, old: Any, new: Any) -> Iterator[str]:
    if _is_same_section(old, new):
        for name, value in old.items():
            if name in new:
                yield from _dropped(f"{key}.{name}", value, new[name])
            elif value is not None:
                yield f"{key}.{name}"


def _dotted(key: str, old: Any, new: Any) -> dict[str, Any]:
    if not _is_same_section(old, new):
        return {key: new}
    changes = (_dotted(f"{key}.{name}", old.get(name), value) for name, value in new.items())
    return {dotted_key: value for change in changes for dotted_key, value in change.items()}


def sets_key(overrides: Any, name: str) -> bool:
    """Whether they give a setting of this name, at the end of a dotted key or inside a section."""
    return isinstance(overrides, dict) and any(
        key.rpartition(".")[2] == name or sets_key(value, name) for key, value in overrides.items()
    )


def warn_of_dropped_settings(config: dict[str, Any], overrides: dict[str, Any]) -> None:
    for key, new in overrides.items():
        old = _section(config, key)
        if dropped := list(_dropped(key, old, new)):
            logger.warning(
                "--overrides replaces all of %s, and so drops %s. To keep the rest, write '%s'",
                key,
                ", ".join(dropped),
                json.dumps(_dotted(key, old, new)),
            )
