"""Finds the tokens of raw text, by spaCy's rules and a few of our own for scraped text."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from semparse_models.structures.spellings import with_plain_brackets
from semparse_models.text.spacy_rules import tokenizer_for
from semparse_models.text.visible import CLITICS, HYPHENATION
from semparse_models.text.words import (
    CACHED_WORDS,
    ENGLISH,
    PLAIN_HYPHENS,
    composed,
    is_in_dictionary,
)

#: The offsets of a token's first character and of the one after its last.
Span = tuple[int, int]

FOOTNOTE_MARK = r"\[(?:\d{1,3}(?:[,–-]\d{1,3})*|[a-z])\]|(?<=[.!?,;])[⁰¹²³⁴-⁹]+"

#: A run with no white space, except that it goes on after a hyphen at the end of a line.
_CHUNK = re.compile(r"\S+(?:(?<=[^\W\d_][-‐\u00ad])[ \t]*\r?\n[ \t]*(?=[^\W\d_])\S+)*")
_SPACELESS = re.compile(r"\S+")
# spaCy's rules take quadratic time on a long run with no space, so such a run stays one token.
# Languages that are written without spaces have other tokenizers.
_MAX_CHUNK_LENGTH = 100
ADDRESS = re.compile(r"\w@\w|://|www\.|\.[a-z]{2,}/")
_HASHTAG = r"(?<![\w&])#[^\W\d_]\w*"
#: An opening quotation mark, as wire services, TeX and treebanks write it.
_TWO_BACKTICKS = r"(?<!`)``(?!`)"
_ALWAYS_ONE_TOKEN = re.compile(f"{_HASHTAG}|{_TWO_BACKTICKS}")
#: Also the start of `[citation needed]`, and a raised number that was copied as a plain one.
_FOOTNOTE = re.compile(rf"{FOOTNOTE_MARK}|(?<=[.!?,;\]])\[|(?<=[a-z]{{3}}\.)\d{{1,3}}$")
#: Final punctuation that has lost the space after it, if a capital follows. One letter and a stop
#: are more likely an initial.
_GLUED_STOP = re.compile(r"""(?:\w\w|[\d%)\]"”])[.!?]+[)"”]?(?=([^\W\d_][^\W\dA-Z_]|I\b))""")
_LETTER = r"[^\W\d_]"
_DASH_OR_ELLIPSIS = r"(?:[—–…]+|-{2,}|\.{2,})"
#: Punctuation with no space beside it. spaCy leaves some on its word, as in `-Broke`, and does not
#: split a contraction before the rest, as in `didn't—`.
_GLUED_PUNCTUATION = re.compile(
    rf"""(?<={_LETTER}){_DASH_OR_ELLIPSIS}  # said--
    | {_DASH_OR_ELLIPSIS}(?={_LETTER})      # --Kim
    | ^[-•·▪●◦](?={_LETTER})                # -Broke
    | (?<={_LETTER}{{2}})-$                 # worked-
    | (?<={_LETTER})[,;:!?(\[](?={_LETTER}) # broke;returned
    | (?<=\w)[)\]](?={_LETTER})             # photo)and
    | (?<=\S)["“”](?={_LETTER})             # said,"I
    | (?<=[nN]['’][tT])[-/]                 # can't/won't
    | (?<=\w['’][A-Z])\.(?!\.)              # DIDN'T.
    """,
    re.VERBOSE,
)
_FULL_WIDTH_STOP = re.compile(r"[。！？]+")
_LAST_LETTERS = re.compile(r"[^\W\d_]+$")
_FIRST_LETTERS = re.compile(r"[^\W\d_]*")
#: Text that was tokenized before has these apart from their words. spaCy would split some again.
_CLITIC = re.compile(f"['’](?:{CLITICS})", re.IGNORECASE)
#: spaCy remembers every word that it sees, so a tokenizer is made anew after this many.
_MAX_VOCABULARY = 50_000


def _decomposed_offsets(text: str) -> list[int]:
    """The offset of each character in the text's decomposed (NFD) form.

    Texts that differ only in how accents are encoded have the same decomposed form, so these
    offsets align them.
    """
    return list(accumulate((len(unicodedata.normalize("NFD", char)) for char in text), initial=0))


def _cuts(chunk: str, language: str) -> list[int]:
    """The offsets at which a token ends, though spaCy's rules might run on."""
    if ADDRESS.search(chunk):
        return []
    patterns = [_FOOTNOTE, _ALWAYS_ONE_TOKEN, _FULL_WIDTH_STOP]
    if language == ENGLISH and with_plain_brackets(chunk) == chunk:
        patterns.append(_GLUED_PUNCTUATION)
    marks = (mark for pattern in patterns for mark in pattern.finditer(chunk))
    stops = (stop for stop in _GLUED_STOP.finditer(chunk) if stop[1][0].isupper())
    return [*(edge for mark in marks for edge in mark.span()), *(stop.end() for stop in stops)]


def _composed_tokens(chunk: str, language: str) -> Iterator[Span]:
    for start, end in pairwise(sorted({0, len(chunk), *_cuts(chunk, language)})):
        if _ALWAYS_ONE_TOKEN.fullmatch(chunk, start, end):
            yield start, end
            continue
        tokens = tokenizer_for(language)(chunk[start:end])
        if len(tokens.vocab) > _MAX_VOCABULARY:
            tokenizer_for.cache_clear()
        yield from ((start + token.idx, start + token.idx + len(token)) for token in tokens)


def _is_english_token(chunk: str) -> bool:
    """Whether it is a plain word that no rule splits, as one does "cannot", or a clitic alone."""
    if chunk.isascii() and chunk.isalpha():
        return chunk not in tokenizer_for(ENGLISH).rules
    return bool(_CLITIC.fullmatch(chunk))


@lru_cache(maxsize=CACHED_WORDS)
def _tokenize(chunk: str, language: str) -> tuple[Span, ...]:
    if language == ENGLISH and _is_english_token(chunk):
        return ((0, len(chunk)),)
    chunk = chunk.encode(errors="replace").decode().translate(PLAIN_HYPHENS)
    spans = tuple(_composed_tokens(composed(chunk), language))
    if composed(chunk) == chunk:
        return spans
    in_original, in_composed = map(_decomposed_offsets, (chunk, composed(chunk)))
    moved = (
        (bisect_left(in_original, in_composed[start]), bisect_left(in_original, in_composed[end]))
        for start, end in spans
    )
    return tuple((start, end) for start, end in moved if start < end)


def _spaceless_tokens(chunk: str, language: str) -> tuple[Span, ...]:
    if len(chunk) <= _MAX_CHUNK_LENGTH:
        return _tokenize(chunk, language)
    if hasattr(tokenizer_for(language), "rules"):
        return ((0, len(chunk)),)
    return _tokenize.__wrapped__(chunk, language)


def _is_one_word(before: str, after: str, language: str) -> bool:
    """Whether the hyphen between these only breaks a line, unlike that in `well-known`."""
    head = "".join(_LAST_LETTERS.findall(before))
    tail = _FIRST_LETTERS.findall(after)[0]
    if is_in_dictionary(head + tail, language):
        return True
    return tail.islower() and not is_in_dictionary(tail, language)


def _hyphenated_tokens(chunk: str, language: str) -> Iterator[Span]:
    """Tokenizes a chunk that runs over lines as if it stood on one."""
    kept = [True] * len(chunk)
    for cut in HYPHENATION.finditer(chunk):
        start, end = cut.span()
        is_dropped = cut[0][0] == "\u00ad" or _is_one_word(chunk[:start], chunk[end:], language)
        first = start if is_dropped else start + 1
        kept[first:end] = [False] * (end - first)
    places = [place for place, is_kept in enumerate(kept) if is_kept]
    for start, end in _spaceless_tokens("".join(chunk[place] for place in places), language):
        yield places[start], places[end - 1] + 1


def _shifted(spans: Iterable[Span], offset: int) -> list[Span]:
    return [(offset + start, offset + end) for start, end in spans]


def token_spans(text: str, language: str) -> Iterator[Span]:
    """A word that is hyphenated at the end of a line is one token, with the line break inside."""
    for chunk in _CHUNK.finditer(text):
        if "\n" not in chunk[0]:
            yield from _shifted(_spaceless_tokens(chunk[0], language), chunk.start())
        elif len(chunk[0]) <= _MAX_CHUNK_LENGTH and not ADDRESS.search(chunk[0]):
            yield from _shifted(_hyphenated_tokens(chunk[0], language), chunk.start())
        else:
            for part in _SPACELESS.finditer(text, *chunk.span()):
                yield from _shifted(_spaceless_tokens(part[0], language), part.start())
