"""Each of our workers reads all the data, so for that time AllenNLP must not see the others."""
# Append to: common/util.py

from semparse_models.compat.workers import IS_ALONE as _IS_ALONE

_stock_is_distributed = is_distributed


def is_distributed() -> bool:
    return _stock_is_distributed() and not _IS_ALONE.get()
