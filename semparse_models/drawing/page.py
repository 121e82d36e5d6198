"""Whole analyses, and the page around them."""

import io
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import IO
from urllib.parse import quote

from semparse_models.drawing import diagrams, frames
from semparse_models.drawing.markup import Markup, tag
from semparse_models.formats import jsonl, spreadsheet
from semparse_models.structures import Document, Sentence

#: A document with more sentences starts with its graphs and trees folded away.
_MOST_UNFOLDED_SENTENCES = 3
_FOOT = "</main></body></html>\n"


@cache
def style() -> Markup:
    """The style sheet. Its rules apply only inside the drawings, so it can go into a notebook."""
    return tag("style", "", Markup(Path(__file__).with_name("style.css").read_text("utf-8")))


def _head() -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">'
        f'<title>Who did what</title>{style()}</head><body><main class="semparse page">'
    )


def page(content: Markup) -> str:
    return _head() + content + _FOOT


def _sentence(
    sentence: Sentence, definitions: Mapping[str, str], is_open: bool
) -> Iterator[Markup]:
    frames_and_propositions = (sentence.frames or ()) + (sentence.propositions or ())
    targets = {token for frame in frames_and_propositions for token in frame.target}
    yield tag("h2", "", *frames.with_targets(sentence, 0, len(sentence), targets), dir="auto")
    yield from (frames.draw(sentence, frame, definitions) for frame in sentence.frames or ())
    if sentence.frames == ():
        yield tag("p", "note", "No frames.")
    if sentence.propositions:
        yield tag("h3", "", "Propositions (PropBank)")
        for proposition in sentence.propositions:
            yield frames.draw(sentence, proposition, definitions, "proposition")
    elif sentence.propositions is not None:
        yield tag("p", "note", "No propositions.")
    views = {
        "Semantic dependencies (DM)": sentence.graph and diagrams.graph(sentence),
        "Phrase structure": sentence.tree
        and diagrams.brackets(sentence.tree.stripped(), sentence.words),
    }
    for name, view in views.items():
        if view:
            yield tag(
                "details", "view", tag("summary", "", name), view, open="" if is_open else None
            )


def _download(document: Document, name: str) -> Markup:
    """A link that holds the whole analysis in its address, so that it works with no server."""
    suffix, media_type, write_format = {
        "JSON": ("json", "application/json", jsonl.write),
        "CSV": ("csv", "text/csv", spreadsheet.write),
    }[name]
    content = io.StringIO()
    write_format([document], content)
    quoted = quote(content.getvalue(), safe=",:[]{}", errors="replace")
    address = f"data:{media_type};charset=utf-8,{quoted}"
    return tag("a", "", name, href=address, download=f"analysis.{suffix}")


def draw(document: Document, definitions: Mapping[str, str]) -> Markup:
    is_open = len(document.sentences) <= _MOST_UNFOLDED_SENTENCES
    sections = [
        tag("section", "", *_sentence(sentence, definitions, is_open))
        for sentence in document.sentences
        if sentence.words
    ]
    name = "" if document.id is None else f"Input {document.id} · "
    name = name if document.file is None else f"{document.file} · {name}"
    links = "Download ", _download(document, "JSON"), " or ", _download(document, "CSV")
    empty = tag("p", "note", "The text has no words.")
    return tag("article", "semparse", tag("p", "note links", name, *links), *(sections or [empty]))


def write(
    documents: Iterable[Document], stream: IO[str], definitions: Mapping[str, str] | None = None
) -> None:
    stream.write(_head() + tag("h1", "", "Who did what"))
    stream.writelines(f"{draw(document, definitions or {})}\n" for document in documents)
    stream.write(_FOOT)
