"""What readers of published corpora do with a malformed sentence: name it, and go on."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from semparse_models.errors import InputError, located
from semparse_models.formats.source import Report
from semparse_models.structures import Document

logger = logging.getLogger(__name__)

#: Each sentence of a corpus, with an error in the place of a malformed one.
Entries = Iterator[Document | InputError]

#: What a `Report` counts them as.
LEFT_OUT = "sentences left out, as they are malformed"

#: A corpus is refused early once its malformed sentences outnumber the others by this many.
_MAX_EXCESS = 1000


def document_or_error(
    parse: Callable[[], Document], path: Path, line: int | None = None
) -> Document | InputError:
    try:
        with located(path, line):
            return parse()
    except InputError as error:
        return error


def unless_mostly_malformed(entries: Iterable[Document | InputError]) -> Entries:
    """Such a corpus is probably in another format, so its first error is raised.

    Errors wait for the next well-formed sentence, so a corpus with none is refused at once.
    """
    first_error, waiting, excess = None, list[InputError](), 0
    for entry in entries:
        if isinstance(entry, Document):
            yield from waiting
            yield entry
            waiting, excess = [], excess - 1
        else:
            first_error, excess = first_error or entry, excess + 1
            waiting.append(entry)
            if excess > _MAX_EXCESS:
                break
    if first_error and excess > 0:
        raise first_error
    yield from waiting


def well_formed(entries: Iterable[Document | InputError], report: Report) -> Iterator[Document]:
    """Leaves out each malformed sentence, with a warning."""
    errors = list[InputError]()
    for entry in unless_mostly_malformed(entries):
        if isinstance(entry, Document):
            yield entry
        else:
            errors.append(entry)
    for error in errors:
        logger.warning("%s (the sentence is left out)", error)
        report.note(LEFT_OUT, f"{error.path}:{error.line}")
