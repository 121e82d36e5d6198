"""Any number of documents as one result: a count, downloads, a key and numbered sentences."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

from markupsafe import Markup

from semparse_models.drawing import downloads, key, sentences
from semparse_models.drawing.deferral import Deferral, InPlace, Packed
from semparse_models.drawing.glossary import Glossary
from semparse_models.drawing.markup import tag
from semparse_models.events.event import Event
from semparse_models.events.rows import EventTable
from semparse_models.structures import Document, Sentence

_MAX_UNPACKED_SENTENCES = 50
_MAX_NAMED_FILES = 5
_LONGEST_SHOWN_VALUE = 80
_WITHOUT_SCRIPT = "With JavaScript off, a file this long shows only its sentences and their events."


class Search(NamedTuple):
    """Only the sentences that match are shown. `wanted` is as in "the frame Arrest"."""

    wanted: str
    matches: Callable[[Sentence], bool]


@dataclass(frozen=True)
class _CachingTable(EventTable):
    """Finds a sentence's events once, for both the download and the drawing."""

    #: By the `id` of a sentence, which must therefore outlive the table.
    _found: dict[int, list[Event]] = field(default_factory=dict, init=False)

    def events(self, sentence: Sentence) -> list[Event]:
        if id(sentence) not in self._found:
            self._found[id(sentence)] = super().events(sentence)
        return self._found[id(sentence)]


class _Kept(NamedTuple):
    """The documents to show, and what was read to find them."""

    documents: list[Document]
    sentences_read: int
    files_read: list[str]


def _keep(documents: Iterable[Document], search: Search | None) -> _Kept:
    kept, sentences_read, files = [], 0, {}
    for document in documents:
        with_words = [sentence for sentence in document.sentences if sentence.words]
        sentences_read += len(with_words)
        files[document.file] = True
        if search is None:
            kept.append(document)
        elif matching := tuple(filter(search.matches, with_words)):
            kept.append(replace(document, sentences=matching))
    return _Kept(kept, sentences_read, [file for file in files if file])


def _overview(kept: _Kept, shown: int, search: Search | None) -> str:
    if not kept.sentences_read:
        return "The text has no words."
    read = f"{kept.sentences_read:,} sentence{'' if kept.sentences_read == 1 else 's'}"
    if kept.files_read:
        read += f" from {', '.join(kept.files_read[:_MAX_NAMED_FILES])}"
    if len(kept.files_read) > _MAX_NAMED_FILES:
        read += f" and {len(kept.files_read) - _MAX_NAMED_FILES:,} more"
    if search is None:
        return read
    if not shown:
        return f"No sentence has {search.wanted}. The search covered {read}."
    return f"{shown:,} of {read} {'has' if shown == 1 else 'have'} {search.wanted}."


def _short(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN_VALUE else text[:_LONGEST_SHOWN_VALUE] + "…"


def _source(document: Document) -> Markup:
    """The document's file, its id, and the other columns that came with its text."""
    meta = document.meta if isinstance(document.meta, dict) else {"meta": document.meta}
    fields = {"id": document.id} | meta
    parts = [document.file] if document.file else []
    parts += [
        f"{name}: {_short(value)}" for name, value in fields.items() if value not in (None, "")
    ]
    return tag("p", "note source", " · ".join(parts)) if parts else Markup()


def _number(number: int, is_link: bool) -> Markup:
    if not is_link:
        return tag("span", "number", str(number))
    name = f"sentence={number}"
    return tag("a", "number", str(number), id=name, href=f"#{name}", title="Link to this sentence")


def _documents(
    documents: Sequence[Document],
    glossary: Glossary,
    table: EventTable,
    deferral: Deferral,
    has_links: bool,
) -> Iterator[Markup]:
    numbers = count(1)
    for document in documents:
        yield Markup('<div class="document">') + _source(document)
        for sentence in document.sentences:
            if sentence.words:
                content = sentences.draw(sentence, glossary, table, deferral)
                yield tag("section", "sentence", _number(next(numbers), has_links), *content)
        yield Markup("</div>\n")


def draw(
    documents: Iterable[Document],
    glossary: Glossary,
    table: EventTable | None = None,
    search: Search | None = None,
    has_script: bool = True,
) -> Iterator[Markup]:
    """The result's markup, piece by piece. `table` chooses the events; the default is all.

    The count and the downloads come first, so nothing is drawn until every document is read.
    """
    table = _CachingTable(**vars(table or EventTable(glossary.rolesets)))
    kept = _keep(documents, search)
    shown = [sentence for entry in kept.documents for sentence in entry.sentences if sentence.words]
    overview = tag("p", "overview", _overview(kept, len(shown), search))
    if not shown:
        yield tag("article", "semparse", overview)
        return
    eligible = [sentence for sentence in shown if sentences.can_have_events(sentence, glossary)]
    found = [event for each in eligible for event in table.events(each)] if eligible else None
    is_packed = has_script and len(shown) > _MAX_UNPACKED_SENTENCES
    deferral = Packed() if is_packed else InPlace()
    links = downloads.draw(kept.documents, table if eligible else None, deferral)
    yield Markup('<article class="semparse">')
    yield tag("header", "", overview, links, key.draw(shown, found))
    if is_packed:
        yield tag("noscript", "", tag("p", "note", _WITHOUT_SCRIPT))
    yield Markup('<div class="documents">')
    yield from _documents(kept.documents, glossary, table, deferral, has_links=has_script)
    yield Markup("</div>{}{}</article>").format(key.credit(), deferral.packs())
