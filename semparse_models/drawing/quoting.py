"""Quotes from a sentence, in the writer's own spacing and in whole words."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from semparse_models.drawing.markup import tag
from semparse_models.structures import Sentence

_STARTS_LIKE_A_WORD = re.compile(r"['’]?\w")


def space_before(sentence: Sentence, token: int) -> str:
    if not 0 < token < len(sentence):
        return ""
    _, previous_end = sentence.characters(token - 1, token)
    return sentence.text[previous_end : sentence.starts[token]]


def continues_a_word(sentence: Sentence, token: int) -> bool:
    """Whether it is written as one word with the token before it, as the "n't" of "can't" is."""
    return (
        0 < token < len(sentence)
        and not space_before(sentence, token)
        and sentence.words[token - 1][-1:].isalnum()
        and _STARTS_LIKE_A_WORD.match(sentence.words[token]) is not None
    )


def whole_words(sentence: Sentence, start: int, end: int) -> range:
    """The tokens from `start` to `end`, with the rest of any word that either end would split."""
    while continues_a_word(sentence, start):
        start -= 1
    while continues_a_word(sentence, end):
        end += 1
    return range(start, end)


def in_whole_words(sentence: Sentence, tokens: Iterable[int]) -> tuple[int, ...]:
    """The tokens, with the other tokens of their words."""
    words = (whole_words(sentence, token, token + 1) for token in tokens)
    return tuple(sorted({token for word in words for token in word}))


def with_targets(
    sentence: Sentence, start: int, end: int, targets: Collection[int]
) -> Iterator[str]:
    """The text of some tokens, with the `targets` among them in bold."""
    for is_target, tokens in groupby(range(start, end), lambda token: token in targets):
        run = list(tokens)
        if run[0] > start:
            yield space_before(sentence, run[0])
        text = sentence.text[slice(*sentence.characters(run[0], run[-1] + 1))]
        yield tag("b", "target", text) if is_target else text
