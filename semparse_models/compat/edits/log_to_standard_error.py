"""Training logs to standard output, which is for results, and echoes every parameter there."""
# Append to: common/logging.py

from semparse_models.compat.console import worth_showing as _worth_showing

_stock_prepare_global_logging = prepare_global_logging


def prepare_global_logging(*args: object, **kwargs: object) -> None:
    _stock_prepare_global_logging(*args, **kwargs)
    for handler in logging.getLogger().handlers:
        if isinstance(handler, logging.StreamHandler) and handler.stream is sys.stdout:
            handler.setStream(sys.stderr)
            handler.addFilter(_worth_showing)
