"""Finds the annotated copies of a folder's texts, which would have those texts counted twice.

An output in a corpus's format, or in JSON with no confidences, looks like a user's own corpus. What
gives it away is that another file has the same text.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from predictors.files.earlier_outputs import annotated_format
from predictors.files.input_files import InputFile, ReadingOptions
from semparse_models.errors import InputError
from semparse_models.formats.source import Source
from semparse_models.structures import Document
from semparse_models.structures.spellings import with_plain_brackets
from semparse_models.text.tokens import fingerprint
from semparse_models.text.visible import visible

#: Files have the same text if they agree in so many of their first letters and digits.
_COMPARED_LENGTH = 1000


def _text_of(value: Any) -> str:
    if isinstance(value, Document):
        return value.text
    if not isinstance(value, dict):
        return ""
    return str(value.get("text") or value.get("sentence") or value.get("tokens") or "")


def _opening(source: Source, options: ReadingOptions) -> str:
    letters = ""
    with suppress(InputError):  # Whatever is wrong with it is reported when it is read as an input.
        for _, value in InputFile(source, options).inputs():
            letters += fingerprint(with_plain_brackets(visible(_text_of(value))))
            if len(letters) >= _COMPARED_LENGTH:
                break
    return letters[:_COMPARED_LENGTH]


def annotated_copies(paths: Sequence[Path], options: ReadingOptions) -> dict[Path, Path]:
    """Each copy with its original: a file with no annotation, or else the oldest with that text."""
    formats = {path: name for path in paths if (name := annotated_format(path))}
    if not formats or len(paths) == 1:
        return {}
    originals, copies = dict[str, Path](), {}
    for path in sorted(paths, key=lambda path: (path in formats, path.stat().st_mtime_ns)):
        own_options = ReadingOptions(formats[path]) if path in formats else options
        opening = _opening(Source(path, encoding=options.encoding), own_options)
        if opening and originals.setdefault(opening, path) != path and path in formats:
            copies[path] = originals[opening]
    return copies
