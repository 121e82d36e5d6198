"""The files and texts that a run reads: which they are, and the format of each."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from predictors import feeds
from semparse_models.errors import InputError
from semparse_models.formats import brackets, cells, propbank, suffixes
from semparse_models.formats.input_columns import InputColumns
from semparse_models.formats.sheet import Sheet
from semparse_models.formats.source import Source

logger = logging.getLogger(__name__)

_JSON = ("json", "jsonl")
#: These hold text among tags or columns, which would be parsed as words.
_MARKUP_SUFFIXES = (".xml", ".html", ".htm", ".conll", ".conllx")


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
        #: What `check` opened, if the file cannot be opened again.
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
        if text_field and self.format_name in _JSON:
            return feeds.with_text_under(text_field, feed)
        return feed

    def check(self) -> None:
        """Finds a table's columns, and any fault that would refuse it, before work begins.

        Reading a table through takes a thousandth of the time that parsing it does.
        """
        feed = self._open()
        if isinstance(self.source, str) or not self.source.can_be_read_again:
            self._opened = feed
        elif self.format_name in (*cells.FORMATS, "json"):
            for _ in feed:
                pass

    def inputs(self) -> Iterator[tuple[Place, Any]]:
        is_plain = self.format_name in feeds.PLAIN
        for line, value in self._opened or self._open():
            yield Place(self.name, line, is_plain), value


def files_under(path: Path) -> list[Path]:
    """The file, or those under the folder, apart from hidden ones and Office's lock files."""
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and not any(name.startswith((".", "~$")) for name in file.relative_to(path).parts)
    )


def _sources_in(source: Source, format_name: str | None) -> list[Source]:
    """A folder's files, unless it is one corpus."""
    if not source.path.is_dir() or format_name == "framenet":
        return [source]
    if source.selector is not None:
        if format_name != "brackets":
            raise InputError("give the corpus's format with --from", str(source))
        return [source]
    if format_name == "brackets":
        paths = brackets.files_of(source)
    elif format_name == "propbank":
        paths = propbank.files_of(source)
    else:
        paths = []
        for path in files_under(source.path):
            if suffixes.is_of_another_program(path):
                logger.warning("%s: left out, as %s files are not read", path, path.suffix)
            else:
                paths.append(path)
    if not paths:
        raise InputError("there is no file here to read", source.path)
    return [source._replace(path=path) for path in paths]


def open_inputs(given: Sequence[Source | str], options: ReadingOptions) -> list[InputFile]:
    """The texts and files, with each folder's files in the order of their names, all checked."""
    files = []
    for source in given:
        found = [source] if isinstance(source, str) else _sources_in(source, options.source_format)
        files += [InputFile(each, options) for each in found]
    formats = {file.format_name for file in files}
    if options.text_field and formats.isdisjoint([*cells.FORMATS, *_JSON]):
        raise InputError("--text-field names a column of a table or a key of JSON; give --from csv")
    if options.delimiter not in (None, ",") and formats.isdisjoint(["csv", "tsv"]):
        raise InputError("--delimiter parts the columns of CSV or TSV; give --from csv")
    for file in files:
        file.check()
    return files


def columns_of(files: Sequence[InputFile], has_file: bool) -> InputColumns:
    """Every table's other columns, and `id` and `meta` if any file is no table."""
    keys = dict.fromkeys(name for file in files for name in file.other_columns or ())
    has_other_format = any(file.other_columns is None for file in files)
    return InputColumns(tuple(keys), has_other_format, has_other_format, has_file)
