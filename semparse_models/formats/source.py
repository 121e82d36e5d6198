"""Where a corpus comes from, and a report of what was repaired or left out in reading it."""

import logging
import os
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from semparse_models.errors import InputError
from semparse_models.files import check_encoding
from semparse_models.files.folders import files_under

logger = logging.getLogger(__name__)


class Source(NamedTuple):
    """A path and its selector, as in `fndata-1.7#dev`, and any encoding that the user named."""

    path: Path
    selector: str | None = None
    encoding: str | None = None

    @classmethod
    def parse(cls, location: str | os.PathLike[str], encoding: str | None = None) -> "Source":
        """Splits at the last `#`, unless the whole is the name of a file."""
        check_encoding(encoding)
        location = os.path.expanduser(location)
        if location == "-" or os.path.exists(location):
            return cls(Path(location), None, encoding)
        path, _, selector = location.rpartition("#")
        if not os.path.exists(path):
            raise InputError("no such file or folder", location or '""')
        return cls(Path(path), selector, encoding)

    def __str__(self) -> str:
        return str(self.path) if self.selector is None else f"{self.path}#{self.selector}"

    @property
    def suffix(self) -> str:
        """The file's extension, in lower case and without any `.gz`."""
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @property
    def has_json_name(self) -> bool:
        return self.suffix in (".jsonl", ".ndjson", ".json")

    @property
    def can_be_read_again(self) -> bool:
        """Standard input and other pipes cannot."""
        return str(self.path) != "-" and (self.path.is_file() or self.path.is_dir())

    def files_with_suffix(self, suffix: str) -> list[Path]:
        """The file, whatever its name, or the files under the folder that have the suffix."""
        paths = files_under(self.path)
        return [path for path in paths if path == self.path or Source(path).suffix == suffix]

    def allow_selectors(self, allowed: Collection[str] = ()) -> None:
        """Refuses a selector that is not one of these. Having no selector is always allowed."""
        if self.selector is not None and self.selector not in allowed:
            remedy = "use " + ", ".join(f"#{name}" for name in allowed) if allowed else "remove it"
            raise InputError(
                f"the selector #{self.selector} means nothing here; {remedy}", self.path
            )


class Report:
    """Counts what a reader repaired or left out, for one summary at the end."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.examples: dict[str, str] = {}

    def note(self, what: str, example: str, count: int = 1) -> None:
        """`what` is a plural phrase to follow the count. Only its first `example` is kept."""
        self.counts[what] += count
        self.examples.setdefault(what, example)

    def log(self, source: Source, sentences: int, targets: int) -> None:
        outcome = f"{sentences:,} sentences" + (f", {targets:,} targets" if targets else "")
        details = [
            f"\n  {count:,} {what} (first: {self.examples[what]})"
            for what, count in self.counts.most_common()
        ]
        logger.info("%s: %s%s", source, outcome, "".join(details))
