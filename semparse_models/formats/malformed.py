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


def well_formed(entries: Iterable[Document | InputError], report: Report) -> Iterator[Document]:
    """Leaves out each malformed sentence, with a warning.

    If most are malformed, the corpus is probably in another format, and the first error is raised.
    """
    errors, documents = list[InputError](), 0
    for entry in entries:
        if isinstance(entry, Document):
            documents += 1
            yield entry
        else:
            errors.append(entry)
            if len(errors) > documents + _MAX_EXCESS:
                break
    if len(errors) > documents:
        raise errors[0]
    for error in errors:
        logger.warning("%s (the sentence is left out)", error)
        report.note("sentences left out, as they are malformed", f"{error.path}:{error.line}")
