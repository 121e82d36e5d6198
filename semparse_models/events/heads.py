"""The head of an argument: the one word, or the whole name, by which to count it."""

from itertools import takewhile

from semparse_models.events.clauses import main_word
from semparse_models.events.syntax import CLAUSE_LABELS, Phrase, Syntax

_INTRODUCING_TAGS = {"IN", "TO"}
#: What may stand between two parts of one name.
_JOINERS = {"&", "-", "/"}
#: The legal forms that end a company's name, without their full stops.
COMPANY_SUFFIXES = {"inc", "corp", "co", "ltd", "llc", "llp", "lp", "plc", "ag", "sa", "nv", "gmbh"}
#: Nouns of institutions, whose names go on after "of", as in "Bank of England".
INSTITUTIONS = {
    *("academy", "agency", "association", "bank", "board", "bureau", "chamber", "church", "city"),
    *("college", "commission", "committee", "company", "corporation", "council", "court"),
    *("department", "house", "institute", "league", "ministry", "museum", "office", "republic"),
    *("school", "society", "state", "states", "union", "university"),
}


def _has_letter(token: int, syntax: Syntax) -> bool:
    return any(map(str.isalpha, syntax.words[token]))


def _without_asides(span: range, syntax: Syntax) -> range:
    """Without its first prepositions, a last possessive mark, and anything from a bracket on."""
    start, end = span.start, span.stop
    while start + 1 < end and (
        syntax.tags[start] in _INTRODUCING_TAGS
        or syntax.opens_bracket(start)
        or syntax.leaves[start].is_punctuation
    ):
        start += 1
    brackets = (token for token in range(start + 1, end) if syntax.opens_bracket(token))
    end = next(brackets, end)
    while start + 1 < end and (
        syntax.tags[end - 1] == "POS" or syntax.leaves[end - 1].is_punctuation
    ):
        end -= 1
    return range(start, end)


def _largest_phrases_inside(span: range, syntax: Syntax) -> list[Phrase]:
    """They tile the span. There is one if the tree has the span as a phrase."""
    phrases, token = [], span.start
    while token < span.stop:
        phrase = syntax.leaves[token]
        while phrase.parent and phrase.parent.start == token and phrase.parent.end <= span.stop:
            phrase = phrase.parent
        phrases.append(phrase)
        token = phrase.end
    return phrases


def _is_nominal(phrase: Phrase) -> bool:
    return phrase.label.startswith(("NN", "NP", "NML", "PRP"))


def head_token(span: range, syntax: Syntax) -> int:
    """For a span that is no phrase, that of its first run of nouns, which ends in its head."""
    phrases = _largest_phrases_inside(_without_asides(span, syntax), syntax)
    if [phrase.label for phrase in phrases[:2]] == ["NP", "VP"]:
        verb = main_word(phrases[1], syntax)
        if verb.label not in ("VBN", "VBG") or verb.head != phrases[1].start:
            return verb.head  # The span is a clause, and no noun with a participle.
    place = next((place for place, phrase in enumerate(phrases) if _is_nominal(phrase)), 0)
    while phrases[place].label != "NP" and phrases[place + 1 :]:
        if not _is_nominal(phrases[place + 1]) and phrases[place + 1].label != "HYPH":
            break
        place += 1
    phrase = phrases[place]
    if phrase.label in ("VP", "SBAR", "", *CLAUSE_LABELS):
        return main_word(phrase, syntax).head
    is_possessor = syntax.tags[phrase.head] == "POS" and phrase.head > span.start
    return phrase.head - 1 if is_possessor else phrase.head


def _is_name(token: int, span: range, syntax: Syntax) -> bool:
    """A sentence in capitals does not show its names, so there any noun or adjective may be one."""
    if token not in span or not _has_letter(token, syntax):
        return False
    return syntax.tags[token].startswith(("NN", "JJ") if syntax.is_in_capitals else "NNP")


def is_company_suffix(word: str) -> bool:
    return word.replace(".", "") in COMPANY_SUFFIXES


def _joins_name(token: int, span: range, syntax: Syntax) -> bool:
    """Whether the token, which is no name, stands between two parts of one."""
    if not (_is_name(token - 1, span, syntax) and _is_name(token + 1, span, syntax)):
        return False
    before, word, after = syntax.words[token - 1 : token + 2]
    return (
        word in _JOINERS
        or (word == "of" and before in INSTITUTIONS)
        or (word == "," and is_company_suffix(after))
        or (word == "and" and _is_inside_company_name(token, span, syntax))
    )


def _is_inside_company_name(conjunction: int, span: range, syntax: Syntax) -> bool:
    """In "Marks and Spencer Plc" one legal form ends a flat phrase, and so serves all its words."""
    word = syntax.leaves[conjunction]
    later = [sibling for sibling in word.later_siblings() if sibling.start in span]
    name = list(takewhile(lambda sibling: sibling.label.startswith("NNP"), later))
    ends_in_suffix = bool(name) and is_company_suffix(syntax.words[name[-1].head])
    return ends_in_suffix and not is_company_suffix(syntax.words[conjunction - 1])


def _is_capitalised_modifier(token: int, span: range, syntax: Syntax) -> bool:
    """A company's name may start with an ordinary word, as in "Northern Paper Ltd"."""
    is_modifier = token in span and syntax.tags[token].startswith(("JJ", "NN"))
    return is_modifier and syntax.sentence.words[token].istitle()


def whole_head(token: int, span: range, syntax: Syntax) -> range:
    """The token, with the rest of any name or sum of money that it is part of within the span."""
    start, end = token, token + 1
    if syntax.tags[token] == "$":
        while end in span and syntax.tags[end] == "CD":
            end += 1
    elif _is_name(token, span, syntax):
        while _is_name(start - 1, span, syntax) or _joins_name(start - 1, span, syntax):
            start -= 1
        while _is_name(end, span, syntax) or _joins_name(end, span, syntax):
            end += 1
        if is_company_suffix(syntax.words[end - 1]):
            while _is_capitalised_modifier(start - 1, span, syntax):
                start -= 1
    return range(start, end)


def _name_in_apposition(token: int, span: range, syntax: Syntax) -> int | None:
    """The head of "Acme Ltd" in "its parent, Acme Ltd" or "its parent Acme Ltd", for "parent"."""
    noun = syntax.leaves[token]
    if noun.label not in ("NN", "NNS") or noun.parent is None or not noun.parent.is_under("NP"):
        return None
    following = [phrase for phrase in noun.parent.later_siblings() if not phrase.is_punctuation]
    labels = [phrase.label for phrase in following]
    if labels[:1] != ["NP"] or "CC" in labels or syntax.opens_bracket(noun.parent.end):
        return None
    return following[0].head if _is_name(following[0].head, span, syntax) else None


def head_of(span: range, syntax: Syntax) -> range:
    token = head_token(span, syntax)
    return whole_head(_name_in_apposition(token, span, syntax) or token, span, syntax)
