"""An argument that is annotated `X | None` would get its raw JSON, and not an `X`."""
# Append to: common/from_params.py

from types import UnionType

_stock_remove_optional = remove_optional
_stock_construct_old_union = construct_arg


def _as_old_union(annotation: Any) -> Any:
    is_new = isinstance(annotation, UnionType)
    return Union[annotation.__args__] if is_new else annotation


def remove_optional(annotation: Any) -> Any:
    return _stock_remove_optional(_as_old_union(annotation))


def construct_arg(
    owner: str, name: str, value: Any, annotation: Any, /, *args: Any, **extras: Any
) -> Any:
    annotation = _as_old_union(annotation)
    return _stock_construct_old_union(owner, name, value, annotation, *args, **extras)
