"""Verbs that only support another predicate: auxiliaries, the copula and light verbs."""

from semparse_models.events import clauses
from semparse_models.events.syntax import Phrase, Syntax

#: PropBank's rolesets for the auxiliaries "be", "get", "have" and "do", and for those that serve as
#: modals: "have to" and "going to".
_AUXILIARY_ROLESETS = {"be.03", "get.03", "have.01", "do.01", "have.02", "go.13"}


def is_auxiliary(token: int, syntax: Syntax) -> bool:
    """By its roleset or by the tree."""
    proposition = syntax.proposition(token)
    has_auxiliary_roleset = proposition is not None and proposition.name in _AUXILIARY_ROLESETS
    return has_auxiliary_roleset or clauses.is_auxiliary(token, syntax)


def complement_of_copula(verb: Phrase, syntax: Syntax) -> Phrase | None:
    """The "very old" of "is very old", or the "a doctor" of "is a doctor"."""
    if not verb.is_verb or syntax.lemma(verb.head) != "be":
        return None
    complements = (
        phrase for phrase in verb.later_siblings() if phrase.label.startswith(("ADJP", "JJ", "NP"))
    )
    if verb.is_under("SQ"):  # In a question, the subject comes first.
        next(complements, None)
    return next(complements, None)


def predicative_adjectives(verb: Phrase, syntax: Syntax) -> list[int]:
    """Both "quiet" and "deep" for the verb of "is quiet but deep". Only a copula has any."""
    complement = complement_of_copula(verb, syntax)
    if complement is None or complement.label == "NP":
        return []
    is_coordinated = any(child.label == "CC" for child in complement.children)
    conjuncts = complement.children if is_coordinated else [complement]
    adjectives = map(_adjective_of, conjuncts)
    return [adjective for adjective in adjectives if adjective is not None]


def _adjective_of(phrase: Phrase) -> int | None:
    """The last one, as in "ten years old" and "dark red". It may be a participle, as "tired" is."""
    if not phrase.children:
        return phrase.head if phrase.label.startswith(("JJ", "VBN", "VBG")) else None
    found = map(_adjective_of, reversed(phrase.children) if phrase.label == "ADJP" else ())
    return next((adjective for adjective in found if adjective is not None), None)


def noun_of_light_verb(verb: int, syntax: Syntax) -> int | None:
    """The "offer" of "made an offer", if it has a proposition of its own.

    The model marks most light verbs by their roleset. The noun's aliases, such as `make_offer`,
    show some more.
    """
    proposition, word = syntax.proposition(verb), syntax.leaves[verb]
    if proposition is None or not word.is_verb:
        return None
    is_light = (proposition.name or "").endswith(".LV")
    nouns = [end - 1 for role, _, end in proposition.arguments if role == "ARGM-PRR"]
    nouns += [word.object.head] if word.object else []
    for noun in filter(syntax.proposition, nouns):
        phrase = f"{syntax.lemma(verb)}_{syntax.lemma(noun)}"
        if is_light or (phrase, "l") in syntax.aliases(noun):
            return noun
    return None


def _predicates(syntax: Syntax) -> list[int]:
    return [proposition.target[0] for proposition in syntax.sentence.propositions or ()]


def light_verbs_by_noun(syntax: Syntax) -> dict[int, int]:
    nouns = {verb: noun_of_light_verb(verb, syntax) for verb in _predicates(syntax)}
    return {noun: verb for verb, noun in nouns.items() if noun is not None}


def copulas_by_adjective(syntax: Syntax) -> dict[int, int]:
    return {
        adjective: verb
        for verb in _predicates(syntax)
        for adjective in predicative_adjectives(syntax.leaves[verb], syntax)
    }
