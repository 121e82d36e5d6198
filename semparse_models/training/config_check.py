"""Finds a config's mistakes from the signatures of what it would build, and builds nothing."""

import inspect
import json
import types
import typing
from collections.abc import Collection, Iterable, Mapping
from importlib.util import find_spec
from typing import Any

import torch
from allennlp.commands.train import TrainModel
from allennlp.common import FromParams, Lazy, Params, Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.common.from_params import infer_constructor_params
from allennlp.evaluation import Evaluator
from allennlp.training.callbacks import WandBCallback
from allennlp.training.optimizers import Optimizer

from semparse_models.archives.short_keys import SHORT_KEYS, long_form
from semparse_models.errors import InputError, check_name
from semparse_models.models.joint_parser import JointParser
from semparse_models.training.distributed import KEYS

_SCALARS: dict[Any, tuple[str, tuple[type, ...]]] = {
    int: ("a whole number", (int, bool)),
    float: ("a number", (int, float)),
    bool: ("true or false", (int, bool)),
    str: ("a string", (str,)),
}
#: Arguments that come from the caller, and so are never what a config meant.
_SUPPLIED = {
    *("self", "vocab", "serialization_dir", "input_dim", "instances", "model_parameters"),
    *("context", "from_archive", "part_kinds", "argument_width", "pruner_name"),
}
_SEEDS = ("random_seed", "numpy_seed", "pytorch_seed")
#: The classes that import an optional library only once training has begun.
_LIBRARIES = {WandBCallback: "wandb"}


def _at(place: str, key: object) -> str:
    return f"{place}.{key}" if place else str(key)


def _wrong(value: Any, wanted: str, place: str) -> InputError:
    return InputError(f"{place} must be {wanted}, not {json.dumps(value)[:60]}")


def _check_keys(given: Iterable[str], known: Collection[str], place: str) -> None:
    for key in given:
        if key not in known:
            offered = [name for name in known if name not in _SUPPLIED]
            check_name(key, offered, f"{_at(place, key)} is not a setting")


def _takes_type(base: Any) -> bool:
    return Registrable._registry.get(base) is not None and bool(base.list_available())


def _chosen(base: Any, name: Any, place: str) -> tuple[Any, Any]:
    """The class that a `type` stands for, and its constructor."""
    if not _takes_type(base):
        return base, base.__init__
    name, available = name or base.default_implementation, base.list_available()
    if not isinstance(name, str):
        raise InputError(f"{place} needs a type, one of {', '.join(available)}")
    if "." not in name:
        check_name(name, available, f"{place} has the unknown type {name!r}")
    try:
        chosen, constructor = base.resolve_class_name(name)
    except ConfigurationError as error:
        raise InputError(f"{place}: {error.message}") from None
    return chosen, getattr(chosen, constructor or "__init__")


def _check_installed(chosen: Any, place: str) -> None:
    for base, library in _LIBRARIES.items():
        # A folder of that name, such as wandb leaves behind, is found too, but has no origin.
        if issubclass(chosen, base) and not getattr(find_spec(library), "origin", None):
            raise InputError(f"{place} needs {library}, which is missing; pip install {library}")


def _check_groups(optimizer: Any, groups: Any, place: str) -> None:
    """A group may set what the torch optimizer takes, which is more than AllenNLP passes on."""
    bases = (base for base in optimizer.__mro__ if issubclass(base, torch.optim.Optimizer))
    known = {key for base in bases for key in inspect.signature(base.__init__).parameters}
    for number, group in enumerate(groups):
        if not (isinstance(group, list) and [type(part) for part in group] == [list, dict]):
            raise _wrong(group, "a list of patterns and then an object", _at(place, number))
        _check_keys(group[1], known | {"requires_grad"}, _at(place, number))


def _check_object(value: Any, base: Any, place: str, others: Collection[str] = ()) -> None:
    value = {"type": value} if isinstance(value, str) else value
    if not isinstance(value, dict):
        raise _wrong(value, "an object", place)
    if "_pretrained" in value:
        return
    chosen, constructor = _chosen(base, value.get("type"), place)
    _check_installed(chosen, place)
    builder = getattr(getattr(chosen, "from_params", None), "__func__", None)
    if constructor is JointParser.__init__:
        value, others = long_form(Params(value, f"{place}.")).params, SHORT_KEYS
    elif builder is not FromParams.from_params.__func__ and not issubclass(chosen, JointParser):
        return  # It reads its settings in its own way.
    parameters = infer_constructor_params(chosen, constructor)
    named = {
        key: parameter
        for key, parameter in parameters.items()
        if parameter.kind != parameter.VAR_KEYWORD
    }
    # AllenNLP's own classes take any key and ignore it. A plugin's may have a use for them.
    is_stock = getattr(constructor, "__module__", "").startswith("allennlp.")
    if len(named) == len(parameters) or is_stock:
        typed = ["type"] if _takes_type(base) else []
        old = ["run_sanity_checks"] if "run_confidence_checks" in named else []
        _check_keys(value, [*named, *others, *typed, *old], place)
    for key in (key for key in value if key in named):
        check(value[key], named[key].annotation, _at(place, key))
    if issubclass(chosen, Optimizer) and isinstance(value.get("parameter_groups"), list):
        _check_groups(chosen, value["parameter_groups"], _at(place, "parameter_groups"))


def check(value: Any, annotation: Any, place: str) -> None:
    """Raises `InputError` if the value cannot become an argument with this annotation."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if value is None:
        return
    if isinstance(value, Params):
        value, place = value.params, value.history.removesuffix(".")
    if origin in (typing.Union, types.UnionType):
        errors = []
        for option in (argument for argument in arguments if argument is not types.NoneType):
            try:
                return check(value, option, place)
            except InputError as error:
                errors.append(error)
        raise errors[0]
    if origin is Lazy:
        check(value, arguments[0], place)
    elif hasattr(annotation, "from_params"):
        _check_object(value, origin or annotation, place)
    elif annotation in _SCALARS and type(value) not in _SCALARS[annotation][1]:
        raise _wrong(value, _SCALARS[annotation][0], place)
    elif origin in (dict, Mapping, list) and arguments:
        if not isinstance(value, list if origin is list else dict):
            raise _wrong(value, "a list" if origin is list else "an object", place)
        for key, item in enumerate(value) if isinstance(value, list) else value.items():
            check(item, arguments[-1], _at(place, key))


def check_config(config: dict[str, Any]) -> None:
    others = [*_SEEDS, "distributed", "evaluation", "include_in_archive"]
    _check_object(config, TrainModel, "", others)
    for seed in _SEEDS:
        check(config.get(seed), int, seed)
    check(config.get("evaluation"), Evaluator, "evaluation")
    check(config.get("distributed"), dict[str, Any], "distributed")
    _check_keys(config.get("distributed") or (), KEYS, "distributed")
