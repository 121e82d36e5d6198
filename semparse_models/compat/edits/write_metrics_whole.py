"""A run that is killed must not leave half a file of metrics."""
# Append to: common/util.py

from semparse_models.files import atomic_write_path as _atomic_write_path

_stock_dump_metrics = dump_metrics


def dump_metrics(file_path: str | None, metrics: dict[str, Any], log: bool = False) -> None:
    if file_path:
        with _atomic_write_path(Path(file_path)) as temporary:
            _stock_dump_metrics(str(temporary), metrics)
    _stock_dump_metrics(None, metrics, log)
