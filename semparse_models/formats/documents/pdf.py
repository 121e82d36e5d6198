"""A PDF's text, in the paragraphs that pdfminer finds. It needs the extra `documents`."""

import io
import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator

from more_itertools import split_when
from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTFigure, LTItem, LTTextBox, LTTextLine
from pdfminer.pdfdocument import PDFEncryptionError

from semparse_models.errors import InputError

#: Double-spaced lines are one paragraph, and text inside figures is read too.
_LAYOUT = LAParams(line_margin=1.5, all_texts=True)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
#: What pdfminer writes for a glyph that its font maps to no character.
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
#: A column or a page that ends in the middle of a sentence, with any page number.
_BREAK_IN_A_SENTENCE = re.compile(r"\n\n(?:\d+\n\n)?(?=[a-z])")


def _fonts(line: LTTextLine) -> set[tuple[str, int]]:
    return {(char.fontname, round(char.size)) for char in line if isinstance(char, LTChar)}


def _share_no_font(line: LTTextLine, next_line: LTTextLine) -> bool:
    """As a heading and the line below it."""
    return _fonts(line).isdisjoint(_fonts(next_line))


def _text(line: LTTextLine) -> str:
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), line.get_text())
    return " ".join(_UNKNOWN_GLYPH.sub("", text).split())


def _paragraphs(items: Iterable[LTItem]) -> Iterator[str]:
    for item in items:
        if isinstance(item, LTFigure):
            yield from _paragraphs(item)
        elif isinstance(item, LTTextBox):
            for lines in split_when(item, _share_no_font):
                yield "\n".join(map(_text, lines))


def text_of(content: bytes) -> str:
    logging.getLogger("pdfminer").setLevel(logging.ERROR)  # It warns of fonts and colours.
    try:
        pages = extract_pages(io.BytesIO(content), laparams=_LAYOUT)
        text = "\n\n".join(paragraph for page in pages for paragraph in _paragraphs(page))
    except PDFEncryptionError:
        raise InputError("the PDF is encrypted; save a copy with no password") from None
    return _BREAK_IN_A_SENTENCE.sub("\n", text)
