"""What a pronoun stands for, where the grammar of its own sentence settles it.

A wrong name in a count is worse than a pronoun, so every doubt leaves the pronoun as it is. After a
change, check with benchmarks/documents.py that no more answers are wrong.
"""

from enum import Enum, auto

from semparse_models.events import cue_words
from semparse_models.events.clauses import Clause, clause_of, main_word
from semparse_models.events.heads import INSTITUTIONS, head_of, head_token, heads_of, is_agent
from semparse_models.events.syntax import CLAUSE_LABELS, Phrase, Syntax
from semparse_models.structures.rolesets import numbered_role
from semparse_models.text.words import is_company_suffix


class _Kind(Enum):
    THING = auto()
    PERSON = auto()
    SEVERAL = auto()


_KINDS = {
    **dict.fromkeys(["it", "its", "itself"], _Kind.THING),
    **dict.fromkeys(["he", "him", "his", "himself", "she", "her", "herself"], _Kind.PERSON),
    **dict.fromkeys(["they", "them", "their", "themselves"], _Kind.SEVERAL),
}
_RELATIVE_PRONOUNS = {"which", "who", "whom", "that"}
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "prof", "sir", "president", "chairman", "senator"}
_ORGANISATIONS = INSTITUTIONS | {
    *("administration", "airline", "army", "business", "club", "firm", "fund", "government"),
    *("group", "holdings", "industries", "party", "subsidiary", "team", "unit"),
}
_INDEFINITES = {
    quantifier + noun
    for quantifier in ("", "any", "every", "no", "some")
    for noun in ("body", "one", "thing")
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
    if tag not in ("NN", "NNP") or word in _INDEFINITES:
        return set()
    has_title = syntax.words[head_of(span, syntax).start].rstrip(".") in _TITLES
    if has_title or (tag == "NN" and word.endswith(_PERSON_ENDINGS)):
        return {_Kind.PERSON}
    return {_Kind.THING, _Kind.PERSON}


def _is_organisation(span: range, syntax: Syntax) -> bool:
    name = [syntax.words[token] for token in head_of(span, syntax)]
    return is_company_suffix(name[-1]) or not _ORGANISATIONS.isdisjoint(name)


def _is_object(word: Phrase, syntax: Syntax) -> bool:
    """Such a pronoun never stands for its clause's subject. A possessive "her" precedes a noun."""
    spelled, is_alone = syntax.words[word.head], not word.later_siblings()
    return spelled in ("him", "them") or (spelled == "her" and (word.label == "PRP" or is_alone))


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


def _conjoined_subject(pronoun: Phrase, syntax: Syntax) -> range | None:
    """For a clause's subject: the previous clause's subject, if both have the same verb.

    With another verb, only "it" repeats a subject, which must be a company with no rival.
    """
    clause = _clause_of_subject(pronoun)
    earlier = [each for each in clause.earlier_siblings() if each.label == "S"] if clause else []
    if clause is None or not earlier:
        return None
    other = clause_of(main_word(earlier[-1], syntax), syntax)
    if other.subject is None:
        return None
    lemmas = {syntax.lemma(verb.head) for verb in (other.verb, main_word(clause, syntax))}
    is_parallel = len(lemmas) == 1 and lemmas != {"be"}
    is_same_company = (
        syntax.words[pronoun.head] == "it"
        and _is_likely_antecedent(other.subject, pronoun, syntax)
        and not _has_rival(other, pronoun, syntax)
    )
    return other.subject.tokens if is_parallel or is_same_company else None


def _clause_of_subject(pronoun: Phrase) -> Phrase | None:
    noun_phrase = pronoun.parent if pronoun.label == "PRP" else None
    return noun_phrase.parent if noun_phrase and noun_phrase.is_under(*CLAUSE_LABELS) else None


def _speaker(pronoun: Phrase, syntax: Syntax) -> range | None:
    """For a pronoun just after "said" or "said that". PropBank finds it even if the tree is bad."""
    verb = pronoun.start - (2 if syntax.words[pronoun.start - 1] == "that" else 1)
    proposition = syntax.proposition(verb) if verb >= 0 else None
    if proposition is None or syntax.lemma(verb) not in cue_words.REPORTS:
        return None
    speakers = (range(*span) for role, *span in proposition.arguments if role == "ARG0")
    return next((speaker for speaker in speakers if speaker.stop <= verb), None)


def _is_only_one_of_its_kind(subject: Phrase, pronoun: Phrase, syntax: Syntax) -> bool:
    """Whether no other name, plural or pronoun before the pronoun would fit it as well."""
    kind, head = _KINDS[syntax.words[pronoun.head]], head_of(subject.tokens, syntax)
    rival_tags = ("NNS", "NNPS") if kind is _Kind.SEVERAL else ("NNP",)
    for token in range(pronoun.start):
        is_rival_pronoun = _KINDS.get(syntax.words[token]) is kind and (
            token < head.start or _is_object(syntax.leaves[token], syntax)
        )
        if token not in head and (is_rival_pronoun or syntax.tags[token] in rival_tags):
            return False
    return True


def _is_likely_antecedent(subject: Phrase, pronoun: Phrase, syntax: Syntax) -> bool:
    """It must act, and unless it is plural it must be a name or an organisation.

    A name does not show its gender, so it is never the "he" or "she" of an inner clause.
    """
    token, kind = head_token(subject.tokens, syntax), _KINDS[syntax.words[pronoun.head]]
    if syntax.words[token] in _KINDS:
        return True
    if not is_agent(token, syntax) or (kind is _Kind.PERSON and _clause_of_subject(pronoun)):
        return False
    is_name = syntax.tags[token].startswith("NNP")
    return kind is _Kind.SEVERAL or is_name or _is_organisation(subject.tokens, syntax)


def _enclosing_subject(pronoun: Phrase, syntax: Syntax) -> range | None:
    """For a possessive, a reflexive or an inner clause's subject: the subject of the clause."""
    is_reflexive = syntax.words[pronoun.head].endswith(("self", "selves"))
    if not (is_reflexive or pronoun.label == "PRP$" or _clause_of_subject(pronoun)):
        return None
    clause = _nearest_clause_with_subject(pronoun, syntax)
    subject = clause and clause.subject
    if not clause or not subject or subject.label != "NP" or subject.end > pronoun.start:
        return None
    is_settled = (
        not any(word.label in (",", ":") for word in syntax.leaves[subject.end : pronoun.start])
        and _is_likely_antecedent(subject, pronoun, syntax)
        and _is_only_one_of_its_kind(subject, pronoun, syntax)
        and not _has_rival(clause, pronoun, syntax)
    )
    return subject.tokens if is_settled else None


def _personal_antecedent(pronoun: Phrase, syntax: Syntax) -> range | None:
    word = syntax.words[pronoun.head]
    if _is_object(pronoun, syntax):
        return None
    # An "it" that does not act may be a mere thing, as in "Kim said it broke".
    if word == "it" and not is_agent(pronoun.head, syntax):
        speaker = _speaker(pronoun, syntax)
        subject = speaker if speaker and _is_organisation(speaker, syntax) else None
    else:
        subject = (
            _speaker(pronoun, syntax)
            or _conjoined_subject(pronoun, syntax)
            or _enclosing_subject(pronoun, syntax)
        )
    if subject is None or _KINDS[word] not in _possible_kinds(subject, syntax):
        return None
    return subject if len(heads_of(subject, syntax)) == 1 else None


def _antecedent(head: range, syntax: Syntax) -> range | None:
    word = syntax.leaves[head.start]
    if word.label in ("WDT", "WP") and syntax.words[word.head] in _RELATIVE_PRONOUNS:
        noun_phrase = _relative_antecedent(word, syntax)
        return noun_phrase.tokens if noun_phrase else None
    if word.label in ("PRP", "PRP$") and syntax.words[word.head] in _KINDS:
        return _personal_antecedent(word, syntax)
    return None


def resolved_heads(span: range, syntax: Syntax) -> tuple[range, ...]:
    """The heads of the span, or for a pronoun the heads of its antecedent."""
    as_written = heads = heads_of(span, syntax)
    seen = {heads}
    while len(heads) == 1 and (antecedent := _antecedent(heads[0], syntax)):
        if (heads := heads_of(antecedent, syntax)) in seen:
            break
        seen.add(heads)
    is_another_pronoun = len(heads) == 1 and syntax.words[heads[0].start] in _KINDS
    is_relative = syntax.words[as_written[0].start] in _RELATIVE_PRONOUNS
    return as_written if is_another_pronoun and not is_relative else heads
