"""The short keys of a joint parser's config: `frames`, `dm`, `trees` and `sieve`.

`dm: {...}` is short for `tasks: {dm: {type: 'graph', ...}}`, and `sieve: {...}` is short for
`pruner: {type: 'sieve', ...}`. Configs are stored as they were written.
"""

from typing import TYPE_CHECKING, Any

from semparse_models.errors import InputError

if TYPE_CHECKING:
    from allennlp.common import Params

#: The type that each short key stands for. Tasks are built in this order.
SHORT_KEYS = {"trees": "trees", "dm": "graph", "frames": "frames", "sieve": "sieve"}


def long_form(model: "Params") -> "Params":
    """The model's config without short keys.

    Each section that moves is a `Params` whose history is the short key, so that error messages
    name the key that the user wrote.
    """
    from allennlp.common import Params

    settings, short = dict(model.params), {}
    for key, kind in SHORT_KEYS.items():
        if isinstance(section := settings.pop(key, None), dict):
            short[key] = Params({"type": kind} | section, f"{model.history}{key}.")
        elif section is not None:
            raise InputError(f"{model.history}{key} must be an object")
    if (sieve := short.pop("sieve", None)) and settings.get("pruner") is None:
        settings |= {"pruner": sieve, "pruner_name": "sieve"}
    if short and isinstance(tasks := settings.get("tasks") or {}, dict):
        if name := min(short.keys() & tasks.keys(), default=None):
            raise InputError(f"give model.{name} or model.tasks.{name}, and not both")
        settings["tasks"] = short | tasks
    return Params(settings, model.history)


def in_spelling_of(model: dict[str, Any], key: str) -> str:
    """An override's dotted key below `model`, made short or long to match the model's config."""
    path = key.split(".")
    tasks, pruner = model.get("tasks") or {}, model.get("pruner")
    match path:
        case ["tasks", name, *_] if name in model and name not in tasks:
            path = path[1:]
        case [name, *_] if name in tasks and not model.get(name):
            path = ["tasks", *path]
        case ["pruner", _, *_] if model.get("sieve") is not None and pruner is None:
            path[0] = "sieve"
        case ["sieve", _, *_] if isinstance(pruner, dict) and pruner.get("type") == "sieve":
            path[0] = "pruner"
    return ".".join(path)
