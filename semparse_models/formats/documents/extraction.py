"""The prose that a reader sees in a web page, an e-mail, subtitles or a word processor's file.

Libraries do the extraction. Each is imported only when a file needs it.
"""

import codecs
import email
import email.policy
import html
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import webencodings
from more_itertools import constrained_batches, unique_justseen

from semparse_models.errors import InputError, located
from semparse_models.files import open_bytes, read_lines
from semparse_models.formats.documents import prose
from semparse_models.formats.source import Source
from semparse_models.structures.records import MAX_TEXT_LENGTH

#: In bytes. A document is held in memory while it is read.
MAX_SIZE = 2**28

#: For each format that needs the extra `documents`, the module that reads it.
BINARY_FORMATS = {"pdf": "pdfminer", **dict.fromkeys(["docx", "odt", "rtf", "epub"], "pypandoc")}

#: Elements whose text is set off by blank lines, so that it cannot run into the next sentence.
_BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"}
    | {"div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "html", "legend", "li", "main", "ol", "p", "pre"}
    | {"section", "summary", "table", "td", "th", "tr", "ul"}
)
#: Elements that a reader does not see, or that hold no prose.
_NOT_PROSE = " | ".join(
    [
        "//title | //script | //style | //template | //noscript | //iframe | //svg",
        "//nav | //button | //select | //textarea | //del | //s | //strike",
        "//pre[code] | //pre[contains(@class, 'code')] | //*[contains(@class, 'highlight')]/pre",
        "//body//*[@hidden or contains(translate(@style, ' ', ''), 'display:none')]",
        "//*[@role = 'navigation' or @role = 'doc-noteref' or @role = 'doc-backlink']",
        "//*[@class = 'footnote-ref' or @class = 'footnote-backref']",
    ]
)


def _content(source: Source) -> bytes:
    with open_bytes(source.path) as stream:
        content = stream.read(MAX_SIZE + 1)
    if len(content) > MAX_SIZE:
        raise InputError("the document is over the limit of 256 MB; split it")
    return content


def _decoded(source: Source) -> str:
    return "\n".join(line for _, line in read_lines(source.path, source.encoding))


def _text_of_html(markup: str) -> str:
    import html_text
    from lxml import etree
    from lxml.html import HTMLParser

    # Without `huge_tree`, the parser drops whatever follows a large inline image or deep nesting.
    parser = HTMLParser(encoding="utf-8", huge_tree=True)
    page: Any = etree.fromstring(markup.encode(), parser)
    if page is None:
        return ""
    for element in page.xpath(_NOT_PROSE):
        if element is not page:
            element.drop_tree()
    # html_text would put a space at each inline tag, even inside a word.
    inline_tags = {element.tag for element in page.iter()} - _BLOCKS - {"br"}
    etree.strip_tags(page, *inline_tags)
    return html_text.etree_to_text(page, newline_tags={"br"}, double_newline_tags=_BLOCKS)


def _web_page(source: Source) -> str:
    from w3lib.encoding import html_body_declared_encoding

    if source.encoding is None and source.can_be_read_again:
        source = source._replace(encoding=html_body_declared_encoding(_content(source)))
    return _text_of_html(_decoded(source))


def _markdown(source: Source) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    markdown = MarkdownIt().enable(["table", "strikethrough"])
    markdown.use(front_matter_plugin).use(footnote_plugin)
    return _text_of_html(markdown.render(_decoded(source).lstrip("\n")))


def _email(source: Source) -> str:
    """The body that a mail program shows, without headers or attachments."""
    lines = _content(source).removeprefix(codecs.BOM_UTF8).lstrip().splitlines()
    # Quoted-printable joins a line that ends in `=` to the next, whatever pads or ends it.
    content = b"\n".join(line.rstrip() if line.rstrip().endswith(b"=") else line for line in lines)
    message = email.message_from_bytes(content, policy=email.policy.default)
    if not message.keys():
        raise InputError("not an e-mail, since it starts with no header; --from text reads prose")
    if (body := message.get_body(("html", "plain"))) is None:
        return ""
    charset = body.get_content_charset() or source.encoding or "utf-8"
    text, _ = webencodings.decode(body.get_payload(decode=True), charset, errors="strict")
    return _text_of_html(text) if body.get_content_subtype() == "html" else text


def _subtitles(source: Source) -> str:
    """A sentence may go on in the next cue, so the cues are the lines of one paragraph."""
    import pysubs2

    cues = pysubs2.SSAFile.from_string(_decoded(source))
    return "\n".join(cue.plaintext for cue in cues if cue.is_text)


def _webvtt(source: Source) -> str:
    """pysubs2 would take this format's comments and cue names for speech."""
    import webvtt

    lines = (line for cue in webvtt.from_string(_decoded(source)) for line in cue.text.splitlines())
    # Captions that scroll show each line again in the next cue.
    return html.unescape("\n".join(unique_justseen(filter(None, map(str.strip, lines)))))


def _pdf(source: Source) -> str:
    from semparse_models.formats.documents import pdf

    return pdf.text_of(_content(source))


def _through_pandoc(format_name: str, source: Source) -> str:
    """The sandbox keeps pandoc from the files and addresses that a document names."""
    import pypandoc

    flags = ["--sandbox", "--quiet", "--wrap=none", "+RTS", "-M2G", "-RTS"]
    if format_name == "docx":  # Or its title and abstract would be taken for metadata.
        flags.append("--standalone")
    content = _content(source)
    markup = pypandoc.convert_text(content, "html", format_name, flags, verify_format=False)
    if format_name == "rtf":  # pandoc takes anything in a typewriter font for code.
        markup = markup.replace("<pre>", "<p>").replace("</pre>", "</p>")
    return _text_of_html(markup)


_EXTRACTORS: dict[str, Callable[[Source], str]] = {
    "html": _web_page,
    "markdown": _markdown,
    "email": _email,
    "subtitles": _subtitles,
    "webvtt": _webvtt,
    "pdf": _pdf,
    **{name: partial(_through_pandoc, name) for name in ("docx", "odt", "rtf", "epub")},
}
FORMATS = tuple(_EXTRACTORS)


def check_installed(source: Source, format_name: str) -> None:
    if format_name in BINARY_FORMATS and not find_spec(BINARY_FORMATS[format_name]):
        remedy = "pip install 'semparse-models[documents]'"
        raise InputError(f"reading {format_name} needs an extra; {remedy}", source.path)


def _extracted(source: Source, format_name: str) -> str:
    try:
        text = _EXTRACTORS[format_name](source)
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:  # On a damaged file, these libraries raise errors of every class.
        detail = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(
            f"cannot read it as {format_name}; it may be damaged or encrypted ({detail})"
        ) from None
    if not text.strip():
        remedy = "; if it is a scan, run OCR on it first" * (format_name in BINARY_FORMATS)
        raise InputError(f"the document has no text{remedy}")
    return text


def texts(source: Source, format_name: str) -> Iterator[str]:
    """The document's text, in several parts only if it is too long for one input."""
    source.allow_selectors()
    with located(source.path):
        lines = _extracted(source, format_name).splitlines()
    paragraphs = (str(paragraph) for _, paragraph in prose.passages(enumerate(lines, start=1)))
    parts = constrained_batches(paragraphs, MAX_TEXT_LENGTH + 2, get_len=lambda text: len(text) + 2)
    return ("\n\n".join(part) for part in parts)
