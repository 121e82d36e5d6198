"""The clause around a verb: its auxiliaries, adverbs and subject, and the word that governs it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from semparse_models.events.syntax import CLAUSE_LABELS, Phrase, Syntax

_AUXILIARY_LEMMAS = {"be", "have", "do", "get"}
_CONTRACTED_AUXILIARIES = {"'s", "'re", "'m", "'ve", "'d"}
_FINITE_TAGS = {"VBD", "VBP", "VBZ", "MD"}
_ADVERB_LABELS = {"RB", "ADVP", "CONJP", "CC", "INTJ", "UH"}
_SUBJECT_LABELS = {"NP", "S", "SBAR"}
#: After these words, a gerund's understood subject is the subject of the verb that it modifies.
#: After other words it may be that verb's object, as in "thanked her for coming".
_SAME_SUBJECT_MARKERS = {"after", "before", "by", "despite", "since", "when", "while", "without"}


@dataclass(frozen=True)
class Clause:
    """In "Acme has not been buying", the verb is "buying" and its helpers are "has" and "been"."""

    verb: Phrase
    #: The auxiliaries, modals and infinitive markers before the verb, nearest first.
    helpers: list[Phrase]
    #: The adverbs and conjunctions before the verb that bear on it.
    adverbs: list[Phrase]
    subject: Phrase | None
    #: The whole clause, or the verb phrase if it stands in no clause, as in "shares sold today".
    phrase: Phrase

    @property
    def first_verb(self) -> Phrase:
        """The verb that carries the tense, if the clause has any."""
        return self.helpers[-1] if self.helpers else self.verb

    @property
    def is_finite(self) -> bool:
        return self.first_verb.label in _FINITE_TAGS

    @property
    def is_present(self) -> bool:
        return self.first_verb.label in ("VBP", "VBZ")

    @property
    def is_infinitive(self) -> bool:
        return self.first_verb.label == "TO"


class Embedding(NamedTuple):
    """How a clause or a noun phrase hangs from the rest of its sentence."""

    #: The verb, adjective or noun that it depends on, if any.
    governor: Phrase | None
    #: The words that introduce it, such as "if", "that", "without" or "which".
    markers: list[Phrase]
    #: The phrase, with those markers, that is a sibling of the governor or of its phrase.
    phrase: Phrase


def _is_helper(word: Phrase, syntax: Syntax) -> bool:
    if word.label in ("MD", "TO"):
        return True
    return word.is_verb and (
        syntax.words[word.head] in _CONTRACTED_AUXILIARIES
        or syntax.lemma(word.head) in _AUXILIARY_LEMMAS
    )


def is_auxiliary(token: int, syntax: Syntax) -> bool:
    """Whether the tree has it as the helper of a verb that follows."""
    word = syntax.leaves[token]
    has_verb_phrase = any(sibling.label == "VP" for sibling in word.later_siblings())
    return has_verb_phrase and _is_helper(word, syntax)


def _own_earlier_siblings(phrase: Phrase) -> list[Phrase]:
    """The earlier siblings that follow the previous conjunct, which has its own adverbs."""
    siblings = phrase.earlier_siblings()
    conjuncts = [place for place, sibling in enumerate(siblings) if sibling.label == phrase.label]
    return siblings[conjuncts[-1] + 1 :] if conjuncts else siblings


def _is_verb_phrase_of_another(phrase: Phrase, syntax: Syntax) -> bool:
    """Whether it is the complement of a full verb, as "fix it" may be in "helped fix it"."""
    return not phrase.is_verb and any(
        sibling.is_verb and not _is_helper(sibling, syntax) for sibling in phrase.earlier_siblings()
    )


# Several rules ask about each verb of a sentence.
@lru_cache(maxsize=32)
def clause_of(verb: Phrase, syntax: Syntax) -> Clause:
    helpers: list[Phrase] = []
    adverbs: list[Phrase] = []
    phrase = verb
    while phrase.parent and phrase.label not in CLAUSE_LABELS:
        if not phrase.is_under("VP", "UCP", *CLAUSE_LABELS):
            break
        if _is_verb_phrase_of_another(phrase, syntax):
            break
        before = _own_earlier_siblings(phrase)[::-1]
        if phrase is not verb:
            helpers += [sibling for sibling in before if _is_helper(sibling, syntax)]
        adverbs += [sibling for sibling in before if sibling.label in _ADVERB_LABELS]
        phrase = phrase.parent
    if not helpers and verb.label not in ("VBP", "VBZ"):
        inverted = _inverted_opening(phrase, syntax)
        helpers, adverbs = inverted[:1], adverbs + inverted[1:]
    return Clause(verb, helpers, adverbs, _subject(phrase, verb, syntax), phrase)


def _inverted_opening(clause: Phrase, syntax: Syntax) -> list[Phrase]:
    """The "Never has" that a parser left outside "the company sold it", nearest first."""
    before = clause.earlier_siblings()[::-1]
    if clause.label != "S" or not clause.is_under(*CLAUSE_LABELS) or len(before) < 2:
        return []
    is_inverted = _is_helper(before[0], syntax) and before[1].label in _ADVERB_LABELS
    return before[:2] if is_inverted else []


def _is_in_brackets(phrase: Phrase, syntax: Syntax) -> bool:
    return any(map(syntax.opens_bracket, range(max(phrase.start - 1, 0), phrase.start + 1)))


def _subject(clause: Phrase, verb: Phrase, syntax: Syntax) -> Phrase | None:
    """The last noun phrase before the verb, or else in an inverted clause the first after it."""
    if clause.label not in CLAUSE_LABELS:
        return None
    before = [child for child in clause.children if child.end <= verb.start]
    after = [child for child in clause.children if child.start >= verb.end]
    candidates = [*before[::-1], *(after if clause.label != "S" else [])]
    if noun_phrases := [child for child in candidates if child.label == "NP"]:
        # One in brackets, such as a ticker symbol, is an aside to the subject before it.
        return min(noun_phrases, key=lambda phrase: _is_in_brackets(phrase, syntax))
    is_next_to_verb = bool(before) and before[-1].label in _SUBJECT_LABELS
    return before[-1] if is_next_to_verb else None


def main_word(phrase: Phrase, syntax: Syntax) -> Phrase:
    """The head word. For a clause or a verb phrase, it is the main verb and not a helper."""
    while phrase.children:
        inner = [child for child in phrase.children if child.label in ("VP", *CLAUSE_LABELS)]
        head = next(child for child in phrase.children if phrase.head in child.tokens)
        verb_phrases = [child for child in inner if child.label == "VP"]
        if phrase.label == "SBAR" and inner:
            phrase = inner[0]
        elif verb_phrases and (head.children or _is_helper(head, syntax)):
            phrase = verb_phrases[0]
        else:
            phrase = head
    return phrase


def _is_conjunct(phrase: Phrase) -> bool:
    """Whether its parent only coordinates it with other phrases, or wraps it in punctuation."""
    if not phrase.parent or phrase.parent.label not in (phrase.label, "UCP", *CLAUSE_LABELS):
        return False
    labels = {sibling.label for sibling in phrase.parent.children}
    if phrase.label in CLAUSE_LABELS or phrase.parent.label in CLAUSE_LABELS:
        return phrase.label in CLAUSE_LABELS and "VP" not in labels
    return "CC" in labels


def embedding_of(phrase: Phrase, syntax: Syntax) -> Embedding:
    markers: list[Phrase] = []
    while phrase.parent and (_is_conjunct(phrase) or phrase.is_under("SBAR", "SBARQ", "PP")):
        if not _is_conjunct(phrase):
            before = _own_earlier_siblings(phrase)
            markers = [sibling for sibling in before if not sibling.is_punctuation] + markers
        phrase = phrase.parent
    parent = phrase.parent
    if parent is None or parent.parent is None:
        return Embedding(None, markers, phrase)
    governor = main_word(parent, syntax)
    if governor.head in phrase.tokens:
        verbs = [sibling for sibling in phrase.earlier_siblings() if sibling.is_verb]
        return Embedding(verbs[-1] if verbs else None, markers, phrase)
    return Embedding(governor, markers, phrase)


def voice_of(token: int, syntax: Syntax) -> str | None:
    """`active` or `passive`, or `None` for a word that is no verb."""
    verb = syntax.leaves[token]
    if not verb.is_verb:
        return None
    clause = clause_of(verb, syntax)
    if clause.helpers and verb.label in ("VBN", "VBD"):
        is_passive = syntax.lemma(clause.helpers[0].head) in ("be", "get")
    else:
        # A participle alone is passive, as in "shares sold today". One with a subject is a past
        # tense that was tagged wrongly.
        is_passive = verb.label == "VBN" and clause.subject is None
    return "passive" if is_passive else "active"


def active_subject(token: int, syntax: Syntax) -> Phrase | None:
    """The subject of an active verb, whether it is stated or, as for some gerunds, understood.

    In "They left without paying", "They" is the subject of both verbs.
    """
    if voice_of(token, syntax) != "active":
        return None
    clause = clause_of(syntax.leaves[token], syntax)
    if clause.is_finite:
        return clause.subject
    if clause.subject or clause.first_verb.label != "VBG":
        return None
    governor, markers, _ = embedding_of(clause.phrase, syntax)
    # The subject of "be" seldom acts, as in "It is hard without knowing the town".
    if governor is None or syntax.lemma(governor.head) == "be":
        return None
    shares_subject = bool(markers) and syntax.lemma(markers[-1].head) in _SAME_SUBJECT_MARKERS
    return active_subject(governor.head, syntax) if shares_subject else None
