"""The lemmas that every model adds to its answers."""

from dataclasses import replace
from itertools import repeat

from semparse_models.structures import Sentence
from semparse_models.text.words import lemmatize


def with_lemmas(sentence: Sentence, language: str) -> Sentence:
    columns = sentence.words, sentence.tags or repeat(None), repeat(language)
    return replace(sentence, lemmas=tuple(map(lemmatize, *columns)))
