"""The forms of a word that models and lexicons see."""

import unicodedata
from functools import lru_cache

import simplemma

# The corpora spell quotes and brackets in different ways, and users in yet others.
_SPELLINGS = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")"}
_SPELLINGS |= {"-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_CHARACTERS = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'"})


@lru_cache(maxsize=2**16)
def normalize(word: str) -> str:
    whole = word.encode(errors="replace").decode()  # JSON can hold half a character.
    return _SPELLINGS.get(word) or unicodedata.normalize("NFKC", whole).translate(_CHARACTERS)


@lru_cache(maxsize=2**16)
def lemmatize(word: str) -> str:
    word = normalize(word)
    return simplemma.lemmatize(word, lang="en") if any(map(str.isalpha, word)) else word
