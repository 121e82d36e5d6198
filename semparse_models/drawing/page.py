"""The page around a result, with its styles and its script, as one file."""

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import IO

from markupsafe import Markup

from semparse_models.drawing import results
from semparse_models.drawing.glossary import Glossary
from semparse_models.drawing.markup import tag
from semparse_models.events.rows import EventTable
from semparse_models.structures import Document

_INTRODUCTION = (
    "Each event in a text: who did it, to what, and whether it is stated as a fact. "
    "A model finds these, and can be wrong."
)


@cache
def _assets(*names: str) -> Markup:
    folder = Path(__file__).parent
    return Markup("\n".join((folder / name).read_text("utf-8") for name in names))


def _result_style() -> Markup:
    """Its rules apply only inside a result, so it can go into a notebook."""
    return tag("style", "", _assets("results.css", "diagrams.css"))


def script(start: str) -> Markup:
    """The filters' code, followed by `start`, which puts it to use."""
    return Markup(f"{_assets('address.js', 'deferral.js', 'rows.js', 'filters.js')}\n{start}")


def policy(code: str) -> str:
    """A Content Security Policy that runs only this script, and loads nothing from elsewhere."""
    digest = b64encode(sha256(code.encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "connect-src 'self'; img-src data:"
    )


def opening(code: str) -> str:
    """All that comes before the page's own content. `code` is from `script`."""
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy(code)}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">'
        f"<title>Who did what</title>{_result_style()}{tag('style', '', _assets('page.css'))}"
        f'</head><body><main class="semparse page"><h1>Who did what</h1>'
        f"{tag('p', 'introduction', _INTRODUCTION)}"
    )


def closing(code: Markup) -> str:
    filters = _assets("filters.html")
    return f"</main>{filters}{tag('script', '', code, type='module')}</body></html>\n"


def for_notebook(document: Document, glossary: Glossary) -> str:
    """With no script, and no link that would move the notebook's own page."""
    return "".join([_result_style(), *results.draw([document], glossary, has_script=False)])


def write(
    documents: Iterable[Document],
    stream: IO[str],
    glossary: Glossary | None = None,
    table: EventTable | None = None,
    search: results.Search | None = None,
) -> None:
    code = script(_assets("file.js"))
    stream.write(opening(code))
    stream.writelines(results.draw(documents, glossary or Glossary(), table, search))
    stream.write(closing(code))
