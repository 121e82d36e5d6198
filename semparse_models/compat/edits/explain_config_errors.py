"""A mistake in a config or in its overrides gets one message, and not Jsonnet's stack trace."""
# Append to: common/params.py

from semparse_models.compat.jsonnet_errors import explaining as _explaining
from semparse_models.errors import InputError as _InputError

_stock_evaluate_file = evaluate_file
_stock_evaluate_snippet = evaluate_snippet
_stock_with_overrides = with_overrides

evaluate_file = _explaining(_stock_evaluate_file)
evaluate_snippet = _explaining(_stock_evaluate_snippet)


def with_overrides(*args: object, **kwargs: object) -> object:
    try:
        return _stock_with_overrides(*args, **kwargs)
    except _InputError:
        raise
    except ValueError as error:
        raise _InputError(str(error), "--overrides") from None
