"""The words of an event's own clause that negate it, or leave it open."""

from collections.abc import Iterable
from typing import NamedTuple

from semparse_models.events import cue_words
from semparse_models.events.clauses import Clause, embedding_of
from semparse_models.events.syntax import Phrase, Syntax
from semparse_models.structures.statuses import ASSERTED, NEGATED, UNCERTAIN


class Verdict(NamedTuple):
    status: str
    #: The tokens that make the event other than asserted.
    cue: tuple[int, ...] = ()


def verdict(status: str, *cues: Iterable[int]) -> Verdict:
    return Verdict(status, tuple(sorted({token for cue in cues for token in cue})))


def _arguments(token: int, role: str, syntax: Syntax) -> list[range]:
    proposition = syntax.proposition(token)
    arguments = proposition.arguments if proposition else ()
    return [range(start, end) for name, start, end in arguments if name == role]


def _denies(token: int, syntax: Syntax) -> bool:
    following = syntax.words[token + 1 : token + 2]
    return not (syntax.words[token] in ("not", "n't") and set(following) & cue_words.EXCLUSIVES)


def _negative_adverb(adverb: Phrase, syntax: Syntax) -> range:
    """Its tokens that negate, as "no longer" or the "not" of "not yet"."""
    for width in (2, 1):
        for start in adverb.tokens:
            words = " ".join(syntax.words[start : start + width])
            if words in cue_words.NEGATIVE_ADVERBS and _denies(start, syntax):
                # "Not long ago" and "not surprisingly" deny nothing of the verb.
                is_of_phrase = words == "not" and start + 1 < adverb.end
                if not is_of_phrase or syntax.words[start + 1] in ("yet", "even", "once", "really"):
                    return range(start, start + width)
    return range(0)


def negative_determiner(noun_phrase: Phrase | None, syntax: Syntax) -> range:
    """The "no" of "no shares", or all of "no one". "No fewer than ten" has none."""
    if noun_phrase is None or syntax.words[noun_phrase.start] not in cue_words.NEGATIVE_DETERMINERS:
        return range(0)
    first = noun_phrase.start
    following = syntax.words[first + 1 : noun_phrase.end][:2]
    if "than" in following or following[:1] == ["but"]:
        return range(0)
    return range(first, first + (2 if following[:1] == ["one"] else 1))


def negation(clause: Clause, syntax: Syntax) -> list[int]:
    """The tokens that negate the verb, by the tree or by PropBank's `ARGM-NEG`."""
    after = clause.verb.later_siblings()
    adverbs = clause.adverbs + [phrase for phrase in after[:2] if phrase.label in ("RB", "ADVP")]
    spans = [
        *(_negative_adverb(adverb, syntax) for adverb in adverbs),
        *(negative_determiner(phrase, syntax) for phrase in [clause.subject, clause.verb.object]),
        *(helper.tokens for helper in clause.helpers if syntax.spelled(helper) == "cannot"),
        *labelled_negation(clause.verb.head, syntax),
    ]
    return [token for span in spans for token in span]


def labelled_negation(token: int, syntax: Syntax) -> list[range]:
    return [span for span in _arguments(token, "ARGM-NEG", syntax) if _denies(span.start, syntax)]


def modals(clause: Clause, syntax: Syntax) -> list[int]:
    """The modal verbs before it. PropBank's `ARGM-MOD` finds some that the tree misplaces."""
    labelled = [span.start for span in _arguments(clause.verb.head, "ARGM-MOD", syntax)]
    in_tree = [helper.head for helper in clause.helpers]
    return [token for token in {*labelled, *in_tree} if syntax.tags[token] == "MD"]


def adverbs_among(words: frozenset[str], clause: Clause, syntax: Syntax) -> list[int]:
    return [adverb.head for adverb in clause.adverbs if syntax.words[adverb.head] in words]


def _asks_yes_or_no(clause: Clause) -> bool:
    return clause.phrase.label == "SQ" and not clause.phrase.is_under("SBARQ")


def _question_mark(clause: Clause, syntax: Syntax) -> list[int]:
    """The one that ends a main clause, unless only a tag is asked: "It rose, didn't it?"."""
    is_inverted = clause.phrase.label == "SQ" or clause.phrase.is_under("SBARQ")
    marks = [token for token, word in enumerate(syntax.words) if word.startswith("?")]
    later = [token for token in marks if token > clause.verb.head][:1]
    if is_inverted:
        return later or [clause.first_verb.head]
    is_last = clause.phrase.end >= len(syntax.words) - 1
    has_tag = any(child.label == "SQ" for child in clause.phrase.children)
    is_main = embedding_of(clause.phrase, syntax).governor is None
    return later if is_main and is_last and not has_tag else []


def mood(clause: Clause, syntax: Syntax) -> Verdict | None:
    """Uncertain if the clause is a question or an order."""
    if marks := _question_mark(clause, syntax):
        return verdict(UNCERTAIN, marks)
    first = clause.first_verb
    is_bare = first.label == "VB" or (first.label == "VBP" and syntax.words[first.head] == "do")
    if not is_bare or clause.subject or clause.phrase.label != "S":
        return None
    embedding = embedding_of(clause.phrase, syntax)
    is_quoted = embedding.governor and syntax.lemma(embedding.governor.head) in cue_words.REPORTS
    if embedding.markers or (embedding.governor and not is_quoted):
        return None
    please = [adverb.head for adverb in clause.adverbs if syntax.spelled(adverb) == "please"]
    return verdict(UNCERTAIN, please or [first.head])


def own_verdict(clause: Clause, syntax: Syntax, is_rated_sure: bool = False) -> Verdict:
    """What the clause says of its verb, were it a sentence by itself.

    "Why did it rain?" takes the rain for granted, and a verb with no subject is not always an
    order. So the model's rating overrules any mood but a question that is answered by yes or no.
    """
    negative, modal = negation(clause, syntax), modals(clause, syntax)
    asked_or_ordered = mood(clause, syntax)
    if asked_or_ordered and (_asks_yes_or_no(clause) or not is_rated_sure):
        return verdict(UNCERTAIN, asked_or_ordered.cue, negative)
    if hedges := adverbs_among(cue_words.HEDGES, clause, syntax):
        return verdict(UNCERTAIN, hedges, modal, negative)
    if negative and all(syntax.words[token] in cue_words.FIRM_MODALS for token in modal):
        return verdict(NEGATED, modal, negative)
    if modal:
        return verdict(UNCERTAIN, modal, negative)
    near_misses = adverbs_among(cue_words.NEAR_MISSES, clause, syntax)
    if near_misses and clause.verb.head - 1 in near_misses:
        return verdict(NEGATED, near_misses)
    return Verdict(ASSERTED)
