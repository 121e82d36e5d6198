"""Text as its reader sees it, without the markup that scraping or typing has left in it."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html.entities import html5
from typing import NamedTuple

_INLINE_ELEMENTS = (
    "a|abbr|b|bdi|big|cite|code|del|em|font|i|img|ins|mark|q|s|small|span|strike|strong|sub|sup|"
    "time|tt|u|wbr"
)
_BLOCK_ELEMENTS = (
    "article|blockquote|body|center|dd|div|dl|dt|figcaption|figure|h[1-6]|hr|html|li|ol|p|pre|"
    "section|table|tbody|td|th|thead|tr|ul"
)
#: The first attribute must have a value, so that "a<b and c>d" is no tag.
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)"
#: Exports often escape a text twice, as in `&amp;#39;`.
_MARKUP = re.compile(
    rf"""(?P<inline></?(?:{_INLINE_ELEMENTS}){_ATTRIBUTES}>)
    |(?P<block></?(?:{_BLOCK_ELEMENTS}){_ATTRIBUTES}>)
    |(?P<line_break><br{_ATTRIBUTES}>)
    |&(?:amp;){{0,3}}(?P<reference>\#\d{{1,7}};|\#x[0-9a-f]{{1,6}};|[a-z][a-z0-9]{{1,31}};)""",
    re.IGNORECASE | re.VERBOSE,
)
_TAG_REPLACEMENTS = {"inline": "", "block": "\n\n", "line_break": "\n"}

#: As Markdown and plain-text books have it: `**sold**`, `_not_`.
_EMPHASIS = re.compile(r"(?<![\w*/\\])(\*{1,3}|_{1,3})[^\W_][^*_]{0,300}?(?<=\S)(\1)(?![\w*/])")

#: A hyphen between letters, with the line break after it.
HYPHENATION = re.compile(r"(?<=[^\W\d_])[-‐\u00ad][ \t]*\r?\n[ \t]*(?=[^\W\d_])")

#: What may follow the apostrophe of a contraction or a possessive, other than in "n't".
CLITICS = "d|ll|m|re|s|ve"
#: What stands for an apostrophe on some keyboard. The last two are `’` in a wrong encoding.
_APOSTROPHE = r"(?:['’‘‛`´ʼ′＇]|\x92|â€™)"
#: Between "didn" and "t", these too can only be an apostrophe.
_BROKEN_APOSTROPHE = rf"""[ \\]{_APOSTROPHE}[ ]?|{_APOSTROPHE}[ ']|[";?\ufffd]"""
_AUXILIARY = "do|does|did|is|are|was|were|has|have|had|ca|could|wo|would|should|must|need|ai"
#: A token is read in the same way as a text, so `^` stands for the letters before a contraction.
_TYPING = re.compile(
    rf"""(?P<invisible>(?:[\u200b\u200e\u200f\u2060\ufeff]|\u00ad(?![ \t]*\r?\n))+)
    |(?:^|\b(?:{_AUXILIARY}))n(?P<broken>{_BROKEN_APOSTROPHE})(?=t\b)
    |(?:^|(?<=[^\W\d_]))(?P<stray>(?!['’]){_APOSTROPHE})(?=(?:t|{CLITICS})\b)
    |(?:^|\b(?:{_AUXILIARY}))(?P<misplaced>['’]nt)\b
    |(?P<acute>´)""",
    re.IGNORECASE | re.VERBOSE,
)
#: A quick test that any match of `_TYPING` in plain ASCII passes.
_ASCII_MISTYPING = re.compile(r"""`|[ \\'";?]t\b|'nt\b""", re.IGNORECASE)


class _Edit(NamedTuple):
    start: int
    end: int
    replacement: str


def _markup_edits(text: str) -> Iterator[_Edit]:
    """The few references that stand for two characters are kept, so that no token splits one."""
    for match in _MARKUP.finditer(text):
        if not (reference := match["reference"]):
            yield _Edit(*match.span(), _TAG_REPLACEMENTS[str(match.lastgroup)])
        elif reference.startswith("#") or len(html5.get(reference, "")) == 1:
            yield _Edit(*match.span(), html.unescape(f"&{reference}"))
        elif match[0].startswith("&amp;"):
            yield _Edit(match.start(), match.start("reference"), "&")


def _emphasis_edits(text: str) -> Iterator[_Edit]:
    for match in _EMPHASIS.finditer(text):
        yield from (_Edit(*match.span(1), ""), _Edit(*match.span(2), ""))


def _typing_edits(text: str) -> Iterator[_Edit]:
    if text.isascii() and not _ASCII_MISTYPING.search(text):
        return
    for match in _TYPING.finditer(text):
        if misplaced := match["misplaced"]:
            yield _Edit(*match.span("misplaced"), "'".join(misplaced[1:]))
        else:
            yield _Edit(*match.span(str(match.lastgroup)), "" if match["invisible"] else "'")


class _Edited:
    """A text after some edits, with the way back to its offsets before them."""

    def __init__(self, original: str, edits: Sequence[_Edit]) -> None:
        self._edits = [_Edit(0, 0, ""), *edits]
        #: Where each edit's replacement starts in the edited text.
        self._starts: list[int] = []
        pieces, length, reached = list[str](), 0, 0
        for start, end, replacement in self._edits:
            pieces += original[reached:start], replacement
            self._starts.append(length + start - reached)
            length, reached = self._starts[-1] + len(replacement), end
        self.text = "".join([*pieces, original[reached:]])

    def _source(self, character: int) -> tuple[int, int]:
        """The span of the original that a character came from."""
        index = bisect_right(self._starts, character) - 1
        start, end, replacement = self._edits[index]
        past_replacement = character - self._starts[index] - len(replacement)
        if past_replacement < 0:
            return start, end
        return end + past_replacement, end + past_replacement + 1

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self._source(start)[0], self._source(end - 1)[1]


class VisibleText:
    """HTML's tags and character references are read as a browser reads them.

    Marks of emphasis and invisible characters are dropped, and a contraction gets a plain
    apostrophe in its usual place.
    """

    def __init__(self, written: str) -> None:
        self.text = written
        self._stages: list[_Edited] = []
        for edits_of in (_markup_edits, _emphasis_edits, _typing_edits):
            if edits := list(edits_of(self.text)):
                self._stages.append(_Edited(self.text, edits))
                self.text = self._stages[-1].text

    def written_spans(self, spans: Sequence[tuple[int, int]]) -> Sequence[tuple[int, int]]:
        """Where these spans of the visible text came from. None of them may be empty."""
        for stage in reversed(self._stages):
            spans = [stage.original_span(*span) for span in spans]
        return spans


def unbroken(word: str) -> str:
    """The word as it was before it was hyphenated at the end of a line."""
    return HYPHENATION.sub("", word)


def visible(written: str) -> str:
    """The visible text, or the written one if nothing of it is visible."""
    text = written if written.isascii() and written.isalnum() else VisibleText(written).text
    return text if text.strip() else written


# The rows of a sentence repeat its text and many of its phrases.
@lru_cache(maxsize=32)
def one_line(written: str) -> str:
    """The text as a reader sees it, without markup or line breaks."""
    return " ".join(unbroken(visible(written)).split())
