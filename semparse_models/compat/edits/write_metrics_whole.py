"""A run that is killed must not leave half a file of metrics."""
# Append to: common/util.py

from semparse_models.files import replacing as _replacing

_stock_dump_metrics = dump_metrics


def dump_metrics(file_path: str | None, metrics: dict[str, Any], log: bool = False) -> None:
    if file_path:
        with _replacing(Path(file_path)) as temporary:
            _stock_dump_metrics(str(temporary), metrics)
    _stock_dump_metrics(None, metrics, log)
