"""A treebank item's tokens, cut as in the Penn Treebank, and the spans of its lexical entries."""

import re
from typing import NamedTuple

from delphin.tokens import YYTokenLattice

#: The Penn Treebank's tag for each punctuation mark.
PUNCTUATION = {
    mark: tag
    for tag, marks in {
        ".": ". ? !",
        ",": ",",
        ":": ": ; - -- – — … ...",
        "(": "( [ {",
        ")": ") ] }",
        "``": "“ ‘",
        "''": "”",
    }.items()
    for mark in marks.split()
}
_ITALICS = re.compile("⌊/?|/?⌋")
#: What the Wikipedia treebanks have in place of a formula, source code or a pronunciation.
_PLACEHOLDER = re.compile(r"<\w+/>")
_OFFSET = re.compile(r'\+(?:FROM|TO) (?:#\d+=)?\\"(\d+)\\"')


class UnusableItemError(Exception):
    """The item gives no graph. The message is the reason, under which such items are counted."""


class Token(NamedTuple):
    word: str
    tag: str | None
    start: int
    end: int

    @property
    def is_punctuation(self) -> bool:
        return self.word in PUNCTUATION


def without_italics(text: str) -> str:
    return _ITALICS.sub("", text)


def _is_one_word(left: Token, mark: Token, right: Token) -> bool:
    """Whether the grammar cut these from one word, such as `long-term`, `and/or` or `1914–18`."""
    if left.end != mark.start or mark.end != right.start:
        return False
    if mark.word == "–":
        return left.word[-1].isdigit() and right.word[0].isdigit()
    return mark.word in ("-", "/") and not left.is_punctuation and not right.is_punctuation


def _joined(left: Token, mark: Token, right: Token) -> Token:
    word = left.word + ("/" if mark.word == "/" else "-") + right.word
    is_participle = right.tag in ("VBD", "VBG", "VBN")
    return Token(word, "JJ" if is_participle else right.tag, left.start, right.end)


def read_tokens(lattice: str) -> list[Token]:
    """The tokens of a parser's input in the YY format, each with its likeliest automatic tag."""
    tokens: list[Token] = []
    for given in YYTokenLattice.from_string(lattice).tokens:
        word = without_italics(re.sub(r"\\(.)", r"\1", given.form))
        if _PLACEHOLDER.search(word):
            raise UnusableItemError("part of the text was cut out")
        if word:
            tag = PUNCTUATION.get(word) or (given.pos[0][0] if given.pos else None)
            tokens.append(Token(re.sub(r"\s", "_", word), tag, *given.lnk.data))
            if len(tokens) >= 3 and _is_one_word(*tokens[-3:]):
                tokens[-3:] = [_joined(*tokens[-3:])]
    return tokens


def entry_spans(derivation: str) -> list[tuple[int, int]]:
    """The character span of each leaf of a derivation. A leaf such as `ad hoc` has several tokens.

    Only a leaf starts with a quoted string, and only its tokens have offsets. So the tree need not
    be parsed, which would be slow.
    """
    leaves = ([int(offset) for offset in _OFFSET.findall(leaf)] for leaf in derivation.split(' ("'))
    return [(min(offsets), max(offsets)) for offsets in leaves if offsets]
