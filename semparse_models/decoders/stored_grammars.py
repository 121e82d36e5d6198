"""The grammars of an archive."""

from collections.abc import Sequence
from pathlib import Path

from semparse_models.archives.damage import damaged, read_json, reading
from semparse_models.archives.format import as_folder, get_weights_path
from semparse_models.archives.names import find_archive
from semparse_models.data.vocabulary_files import LABELS, add_to_labels_file
from semparse_models.errors import InputError, located
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.storage import load_grammars, save_grammars

_FILE = "grammars.safetensors"
#: The key in `labels.json` for the archive that the grammars were taken from, if they were.
_SOURCE = "grammar_source"


def _stored_in(folder: Path) -> list[Grammar]:
    with reading(_FILE):
        return load_grammars(folder / _FILE) if (folder / _FILE).exists() else []


def grammars_in(archive: str) -> list[Grammar]:
    with located(archive), as_folder(find_archive(archive)) as folder:
        get_weights_path(folder)  # It refuses a folder that is no archive.
        if not (grammars := _stored_in(Path(folder, "vocabulary"))):
            raise InputError("this archive has no grammar; see `allennlp grammar import`")
    return grammars


def find_grammars(source: str | None, folder: Path | None) -> list[Grammar]:
    """The grammars in a model's `folder`, unless `source` is an archive that they are not from."""
    if folder and source in (None, read_json(folder / LABELS).get(_SOURCE)):
        if grammars := _stored_in(folder):
            return grammars
        if source:
            raise damaged(f"it lacks {_FILE}")
    return grammars_in(source) if source else []


def store_grammars(grammars: Sequence[Grammar], source: str | None, folder: Path) -> None:
    save_grammars(grammars, folder / _FILE)
    add_to_labels_file(folder, _SOURCE, source)
