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

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "InputColumns":
        """The columns that hold the ids, files and `meta` of all these documents."""
        keys: dict[str, None] = {}
        has_id = has_meta = has_file = False
        for document in documents:
            if isinstance(document.meta, dict):
                keys |= dict.fromkeys(document.meta)
                has_id |= document.id is not None and document.id != document.meta.get("id")
            else:
                has_id |= document.id is not None
                has_meta |= document.meta is not None
            has_file |= document.file is not None
        return cls(tuple(keys), has_id, has_meta, has_file) if keys else cls(has_file=has_file)

    def _fixed_names(self) -> list[str]:
        """`id` and `meta`, unless a key of `meta` has that name and shares its column."""
        wanted = {"id": self.has_id, "meta": self.has_meta}
        return [name for name in wanted if wanted[name] and name not in self.meta_keys]

    def header(self, later_columns: Collection[str]) -> list[str]:
        """The names, none of which is among those of the columns that will follow."""
        file = ["file"] if self.has_file else []
        reserved = [*file, *later_columns]
        return [
            without_clash(name, reserved) for name in (*self._fixed_names(), *self.meta_keys)
        ] + file

    def cells(self, document: Document) -> list[Any]:
        values, meta = {"id": document.id, "meta": document.meta}, document.meta
        if self.meta_keys and isinstance(meta, dict) and meta.keys() <= set(self.meta_keys):
            values = {"id": document.id} | meta
        file = [document.file] if self.has_file else []
        return [values.get(name) for name in (*self._fixed_names(), *self.meta_keys)] + file
