"""A setting that is unknown or of the wrong type gets one message that names it.

`train` checks its whole config beforehand, so this check is for archives and their overrides.
"""
# Append to: common/from_params.py

from semparse_models.errors import InputError as _InputError
from semparse_models.errors import check_name as _check_name

_stock_create_kwargs = create_kwargs
_stock_construct_checked = construct_arg


def create_kwargs(constructor: Callable, cls: type, params: Params, /, **extras: Any) -> dict:
    known = infer_params(cls, constructor)
    if all(parameter.kind != parameter.VAR_KEYWORD for parameter in known.values()):
        for key in params.params:
            _check_name(key, known, f"{params.history}{key} is not a setting")
    return _stock_create_kwargs(constructor, cls, params, **extras)


def construct_arg(
    owner: str, name: str, value: Any, annotation: Any, /, *args: Any, **extras: Any
) -> Any:
    try:
        return _stock_construct_checked(owner, name, value, annotation, *args, **extras)
    except TypeError:
        if annotation not in (bool, int, float, str):
            raise  # A constructor raised it, so the config is not to blame.
        raise _InputError(f"{name} must be of type {annotation.__name__}, not {value!r}") from None
