"""What a pronoun stands for, where the grammar of its own sentence settles it.

A wrong name in a count is worse than a pronoun, so every doubt leaves the pronoun as it is.
"""

from enum import Enum, auto

from semparse_models.events import cue_words
from semparse_models.events.clauses import Clause, clause_of, embedding_of, main_word
from semparse_models.events.heads import INSTITUTIONS, head_of, head_token, is_company_suffix
from semparse_models.events.syntax import CLAUSE_LABELS, Phrase, Syntax
from semparse_models.structures.rolesets import numbered_role


class _Kind(Enum):
    THING = auto()
    PERSON = auto()
    SEVERAL = auto()


_KINDS = {
    **dict.fromkeys(["it", "its", "itself"], _Kind.THING),
    **dict.fromkeys(["he", "his", "himself", "she", "her", "herself"], _Kind.PERSON),
    **dict.fromkeys(["they", "their", "themselves"], _Kind.SEVERAL),
}
_RELATIVE_PRONOUNS = {"which", "who", "whom", "that"}
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "prof", "sir", "president", "chairman", "senator"}
_ORGANISATIONS = INSTITUTIONS | {
    *("administration", "airline", "army", "business", "club", "firm", "fund", "government"),
    *("group", "holdings", "industries", "party", "subsidiary", "team", "unit"),
}
_PERSON_ENDINGS = ("man", "person", "ist", "ian", "yst")


def _relative_antecedent(pronoun: Phrase, syntax: Syntax) -> Phrase | None:
    """The noun phrase that its relative clause follows."""
    if not pronoun.parent or not pronoun.parent.is_under("SBAR"):
        return None
    clause = pronoun.parent.parent
    if clause is None or not clause.is_under("NP"):
        return None
    return next((phrase for phrase in clause.earlier_siblings() if phrase.label == "NP"), None)


def _possible_kinds(span: range, syntax: Syntax) -> set[_Kind]:
    """Which pronouns could stand for the noun phrase."""
    token = head_token(span, syntax)
    word, tag = syntax.words[token], syntax.tags[token]
    if word in _KINDS:
        return {_KINDS[word]}
    if _is_organisation(span, syntax):
        return {_Kind.THING}
    if tag in ("NNS", "NNPS"):
        # A name such as "United Airlines" is plural only in form.
        return {_Kind.SEVERAL, _Kind.THING} if tag == "NNPS" else {_Kind.SEVERAL}
    if tag not in ("NN", "NNP"):
        return set()
    has_title = syntax.words[head_of(span, syntax).start].rstrip(".") in _TITLES
    if has_title or (tag == "NN" and word.endswith(_PERSON_ENDINGS)):
        return {_Kind.PERSON}
    return {_Kind.THING, _Kind.PERSON}


def _is_organisation(span: range, syntax: Syntax) -> bool:
    name = [syntax.words[token] for token in head_of(span, syntax)]
    return is_company_suffix(name[-1]) or not _ORGANISATIONS.isdisjoint(name)


def _acts(pronoun: Phrase, syntax: Syntax) -> bool:
    """Whether it is the `ARG0` of any predicate, which is PropBank's number for an agent."""
    return any(
        argument == ("ARG0", pronoun.start, pronoun.end)
        for proposition in syntax.sentence.propositions or ()
        for argument in proposition.arguments
    )


def _has_rival(clause: Clause, pronoun: Phrase, syntax: Syntax) -> bool:
    """Whether another of the clause's arguments, before the pronoun, would fit it too."""
    proposition, subject = syntax.proposition(clause.verb.head), clause.subject
    if proposition is None or subject is None:
        return True
    kind = _KINDS[syntax.words[pronoun.head]]
    return any(
        kind in _possible_kinds(range(start, end), syntax)
        for role, start, end in proposition.arguments
        if numbered_role(role) and subject.end <= start and end <= pronoun.start
    )


def _nearest_clause_with_subject(word: Phrase, syntax: Syntax) -> Clause | None:
    """The smallest clause around the word that has a subject of which the word is no part."""
    for phrase in word.ancestors():
        if phrase.label in CLAUSE_LABELS and (verb := main_word(phrase, syntax)).is_verb:
            clause = clause_of(verb, syntax)
            subject = clause.subject if clause.phrase is phrase else None
            if subject and word.head not in subject.tokens:
                return clause
    return None


