"""Whether a predicate tells of what happens or holds, or only names or modifies a thing."""

from semparse_models.events import cue_words
from semparse_models.events.clauses import embedding_of
from semparse_models.events.heads import is_agent
from semparse_models.events.syntax import Phrase, Syntax
from semparse_models.structures import Frame
from semparse_models.structures.rolesets import numbered_role

#: Only an event can be proposed, completed or cancelled.
_EVENT_MODIFIERS = (cue_words.PROSPECTIVE_ADJECTIVES | cue_words.THWARTED_ADJECTIVES) - {"any"}
_EVENT_GOVERNORS = cue_words.ASPECTUALS | cue_words.NEGATIVE_IMPLICATIVES
#: The model doubts a noun's roleset where the noun names a thing.
_MIN_CONFIDENCE = 0.6


def _modifies_noun(word: Phrase) -> bool:
    """As "tax" does in "tax reform", and "stolen" in "the stolen car"."""
    phrase = word.parent if word.parent and word.is_under("ADJP", "NML") else word
    following = [sibling.label for sibling in phrase.later_siblings() if sibling.label != "HYPH"]
    before_conjunct = following[: following.index("CC")] if "CC" in following else following
    is_noun = word.label.startswith("NN")
    heads = before_conjunct[:1] if is_noun else following
    return phrase.is_under("NP", "NML") and any(label.startswith(("NN", "NML")) for label in heads)


def _has_stated_participant(noun: Phrase, proposition: Frame, syntax: Syntax) -> bool:
    """It has one in "the sale of the mill" and "Acme's sale", but not in "health care"."""
    return any(
        start > noun.head or {"POS", "PRP$"} & set(syntax.tags[end - 1 : end + 1])
        for role, start, end in proposition.arguments
        if numbered_role(role)
    )


def _is_used_as_event(noun: Phrase, syntax: Syntax) -> bool:
    """As in "after the sale", "the proposed sale", "cancelled the sale" and "the sale closed"."""
    phrase = syntax.largest_phrase(noun.head)
    governor, markers, _ = embedding_of(phrase, syntax)
    modifiers = {syntax.words[modifier.head] for modifier in noun.earlier_siblings()}
    is_definite_subject = noun.label == "NN" and phrase.is_under("S") and "the" in modifiers
    # A noun that is spelled as its verb, such as "price" or "design", more often names a thing.
    is_derived = (syntax.lemma(noun.head), "v") not in syntax.aliases(noun.head)
    return (
        any(syntax.spelled(marker) in cue_words.TIME_PREPOSITIONS for marker in markers)
        or not modifiers.isdisjoint(_EVENT_MODIFIERS)
        or (governor is not None and syntax.lemma(governor.head) in _EVENT_GOVERNORS)
        or (is_definite_subject and (is_derived or is_agent(noun.head, syntax)))
    )


def _noun_is_event(noun: Phrase, proposition: Frame, syntax: Syntax) -> bool:
    """The noun must share its roleset with a verb, as "sale" does and "way" does not."""
    aliases = syntax.aliases(noun.head)
    has_verb = not aliases or any(alias.part_of_speech == "v" for alias in aliases)
    if not has_verb or (proposition.confidence or 1) < _MIN_CONFIDENCE:
        return False
    return _has_stated_participant(noun, proposition, syntax) or _is_used_as_event(noun, syntax)


def is_event(token: int, syntax: Syntax) -> bool:
    """A word with no proposition must be a verb, and not serve as a preposition or modifier."""
    word, proposition = syntax.leaves[token], syntax.proposition(token)
    if proposition is None:
        return word.is_verb and not word.is_under("PP") and not _modifies_noun(word)
    numbered = [argument for argument in proposition.arguments if numbered_role(argument.role)]
    # The tagger takes some verbs for nouns, above all in headlines: "ACME BUYS ZENITH".
    has_subject_and_object = any(
        argument.role == "ARG0" and argument.end <= token for argument in numbered
    ) and any(argument.start == token + 1 for argument in numbered)
    if _modifies_noun(word):
        return has_subject_and_object
    if word.label.startswith("NN"):
        return has_subject_and_object or _noun_is_event(word, proposition, syntax)
    return word.is_verb or bool(numbered)
