"""Finds the copies of a folder's texts, which would have those texts counted twice.

An output as plain text, in a corpus's format, or in JSON with no confidences, looks like a user's
own file. What gives it away is that another file has the same text.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from predictors.files import feeds
from predictors.files.earlier_outputs import annotated_format
from predictors.files.input_files import InputFile, ReadingOptions
from semparse_models.errors import InputError
from semparse_models.formats import suffixes
from semparse_models.formats.source import Source
from semparse_models.structures import Document
from semparse_models.structures.spellings import with_plain_brackets
from semparse_models.text.tokens import fingerprint
from semparse_models.text.visible import visible

#: A file's opening is so many of its first letters and digits.
_OPENING_LENGTH = 1000
#: What splitting into sentences and tokens may add or remove.
_LAYOUT = re.compile(r"[\s-]+")


def _text_of(value: Any) -> str:
    if isinstance(value, Document):
        return value.text
    if not isinstance(value, dict):
        return ""
    tokens = value.get("tokens")
    words = " ".join(map(str, tokens)) if isinstance(tokens, list) else ""
    return str(value.get("text") or value.get("sentence") or words)


def _texts(path: Path, options: ReadingOptions) -> Iterator[str]:
    with suppress(InputError):  # Whatever is wrong with it is reported when it is read as an input.
        for _, value in InputFile(Source(path, encoding=options.encoding), options).inputs():
            yield with_plain_brackets(visible(_text_of(value)))


def _opening(path: Path, options: ReadingOptions) -> str:
    letters = ""
    for text in _texts(path, options):
        letters += fingerprint(text)
        if len(letters) >= _OPENING_LENGTH:
            break
    return letters[:_OPENING_LENGTH]


class _Originals:
    """The files that are no copies, by their openings."""

    def __init__(self, whole_text: Callable[[Path], str]) -> None:
        # Files that open alike are all compared with one another, so each is read only once.
        self._whole_text = cache(whole_text)
        self._paths: dict[str, list[Path]] = {}
        self._opening_lengths: set[int] = set()

    def add(self, path: Path, opening: str) -> None:
        if opening:
            self._paths.setdefault(opening, []).append(path)
            self._opening_lengths.add(len(opening))

    def with_opening(self, opening: str) -> list[Path]:
        return self._paths.get(opening, [])

    def _at_start_of(self, letters: str) -> Iterator[Path]:
        """The files whose openings the letters start with, the longest first."""
        for length in sorted(self._opening_lengths, reverse=True):
            yield from self.with_opening(letters[:length]) if length <= len(letters) else ()

    def first_repeated_by(self, path: Path, opening: str) -> Path | None:
        """If a file is nothing but the whole texts of originals, the first of those.

        A short text may be made of shorter ones by chance, so it must match a single file.
        """
        is_short = len(opening) < _OPENING_LENGTH
        if not next(
            iter(self.with_opening(opening)) if is_short else self._at_start_of(opening), 0
        ):
            return None
        rest, repeated = self._whole_text(path), list[Path]()
        while rest:
            for original in self._at_start_of(fingerprint(rest[: 10 * _OPENING_LENGTH])):
                if rest.startswith(text := self._whole_text(original)):
                    rest = rest.removeprefix(text)
                    repeated.append(original)
                    break
            else:
                return None
        return None if is_short and len(repeated) > 1 else repeated[0]


def copies_among(paths: Sequence[Path], options: ReadingOptions) -> dict[Path, Path]:
    """Each copy with its original, which is the older file unless only that one is annotated.

    An annotated file is a copy if it has another file's opening. A plain text must repeat the whole
    of its original, since contracts or books from one publisher may all open alike.
    """
    formats = {path: name for path in paths if (name := annotated_format(path))}
    plain = {
        path
        for path in paths
        if (options.source_format or suffixes.format_of(path, feeds.FORMATS) or "text")
        in feeds.PLAIN
    }
    if len(paths) == 1 or not (formats or plain):
        return {}

    def own_options(path: Path) -> ReadingOptions:
        return (
            ReadingOptions(formats[path], encoding=options.encoding) if path in formats else options
        )

    originals = _Originals(lambda path: _LAYOUT.sub("", "".join(_texts(path, own_options(path)))))
    copies = {}
    for path in sorted(paths, key=lambda path: (path in formats, path.stat().st_mtime_ns)):
        opening = _opening(path, own_options(path))
        if path in formats:
            original = next(iter(originals.with_opening(opening)), None)
        else:
            original = originals.first_repeated_by(path, opening) if path in plain else None
        if original:
            copies[path] = original
        else:
            originals.add(path, opening)
    return copies