def _subject_it_repeats(pronoun: Phrase, syntax: Syntax) -> Phrase | None:
    """For the subject of a clause: that of the clause before it, or of the one that it is in."""
    noun_phrase = pronoun.parent
    if not noun_phrase or not noun_phrase.parent or not noun_phrase.is_under(*CLAUSE_LABELS):
        return None
    verb = main_word(noun_phrase.parent, syntax)
    earlier = [phrase for phrase in noun_phrase.parent.earlier_siblings() if phrase.label == "S"]
    if earlier:
        other = clause_of(main_word(earlier[-1], syntax), syntax)
        if syntax.lemma(other.verb.head) == syntax.lemma(verb.head):
            return other.subject  # Two clauses with one verb are parallel.
    else:
        embedding = embedding_of(noun_phrase.parent, syntax)
        outer = _nearest_clause_with_subject(pronoun, syntax)
        # In "It rose, Acme said", the pronoun's antecedent is in an earlier sentence.
        if outer is None or (pronoun.start < outer.verb.start and not embedding.markers):
            return None
        other = outer
    return None if _has_rival(other, pronoun, syntax) else other.subject


def _speaker(pronoun: Phrase, syntax: Syntax) -> range | None:
    """For a pronoun just after "said" or "said that". PropBank finds it even if the tree is bad."""
    verb = pronoun.start - (2 if syntax.words[pronoun.start - 1] == "that" else 1)
    proposition = syntax.proposition(verb) if verb >= 0 else None
    if proposition is None or syntax.lemma(verb) not in cue_words.REPORTS:
        return None
    speakers = (range(*span) for role, *span in proposition.arguments if role == "ARG0")
    return next((speaker for speaker in speakers if speaker.stop <= verb), None)


def _candidate(pronoun: Phrase, syntax: Syntax) -> range | None:
    """The noun phrase that the grammar points to, whether or not it agrees with the pronoun."""
    is_reflexive = syntax.words[pronoun.head].endswith(("self", "selves"))
    if is_reflexive or pronoun.label == "PRP$":
        clause = _nearest_clause_with_subject(pronoun, syntax)
        is_settled = clause and (is_reflexive or not _has_rival(clause, pronoun, syntax))
        subject = clause.subject if clause and is_settled else None
    elif _acts(pronoun, syntax) and (speaker := _speaker(pronoun, syntax)):
        return speaker
    else:
        subject = _subject_it_repeats(pronoun, syntax)
    return subject.tokens if subject and subject.label == "NP" else None


def _is_coordinated(span: range, syntax: Syntax) -> bool:
    """Whether "and" joins its head to another, as it does not in "a maker of nuts and bolts"."""
    head = syntax.largest_phrase(head_token(span, syntax))
    conjunctions = (syntax.leaves[token] for token in span if syntax.words[token] == "and")
    return any(word.parent in (head, head.parent) for word in conjunctions)


def _personal_antecedent(pronoun: Phrase, syntax: Syntax) -> range | None:
    word, subject = syntax.words[pronoun.head], _candidate(pronoun, syntax)
    if subject is None or _KINDS[word] not in _possible_kinds(subject, syntax):
        return None
    is_organisation = _is_organisation(subject, syntax)
    if _is_coordinated(subject, syntax) and not is_organisation:
        return None
    # A bare name may be a person's, as in "Kim said it broke". An "it" that acts is no mere thing.
    is_in_doubt = word == "it" and syntax.words[head_token(subject, syntax)] not in _KINDS
    return None if is_in_doubt and not (_acts(pronoun, syntax) or is_organisation) else subject


def _antecedent(head: range, syntax: Syntax) -> range | None:
    word = syntax.leaves[head.start]
    if word.label in ("WDT", "WP") and syntax.words[word.head] in _RELATIVE_PRONOUNS:
        noun_phrase = _relative_antecedent(word, syntax)
        return noun_phrase.tokens if noun_phrase else None
    if word.label in ("PRP", "PRP$") and syntax.words[word.head] in _KINDS:
        return _personal_antecedent(word, syntax)
    return None


def resolved_head(span: range, syntax: Syntax) -> range:
    """The head of the span, or for a pronoun that of the noun phrase which it stands for."""
    as_written = head = head_of(span, syntax)
    seen = {head}
    while antecedent := _antecedent(head, syntax):
        if (head := head_of(antecedent, syntax)) in seen:
            break
        seen.add(head)
    is_another_pronoun = syntax.words[head.start] in _KINDS
    is_relative = syntax.words[as_written.start] in _RELATIVE_PRONOUNS
    return as_written if is_another_pronoun and not is_relative else head
