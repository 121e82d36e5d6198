"""Repairs to the reading of configs: one clear message for each mistake, and modern annotations."""

import functools
import re
import types
import typing
from collections.abc import Callable
from typing import Any

from semparse_models.compat.hooks import after_import
from semparse_models.errors import InputError, check_name

_UNSET = re.compile(r"undefined external variable: (\w+)")
_STATIC = re.compile(r"STATIC ERROR: (?P<path>.*?):?\(?(?P<line>\d+):[\d:()-]+: (?P<problem>.*)")
_FRAME = re.compile(r"^\t(?!std\.jsonnet)(?P<path>[^\t\n]+?):\(?(?P<line>\d+):", re.MULTILINE)


def _explain(trace: str, source: str) -> InputError:
    if static := _STATIC.match(trace):
        return InputError(static["problem"], static["path"] or source, int(static["line"]))
    problem = trace.partition("\n")[0].removeprefix("RUNTIME ERROR: ")
    if unset := _UNSET.search(trace):
        problem = f"the variable {unset[1]} is not set; set it with `export {unset[1]}=...`"
    if frame := _FRAME.search(trace):
        return InputError(problem, frame["path"], int(frame["line"]))
    return InputError(problem, source)


def _explaining(evaluate: Callable[..., str]) -> Callable[..., str]:
    def wrapper(path: str, *args: Any, **kwargs: Any) -> str:
        try:
            return evaluate(path, *args, **kwargs)
        except RuntimeError as error:
            raise _explain(str(error), path or "--overrides") from None

    return wrapper


@after_import("allennlp.common.params")
def _explain_config_errors(module: Any) -> None:
    module.evaluate_file = _explaining(module.evaluate_file)
    module.evaluate_snippet = _explaining(module.evaluate_snippet)
    stock = module.with_overrides

    @functools.wraps(stock)
    def with_overrides(*args: Any, **kwargs: Any) -> Any:
        try:
            return stock(*args, **kwargs)
        except InputError:
            raise
        except ValueError as error:
            raise InputError(str(error), "--overrides") from None

    module.with_overrides = with_overrides


def _old_union(annotation: Any) -> Any:
    is_new = isinstance(annotation, types.UnionType)
    return typing.Union[annotation.__args__] if is_new else annotation  # noqa: UP007


@after_import("allennlp.common.from_params")
def _understand_new_unions(module: Any) -> None:
    # AllenNLP would hand an argument that is annotated `X | None` its raw JSON.
    remove_optional, construct_arg = module.remove_optional, module.construct_arg

    def construct(
        owner: str, name: str, params: Any, annotation: Any, /, *args: Any, **extras: Any
    ) -> Any:
        return construct_arg(owner, name, params, _old_union(annotation), *args, **extras)

    module.remove_optional = lambda annotation: remove_optional(_old_union(annotation))
    module.construct_arg = construct


@after_import("allennlp.common.from_params")
def _offer_the_nearest_key(module: Any) -> None:
    # For the overrides of an archive. `train` checks its whole config beforehand.
    stock = module.create_kwargs

    @functools.wraps(stock)
    def create_kwargs(constructor: Any, cls: type, params: Any, /, **extras: Any) -> Any:
        known = module.infer_params(cls, constructor)
        if all(own.kind != own.VAR_KEYWORD for own in known.values()):
            for key in params.params:
                check_name(key, known, f"{params.history}{key} is not a setting")
        return stock(constructor, cls, params, **extras)

    module.create_kwargs = create_kwargs
