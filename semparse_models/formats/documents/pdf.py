"""A PDF's text, in the paragraphs that pdfminer finds. It needs the extra `documents`."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from more_itertools import split_when
from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTFigure, LTItem, LTPage, LTTextBox, LTTextLine
from pdfminer.pdfdocument import PDFEncryptionError

from semparse_models.errors import InputError

#: Double-spaced lines are one paragraph, and text inside figures is read too.
_LAYOUT = LAParams(line_margin=1.5, all_texts=True)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
#: What pdfminer writes for a glyph that its font maps to no character.
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
_NUMBER = re.compile(r"\d{1,5}")
_FINAL_STOP = re.compile(r"[.!?:…。]\W*$")
#: A paragraph that starts in lower case goes on with a sentence.
_BREAK_IN_A_SENTENCE = re.compile(r"\n\n(?=[a-z])")
#: As shares of a page's height: the usual margin of an inch, and the widest that has a header.
_MARGIN, _WIDE_MARGIN = 0.09, 0.2


class _Paragraph(NamedTuple):
    text: str
    #: The name and size of each.
    fonts: set[tuple[str, int]]
    #: Its middle's height on the page, from 0 to 1.
    height: float

    @property
    def size(self) -> int:
        return max((size for _, size in self.fonts), default=0)

    @property
    def is_finished(self) -> bool:
        return bool(_FINAL_STOP.search(self.text[-20:]))

    def is_level_with(self, other: "_Paragraph") -> bool:
        return abs(self.height - other.height) < 0.005

    def is_within(self, margin: float) -> bool:
        return not margin < self.height < 1 - margin


def _fonts(line: LTTextLine) -> set[tuple[str, int]]:
    return {(char.fontname, round(char.size)) for char in line if isinstance(char, LTChar)}


def _stand_apart(line: LTTextLine, next_line: LTTextLine) -> bool:
    """As a heading and the line below it, or a page number that is set close to the body."""
    has_number = any(each.get_text().strip().isdigit() for each in (line, next_line))
    return has_number or _fonts(line).isdisjoint(_fonts(next_line))


def _text(line: LTTextLine) -> str:
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), line.get_text())
    return " ".join(_UNKNOWN_GLYPH.sub("", text).split())


def _paragraphs(items: Iterable[LTItem], page: LTPage) -> Iterator[_Paragraph]:
    for item in items:
        if isinstance(item, LTFigure):
            yield from _paragraphs(item, page)
        elif isinstance(item, LTTextBox):
            for lines in split_when(item, _stand_apart):
                height = (lines[0].y1 + lines[-1].y0) / 2 / (page.height or 1)
                fonts = {font for line in lines for font in _fonts(line)}
                yield _Paragraph("\n".join(map(_text, lines)), fonts, height)


def _is_repeated(paragraph: _Paragraph, other: _Paragraph, pages_on: int) -> bool:
    """Whether a page so many further on has it at the same height, apart from the page's number."""
    if not paragraph.is_level_with(other):
        return False
    text = paragraph.text
    renumbered = (
        f"{text[: number.start()]}{int(number[0]) + pages_on}{text[number.end() :]}"
        for number in _NUMBER.finditer(text)
    )
    return other.text == text or other.text in renumbered


def _without_running_text(pages: Sequence[list[_Paragraph]]) -> Iterator[list[_Paragraph]]:
    """Left and right pages may have different headers, so two pages each way are compared."""
    for index, page in enumerate(pages):
        nearby = [
            (other, at - index)
            for at in range(max(index - 2, 0), min(index + 3, len(pages)))
            if at != index
            for other in pages[at]
            if other.is_within(_MARGIN if other.is_finished else _WIDE_MARGIN)
        ]
        running = [own for own in page if any(_is_repeated(own, *each) for each in nearby)]
        numbers = [own for own in page if own.text.isdigit() and own.is_within(_MARGIN)]
        running += [  # A title beside the page's number may change on every page.
            own
            for own in page
            if "\n" not in own.text and not own.is_finished
            if any(own.is_level_with(number) for number in numbers if number in running)
        ]
        yield [own for own in page if own not in running and own not in numbers]


def _with_whole_sentences(pages: Sequence[list[_Paragraph]]) -> list[str]:
    """Joins the body's paragraphs across breaks, and past any small print or text in a margin."""
    sizes = Counter[int]()
    for paragraph in chain.from_iterable(pages):
        sizes[paragraph.size] += len(paragraph.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    texts: list[str] = []
    last_index, unfinished_fonts = 0, set[tuple[str, int]]()
    for page in pages:
        starts_page = True
        for paragraph in page:
            is_lower = paragraph.text[:1].islower()
            is_header = paragraph.is_within(_MARGIN) and not (is_lower or paragraph.is_finished)
            if is_header or paragraph.size < body_size:
                texts.append(paragraph.text)
                continue
            if (starts_page or is_lower) and paragraph.fonts & unfinished_fonts:
                texts[last_index] += f"\n{paragraph.text}"
            else:
                last_index = len(texts)
                texts.append(paragraph.text)
            starts_page = False
            unfinished_fonts = set() if paragraph.is_finished else paragraph.fonts
    return texts


def text_of(content: bytes) -> str:
    logging.getLogger("pdfminer").setLevel(logging.ERROR)  # It warns of fonts and colours.
    try:
        layouts = extract_pages(io.BytesIO(content), laparams=_LAYOUT)
        pages = [list(_paragraphs(page, page)) for page in layouts]
    except PDFEncryptionError:
        raise InputError("the PDF is encrypted; save a copy with no password") from None
    texts = _with_whole_sentences(list(_without_running_text(pages)))
    return _BREAK_IN_A_SENTENCE.sub("\n", "\n\n".join(texts))
