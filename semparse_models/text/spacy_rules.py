"""spaCy's tokenizer for a language. That of English is brought closer to the treebanks."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any

from semparse_models.errors import InputError
from semparse_models.text.prefixes import hyphens_after_prefixes
from semparse_models.text.words import ENGLISH

#: With no apostrophe, only a negation is split in capitals, since "IM" and "ID" are words.
_CONTRACTION = re.compile(r"\w['’]\w|nt$|not$")
# spaCy takes these for contractions that lack their apostrophe.
_ENGLISH_WORDS = {"id", "Id", "wed", "Wed"}


def _english_rules(rules: Mapping[str, Any]) -> dict[str, Any]:
    """spaCy splits "didn't" and "Didn't", but not "DIDN'T"."""
    from spacy.attrs import ORTH

    in_capitals = {
        word.upper(): [{ORTH: piece[ORTH].upper()} for piece in pieces]
        for word, pieces in rules.items()
        if len(pieces) > 1 and _CONTRACTION.search(word)
    }
    return in_capitals | {word: rules[word] for word in rules if word not in _ENGLISH_WORDS}


def _english_infixes(
    find_infixes: Callable[[str], Iterable[re.Match[str]]], text: str
) -> Iterator[re.Match[str]]:
    kept = hyphens_after_prefixes(text)
    return (infix for infix in find_infixes(text) if infix.start() not in kept)


@cache
def tokenizer_for(language: str) -> Any:
    import spacy

    try:
        tokenizer = spacy.blank(language).tokenizer
    except ImportError as error:
        remedy = "give a code such as en or de, or xx for rules that fit most languages"
        raise InputError(
            f"no tokenizer for the language {language!r} ({error}); {remedy}"
        ) from None
    if language == ENGLISH:
        tokenizer.rules = _english_rules(tokenizer.rules)
        tokenizer.infix_finditer = partial(_english_infixes, tokenizer.infix_finditer)
    return tokenizer
