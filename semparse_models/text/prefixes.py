"""The English prefixes that stay in one token with their word, as in `re-elected`.

The treebanks split a compound such as `well-known` at its hyphen, but not a prefixed word. Given
`re`, `-` and `elected` apart, a model that learned from them takes each for a verb.
"""

import re
from collections.abc import Iterable

_PREFIXES = """anti arch bi bio co counter cross cyber de e eco ex extra inter intra macro mega
    micro mid mini mis multi neo non out over post pre pro pseudo quasi re semi sub super tri ultra
    un under uni"""
#: Before these, as in `over-the-counter` and `out-of-date`, a word is no prefix.
_REST_OF_PHRASE = "(?:the|of|and|or|to)-"
_PREFIX = re.compile(
    rf"(?<![^\W_])(?:{'|'.join(_PREFIXES.split())})-(?!{_REST_OF_PHRASE})(?=[^\W\d_])",
    re.IGNORECASE,
)
#: Without its hyphen, each of these is another word.
_HOMOGRAPHS = """re-act re-bound re-call re-cite re-claim re-collect re-count re-cover re-create
    re-creation re-dress re-form re-fund re-fuse re-lay re-lease re-mark re-move re-pair re-place
    re-port re-pose re-present re-press re-prove re-search re-sent re-serve re-side re-sign re-solve
    re-sort re-store re-strain re-tire re-treat re-turn re-view"""
_KEEP_HYPHEN = frozenset(_HOMOGRAPHS.split())


def hyphens_after_prefixes(text: str) -> set[int]:
    """Their offsets."""
    return {prefix.end() - 1 for prefix in _PREFIX.finditer(text)}


def split_prefix(word: str) -> tuple[str, str]:
    """Its prefix with the hyphen, which may be empty, and the rest."""
    prefix = _PREFIX.match(word)
    return (prefix[0], word[prefix.end() :]) if prefix else ("", word)


def closed_up(prefix: str, bases: Iterable[str]) -> str:
    """`re` for the `re-` of "re-open". That of "re-sign" keeps its hyphen."""
    is_needed = any(prefix + base in _KEEP_HYPHEN for base in bases)
    return prefix if is_needed else prefix.removesuffix("-")
