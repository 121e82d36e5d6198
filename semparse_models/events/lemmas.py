"""The lemma of a predicate, which its roleset knows better than a dictionary does."""

import re
from collections.abc import Iterable

from semparse_models.structures.rolesets import Alias, Roleset, Rolesets, lemma_of_roleset
from semparse_models.text.inflections import possible_bases
from semparse_models.text.words import ENGLISH, is_in_dictionary, lemmatize, possible_lemmas

#: The frame files' parts of speech, by the start of a Penn tag.
_PARTS_OF_SPEECH = {"VB": "v", "NN": "n", "JJ": "j"}
_UNINFLECTED_TAGS = {"VB", "VBP", "NN", "NNP", "JJ"}
#: A verb such as "wag" doubles its last letter before an ending, so it is not the lemma of "waged".
_UNDOUBLED = re.compile(r"([^aeiou]+[aeiou][^aeiouwxy])(?:ed|ing)")


def _possible_lemmas(word: str) -> set[str]:
    undoubled = _UNDOUBLED.fullmatch(word)
    return possible_lemmas(word, ENGLISH) - ({undoubled[1]} if undoubled else set())


def _first_words(aliases: Iterable[Alias], part_of_speech: str | None) -> set[str]:
    return {
        alias.lemma.lower().partition("_")[0]
        for alias in aliases
        if alias.part_of_speech == part_of_speech
    }


def _verb_lemma(word: str, tag: str, rolesets: Rolesets) -> str:
    """For a verb that its own roleset does not list. The dictionary keeps "buying", as a noun."""
    lemmas = _possible_lemmas(word)
    names = (name for lemma in lemmas for name in rolesets.of_lemma(lemma))
    verbs = _first_words((alias for name in names for alias in rolesets[name].aliases), "v")
    lemma = lemmatize(word, tag).lower()
    if lemma in verbs or tag in _UNINFLECTED_TAGS:
        return lemma
    bases = {base for base in possible_bases(word, "v") if is_in_dictionary(base, ENGLISH)}
    candidates = (lemmas & verbs) or (bases if lemma == word else {lemma})
    return max(sorted(candidates), key=len, default=lemma)


def predicate_lemma(word: str, tag: str, roleset: Roleset, rolesets: Rolesets) -> str:
    """`word` is in lower case. A contraction such as `'s` takes the lemma of its roleset."""
    own = lemma_of_roleset(roleset.name).partition("_")[0]
    if word.startswith("'") and own:
        return own
    part_of_speech = _PARTS_OF_SPEECH.get(tag[:2])
    lemmas = _possible_lemmas(word) if roleset.aliases else set()
    # The tagger takes some verbs for nouns or adjectives, so the verbs come second for any word.
    for part in (part_of_speech, "v"):
        if fitting := lemmas & _first_words(roleset.aliases, part):
            return own if own in fitting else min(sorted(fitting), key=len)
    if part_of_speech == "v":
        return _verb_lemma(word, tag, rolesets)
    return lemmatize(word, tag).lower()
