"""The columns that start each row of a table, and say which input the row came from."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from semparse_models.structures import Document


def without_clash(column: str, reserved: Collection[str]) -> str:
    """Prefixes `input_` to a user's column if its name would clash with one of ours."""
    return f"input_{column}" if column.replace("input_", "") in reserved else column


class InputColumns(NamedTuple):
    """`id`, then `meta` or a column for each of its keys, and then `file`."""

    #: The keys of `meta` that have columns of their own, as the other columns of an input table do.
    meta_keys: tuple[str, ...] = ()
    has_id: bool = True
    has_meta: bool = True
    has_file: bool = False
    #: Whether a key `id` of `meta` repeats the input's id, as a table's column `id` does.
    meta_repeats_id: bool = True

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "InputColumns":
        """The columns that hold the ids, files and `meta` of all these documents."""
        keys: dict[str, None] = {}
        has_id = has_meta = has_file = has_two_ids = False
        for document in documents:
            if isinstance(document.meta, dict):
                keys |= dict.fromkeys(document.meta)
                is_own_id = document.id not in (None, document.meta.get("id"))
                has_id |= is_own_id
                has_two_ids |= is_own_id and "id" in document.meta
            else:
                has_id |= document.id is not None
                has_meta |= document.meta is not None
            has_file |= document.file is not None
        if not keys:
            return cls(has_file=has_file)
        return cls(tuple(keys), has_id, has_meta, has_file, not has_two_ids)

    def _fixed_names(self) -> list[str]:
        """`id` and `meta`, unless a key of `meta` has that name and shares its column."""
        wanted = {
            "id": self.has_id and not ("id" in self.meta_keys and self.meta_repeats_id),
            "meta": self.has_meta and "meta" not in self.meta_keys,
        }
        return [name for name in wanted if wanted[name]]

    def header(self, later_columns: Collection[str]) -> list[str]:
        """The columns' names, changed where they would clash with `later_columns`."""
        fixed, file = self._fixed_names(), ["file"] * self.has_file
        reserved = {*fixed, *file, *later_columns}
        return [*fixed, *(without_clash(str(key), reserved) for key in self.meta_keys), *file]

    def cells(self, document: Document) -> list[Any]:
        """The keys of `meta` that have no column of their own stay together in `meta`."""
        spread, rest = dict.fromkeys(self.meta_keys), document.meta
        if spread and isinstance(rest, dict):
            spread = {key: rest.get(key) for key in spread}
            rest = {key: value for key, value in rest.items() if key not in spread} or None
        if "id" in spread and self.meta_repeats_id and document.id is not None:
            spread["id"] = document.id
        if "meta" in spread and rest is not None:
            spread["meta"] = rest if spread["meta"] is None else rest | {"meta": spread["meta"]}
        fixed = {"id": document.id, "meta": rest}
        file = [document.file] * self.has_file
        return [*(fixed[name] for name in self._fixed_names()), *spread.values(), *file]


def input_cells(document: Document, place: int, later_columns: Collection[str]) -> dict[str, Any]:
    """What starts a row for programs: the input's `id` or else its place, then its `meta`'s keys.

    No key of `meta` replaces the id or a later column, or passes for a bad input's `error`.
    """
    name = place if document.id is None else document.id
    meta = document.meta if isinstance(document.meta, dict | None) else {"meta": document.meta}
    reserved = {"id", "error", *later_columns}
    return {"id": name} | {
        without_clash(str(key), reserved): value
        for key, value in (meta or {}).items()
        if not (key == "id" and value == name)
    }
