"""The files and texts that a run reads: the format of each, its columns and its inputs."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from predictors.files import feeds
from semparse_models.errors import InputError
from semparse_models.formats import suffixes
from semparse_models.formats.documents import extraction
from semparse_models.formats.json_input import meta_of, other_keys
from semparse_models.formats.source import Source
from semparse_models.formats.tables import cells
from semparse_models.formats.tables.input_columns import InputColumns
from semparse_models.formats.tables.sheet import Sheet

logger = logging.getLogger(__name__)

#: So many keys of a JSON file get columns of their own. Any more stay together in `meta`.
_MAX_KEY_COLUMNS = 1000
#: These hold text among tags or columns, which would be parsed as words.
_MARKUP_SUFFIXES = (".xml", ".conll", ".conllx")


@dataclass(frozen=True)
class ReadingOptions:
    """The flags that decide how a file is read, under the flags' names."""

    source_format: str | None = None
    text_field: str | None = None
    delimiter: str | None = None
    encoding: str | None = None


class Place(NamedTuple):
    """Where an input is. `name` is its file, or `--text`."""

    name: str
    line: int | None
    #: Whether the format holds nothing but text, so that the input can have no `id`.
    is_plain: bool

    @property
    def is_in_a_file(self) -> bool:
        return self.name not in ("--text", "-")


class InputFile:
    """A file, a corpus that is read as a whole, or the text of `--text`."""

    def __init__(self, source: Source | str, options: ReadingOptions) -> None:
        self.source, self._options = source, options
        self.name = str(source) if isinstance(source, Source) else "--text"
        self.format_name = options.source_format or self._implied_format()
        #: A table's columns other than the text. `check` finds them.
        self.other_columns: list[str] | None = None
        #: The other keys of JSON objects, and whether any object may have more in its `meta`.
        self.other_keys: dict[str, None] = {}
        self.has_meta = self.format_name not in (*cells.FORMATS, *feeds.JSON)
        #: Whether a fault of the whole file is one bad input, and not the end of the run.
        self.is_one_of_many = False
        #: Why the file cannot be read, if `check` found that and the run goes on.
        self.fault: InputError | None = None
        #: What `check` opened, if the file is not to be opened again.
        self._opened: feeds.Feed | None = None

    def _implied_format(self) -> str:
        has_columns = self._options.text_field or self._options.delimiter
        default = "csv" if has_columns else "text"
        if isinstance(self.source, str):
            return default
        suffixes.refuse_other_programs_file(self.source.path)
        if self.source.suffix in _MARKUP_SUFFIXES and not has_columns:
            logger.warning(
                "%s: its markup is parsed as text; --from names other formats", self.name
            )
        return suffixes.format_of(self.source.path, feeds.FORMATS) or default

    def _open(self) -> feeds.Feed:
        text_field, delimiter = self._options.text_field, self._options.delimiter
        if isinstance(self.source, str):
            feed = feeds.of_text(self.source, self.format_name)
        elif self.format_name in cells.FORMATS:
            delimiter = delimiter and delimiter.replace(r"\t", "\t")
            sheet = Sheet(self.source, self.format_name, text_field or "text", delimiter)
            self.other_columns = sheet.others
            return iter(sheet)
        else:
            feed = feeds.of_file(self.source, self.format_name)
        if text_field and self.format_name in feeds.JSON:
            return feeds.with_text_under(text_field, feed)
        return feed

    def _note_keys(self, value: Any) -> None:
        """Notes which columns a JSON object needs."""
        if not isinstance(value, dict):
            return
        if self._options.text_field:
            keys = list(value["meta"] or ())
        else:
            keys = list(other_keys(value))
            self.has_meta |= value.get("meta") is not None
            if keys and "meta" in meta_of(value):
                keys.append("meta")
        if len(self.other_keys) < _MAX_KEY_COLUMNS:
            self.other_keys |= dict.fromkeys(keys[:_MAX_KEY_COLUMNS])
        self.has_meta |= any(key not in self.other_keys for key in keys)

    def check(self) -> None:
        """Finds the file's columns, and any fault that would refuse it, before work begins.

        Reading a table through takes a thousandth of the time that parsing it does.
        """
        is_json = self.format_name in feeds.JSON
        if isinstance(self.source, Source) and self.format_name in extraction.FORMATS:
            extraction.check_installed(self.source, self.format_name)
            if not self.is_one_of_many:  # Extraction is too slow to do twice, or all at the start.
                self._opened = self._open()
        elif isinstance(self.source, str) or not self.source.can_be_read_again:
            self._opened = self._open()
            if is_json:  # A pipe's first object decides its columns.
                first = list(islice(self._opened, 1))
                self._opened, self.has_meta = chain(first, self._opened), True
                for _, value in first:
                    self._note_keys(value)
        else:
            feed = self._open()
            if is_json or self.format_name in cells.FORMATS:
                for _, value in feed:
                    if is_json:
                        self._note_keys(value)

    def inputs(self) -> Iterator[tuple[Place, Any]]:
        is_plain = self.format_name in feeds.PLAIN
        fault = self.fault
        try:
            for line, value in () if fault else self._opened or self._open():
                yield Place(self.name, line, is_plain), value
        except InputError as error:
            if not self.is_one_of_many:
                raise
            fault = error
        if fault:
            yield Place(self.name, fault.line, is_plain), fault


def _check_all(files: Sequence[InputFile]) -> None:
    """A bad file among others is one bad input. If all are bad, the run is refused."""
    for file in files:
        file.is_one_of_many = len(files) > 1 and isinstance(file.source, Source)
        try:
            file.check()
        except InputError as error:
            file.fault = error
    if (fault := files[0].fault) and all(file.fault for file in files):
        raise fault


def open_inputs(given: Sequence[Source | str], options: ReadingOptions) -> list[InputFile]:
    """The texts and files, all checked. `listing.list_files` lists a folder's files."""
    files = [InputFile(source, options) for source in given]
    formats = {file.format_name for file in files}
    if options.text_field and formats.isdisjoint([*cells.FORMATS, *feeds.JSON]):
        raise InputError("--text-field names a column of a table or a key of JSON; give --from csv")
    if options.delimiter not in (None, ",") and formats.isdisjoint(["csv", "tsv"]):
        raise InputError("--delimiter parts the columns of CSV or TSV; give --from csv")
    _check_all(files)
    return files


def columns_of(files: Sequence[InputFile], has_file: bool) -> InputColumns:
    """Every table's other columns and JSON's other keys, and `id` if any file is no table."""
    files = [file for file in files if not file.fault]
    keys = dict.fromkeys(name for file in files for name in file.other_columns or file.other_keys)
    has_id = any(file.other_columns is None for file in files)
    has_meta = any(file.has_meta for file in files) or (has_id and not keys)
    return InputColumns(tuple(keys), has_id, has_meta, has_file)
