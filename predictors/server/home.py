"""The page: a form for a text, and the drawing of its analysis that the form asks for."""

from pathlib import Path
from string import Template

from fastapi import HTTPException
from fastapi.responses import HTMLResponse

from predictors.server.replies import encoded
from semparse_models.drawing import page, results
from semparse_models.drawing.glossary import Glossary
from semparse_models.structures import Document

#: The page's address holds its text, and a longer one makes a link that is hard to pass on.
_MAX_DRAWN = 20_000


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def form() -> HTMLResponse:
    code = page.script(_read("form.js"))
    content = Template(_read("form.html")).substitute(max_length=_MAX_DRAWN)
    headers = {"Content-Security-Policy": page.policy(code)}
    return HTMLResponse(page.opening(code) + content + page.closing(code), headers=headers)


def check_length(text: object) -> None:
    if isinstance(text, str) and len(text) > _MAX_DRAWN:
        limit = f"the page draws up to {_MAX_DRAWN:,} characters, and this has {len(text):,}"
        raise HTTPException(422, f"{limit}; `allennlp parse --to html` takes any amount")


def drawing(glossary: Glossary, document: Document) -> HTMLResponse:
    return HTMLResponse(encoded(results.draw([document], glossary)))
