"""The second step of the tasks that see documents, which waits for all the parts of a text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from predictors.inputs import Entry, Failure, with_sentences
from semparse_models.formats.json_input import Paragraph
from semparse_models.structures import Document
from semparse_models.structures.documents import sentences_of, with_all_parts

if TYPE_CHECKING:
    from semparse_models.models.parser import Parser

Window = list[Document | Failure]


def finished(entries: Sequence[Entry], model: "Parser") -> list[Entry]:
    """The entries hold whole texts, whose sentences the model has parsed."""
    documents = (entry for entry in entries if isinstance(entry, Document))
    texts = list(map(sentences_of, with_all_parts(documents)))
    return with_sentences(entries, model.parse_documents(texts))


def standing_alone(value: Any) -> Any:
    """An input without the number that a file's reader gave it. An analysis keeps its own."""
    if isinstance(value, Document):
        return value if value.part is None else replace(value, part=None)
    return dict(value) if isinstance(value, Paragraph) else value


def of_whole_texts(windows: Iterable[Window]) -> Iterator[Window]:
    """The same entries, but a text whose next part may be yet to come is held back."""
    held: Window = []
    previous = None
    for window in windows:
        complete = 0
        for place, entry in enumerate(window, start=len(held)):
            if isinstance(entry, Document):
                if not (previous and entry.continues(previous)):
                    complete = place
                previous = entry
        held += window
        if previous is None or previous.part is None:
            complete = len(held)
        if complete:
            yield held[:complete]
            del held[:complete]
    if held:
        yield held
