"""The lemma of a predicate, which its roleset knows better than a dictionary does."""

from collections.abc import Iterable

from semparse_models.structures.rolesets import Alias, Roleset, Rolesets, lemma_of_roleset
from semparse_models.text.inflections import possible_bases
from semparse_models.text.words import ENGLISH, is_in_dictionary, lemmatize, possible_lemmas

#: The frame files' parts of speech, by the start of a Penn tag.
_PARTS_OF_SPEECH = {"VB": "v", "NN": "n", "JJ": "j"}
_UNINFLECTED_TAGS = {"VB", "VBP", "NN", "NNP", "JJ"}


def _first_words(aliases: Iterable[Alias], part_of_speech: str | None) -> set[str]:
    return {
        alias.lemma.lower().partition("_")[0]
        for alias in aliases
        if alias.part_of_speech == part_of_speech
    }


def _verb_lemma(word: str, tag: str, rolesets: Rolesets) -> str:
    """For a verb that its own roleset does not list. The dictionary keeps "buying", as a noun."""
    lemmas = possible_lemmas(word, ENGLISH)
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
    if word.startswith("'") and roleset.name:
        return lemma_of_roleset(roleset.name)
    part_of_speech = _PARTS_OF_SPEECH.get(tag[:2])
    lemmas = possible_lemmas(word, ENGLISH) if roleset.aliases else set()
    # The tagger takes some verbs for nouns or adjectives, so the verbs come second for any word.
    for part in (part_of_speech, "v"):
        if fitting := lemmas & _first_words(roleset.aliases, part):
            return min(sorted(fitting), key=len)
    if part_of_speech == "v":
        return _verb_lemma(word, tag, rolesets)
    return lemmatize(word, tag).lower()
