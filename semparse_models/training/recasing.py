"""Puts some training sentences in capitals or in lower case, as headlines and messages are."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from semparse_models.structures import Sentence


def _recased_word(word: str, recase: Callable[[str], str]) -> str:
    """Offsets must stay right, so "Straße" does not become "STRASSE"."""
    recased = recase(word)
    return recased if len(recased) == len(word) else word


def recased(sentence: Sentence, chance: float, random: np.random.Generator) -> Sentence:
    """Each of the two cases has half the chance. The `text` stays, since annotations quote it."""
    if (draw := random.random()) >= chance:
        return sentence
    recase = str.upper if draw < chance / 2 else str.lower
    return replace(sentence, words=tuple(_recased_word(word, recase) for word in sentence.words))
