"""AllenNLP's classes pass any option to transformers, and some options run fetched code."""
# Append to: common/from_params.py

from semparse_models.archives.trust import check_options as _check_options

_stock_create_trusted = create_kwargs


def create_kwargs(constructor: Callable, cls: type, params: Params, /, **extras: Any) -> dict:
    if cls.__module__.startswith("allennlp."):
        _check_options(params.params)
    return _stock_create_trusted(constructor, cls, params, **extras)
