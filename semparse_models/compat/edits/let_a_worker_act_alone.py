"""Every worker reads all the data, so AllenNLP must act as a single process during reading."""
# Append to: common/util.py

from semparse_models.compat.workers import IS_ALONE as _IS_ALONE

_stock_is_distributed = is_distributed


def is_distributed() -> bool:
    return _stock_is_distributed() and not _IS_ALONE.get()
