"""Classes of words by their spelling, which stand in for words that a grammar has not seen."""

from collections.abc import Container
from itertools import accumulate

_ENDINGS = ("ed", "ing", "ion", "er", "est", "ly", "ity", "y", "al")
_LONGEST_SUFFIX = 4


def _case(word: str, is_first: bool, known: Container[str]) -> list[str]:
    capitals = sum(map(str.isupper, word))
    if word[:1].isupper() and is_first and capitals == 1:
        return ["-INITC", "-KNOWNLC"] if word.lower() in known else ["-INITC"]
    if capitals and not word[0].islower():
        return ["-CAPS"]
    return ["-LC"] if any(map(str.islower, word)) else []


def _ending(word: str, is_plain: bool) -> list[str]:
    if len(word) >= 3 and word.endswith("s"):
        return [] if word[-2] in "siu" else ["-s"]
    endings = _ENDINGS if len(word) >= 5 and is_plain else ()
    return [f"-{ending}" for ending in endings if word.endswith(ending)][:1]


def signatures(word: str, is_first: bool, known: Container[str]) -> list[str]:
    """The word's classes, each narrower than the last: `UNK`, `UNK-LC`, `UNK-LC-s`, `UNK-LC-s~s`.

    The narrowest class without `~` is the Berkeley Parser's. Later classes add the word's suffix.
    """
    lower, has_digit, has_dash = word.lower(), any(map(str.isdigit, word)), "-" in word
    is_plain = not has_dash and not (has_digit and lower != word)
    marks = ["-NUM"] if has_digit else []
    if has_dash:
        marks.append("-DASH")
    marks += _ending(lower, is_plain)
    classes = list(accumulate(["UNK", *_case(word, is_first, known), *marks]))
    lengths = range(1, min(_LONGEST_SUFFIX, len(lower)) + 1)
    return classes + [f"{classes[-1]}~{lower[-length:]}" for length in lengths]
