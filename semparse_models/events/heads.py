"""The heads of an argument: for each conjunct, the one word or the whole name to count it by."""

from itertools import takewhile

from more_itertools import split_at

from semparse_models.events.clauses import main_word
from semparse_models.events.support_verbs import complement_of_copula, predicative_adjectives
from semparse_models.events.syntax import CLAUSE_LABELS, Phrase, Syntax
from semparse_models.text.words import is_company_suffix, normalize

_INTRODUCING_TAGS = {"IN", "TO"}
#: Prefixes of the tags that may come before a noun in its own phrase.
_NOUN_PHRASE_TAGS = "CD", "DT", "HYPH", "JJ", "NN", "POS", "PRP$", "RB", "VBN"
_ARTICLES = {"a", "an", "the"}
#: What may stand between two parts of one name.
_JOINERS = {"&", "-", "/"}
#: Nouns of institutions, whose names go on after "of", as in "Bank of England".
INSTITUTIONS = {
    *("academy", "agency", "association", "bank", "board", "bureau", "chamber", "church", "city"),
    *("college", "commission", "committee", "company", "corporation", "council", "court"),
    *("department", "house", "institute", "league", "ministry", "museum", "office", "republic"),
    *("school", "society", "state", "states", "union", "university"),
}
#: Before "of", these only count or measure what follows, as any number does.
_QUANTIFIERS = {
    *("all", "any", "both", "each", "either", "few", "many", "more", "most", "much", "neither"),
    *("none", "one", "several", "some", "half", "third", "thirds", "%", "pct", "percent", "cent"),
    *("tens", "dozens", "scores", "hundreds", "thousands", "millions", "billions", "bunch"),
    *("couple", "handful", "lot", "lots", "majority", "pair", "plenty", "remainder", "rest"),
}
#: These do so only after "a": "a number of banks", but not "the number of banks".
_INDEFINITE_QUANTIFIERS = {"group", "number", "series", "total", "variety"}


def _has_letter(token: int, syntax: Syntax) -> bool:
    return any(map(str.isalpha, syntax.words[token]))


def _side_with_head(span: range, bracket: int, syntax: Syntax) -> range:
    """What comes before the span's first bracket, unless its noun phrase is unfinished there.

    So the head follows the bracket in "the (new) owner", and is inside it in "its <Acme Ltd>".
    """
    before, rest = range(span.start, bracket), range(bracket, span.stop)
    if not all(syntax.tags[token].startswith(_NOUN_PHRASE_TAGS) for token in before):
        return before
    after = next((token + 1 for token in rest if syntax.closes_bracket(token)), span.stop)
    if after in span and syntax.tags[after].startswith(("NN", "JJ")):
        return range(after, span.stop)
    needs_noun = syntax.tags[bracket - 1] == "PRP$" or syntax.words[bracket - 1] in _ARTICLES
    return rest if needs_noun else before


def _without_asides(span: range, syntax: Syntax) -> range:
    """Without its first prepositions, a last possessive mark, and any aside in brackets."""
    start, end = span.start, span.stop
    while start + 1 < end and (
        syntax.tags[start] in _INTRODUCING_TAGS
        or syntax.opens_bracket(start)
        or syntax.leaves[start].is_punctuation
    ):
        start += 1
    brackets = (token for token in range(start + 1, end) if syntax.opens_bracket(token))
    if bracket := next(brackets, None):
        return _without_asides(_side_with_head(range(start, end), bracket, syntax), syntax)
    while start + 1 < end and (
        syntax.tags[end - 1] == "POS" or syntax.leaves[end - 1].is_punctuation
    ):
        end -= 1
    return range(start, end)


def _largest_phrases_inside(span: range, syntax: Syntax) -> list[Phrase]:
    """The phrases cover the span without overlap. If the span is a phrase, there is only one."""
    phrases, token = [], span.start
    while token < span.stop:
        phrase = syntax.leaves[token]
        while phrase.parent and phrase.parent.start == token and phrase.parent.end <= span.stop:
            phrase = phrase.parent
        phrases.append(phrase)
        token = phrase.end
    return phrases


def is_clause(span: range, syntax: Syntax) -> bool:
    """Whether it is a clause or holds a clause's verb phrase, other than inside a noun phrase."""
    labels = {phrase.label for phrase in _largest_phrases_inside(span, syntax)}
    return not labels.isdisjoint(["SBAR", "SBARQ", "VP", *CLAUSE_LABELS])


def _is_nominal(phrase: Phrase) -> bool:
    return phrase.label.startswith(("NN", "NP", "NML", "PRP"))


def _head_of_clause(clause: Phrase, syntax: Syntax) -> int:
    """Its main verb, or what follows a copula: "old" for "that it is old"."""
    if clause.label == "SBAR" and syntax.words[clause.start] in ("whoever", "whatever"):
        return clause.start
    verb = main_word(clause, syntax)
    if adjectives := predicative_adjectives(verb, syntax):
        return adjectives[0]
    return (complement_of_copula(verb, syntax) or verb).head


def head_token(span: range, syntax: Syntax) -> int:
    """The span's head word. If the span is not a phrase, that ends its first run of nouns."""
    phrases = _largest_phrases_inside(_without_asides(span, syntax), syntax)
    if [phrase.label for phrase in phrases[:2]] == ["NP", "VP"]:
        verb = main_word(phrases[1], syntax)
        if verb.label not in ("VBN", "VBG") or verb.head != phrases[1].start:
            return _head_of_clause(phrases[1], syntax)  # It is no noun with a participle.
    if [phrase.label for phrase in phrases[:2]] == ["NP", "MD"]:  # A clause that is cut short.
        verbs = (
            token for token in range(phrases[1].end, span.stop) if syntax.leaves[token].is_verb
        )
        return next(verbs, phrases[1].head)
    place = next((place for place, phrase in enumerate(phrases) if _is_nominal(phrase)), 0)
    while phrases[place].label != "NP" and phrases[place + 1 :]:
        if not _is_nominal(phrases[place + 1]) and phrases[place + 1].label != "HYPH":
            break
        place += 1
    phrase = phrases[place]
    if syntax.tags[phrase.head] == "WP$" and syntax.tags[phrase.end - 1].startswith("NN"):
        return phrase.end - 1  # As in "whose taxes".
    if phrase.label in ("VP", "SBAR", "", *CLAUSE_LABELS):
        return _head_of_clause(phrase, syntax)
    if (word := syntax.leaves[phrase.head]).label == "IN" and word.parent and word.is_under("QP"):
        return min(word.parent.end, phrase.end) - 1  # As in "less than a third".
    is_possessor = syntax.tags[phrase.head] == "POS" and phrase.head > span.start
    return phrase.head - 1 if is_possessor else phrase.head


def is_agent(token: int, syntax: Syntax) -> bool:
    """Whether it heads the `ARG0` of any predicate, which is PropBank's number for an agent."""
    return any(
        role == "ARG0" and start <= token < end and head_token(range(start, end), syntax) == token
        for proposition in syntax.sentence.propositions or ()
        for role, start, end in proposition.arguments
    )


def _is_name(token: int, span: range, syntax: Syntax) -> bool:
    """A sentence in capitals does not show its names, so there any noun or adjective may be one."""
    if token not in span or not _has_letter(token, syntax):
        return False
    return syntax.tags[token].startswith(("NN", "JJ") if syntax.is_in_capitals else "NNP")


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
    """In "Marks and Spencer Plc" one legal form ends a flat phrase, and so serves all its words.

    So does the noun of an institution, as in "Ways and Means Committee".
    """
    word = syntax.leaves[conjunction]
    later = [sibling for sibling in word.later_siblings() if sibling.start in span]
    name = list(takewhile(lambda sibling: sibling.label.startswith("NNP"), later))
    ends_name = bool(name) and _ends_name(syntax.words[name[-1].head])
    return ends_name and not _ends_name(syntax.words[conjunction - 1])


def _ends_name(word: str) -> bool:
    return is_company_suffix(word) or word in INSTITUTIONS - {"state", "states", "republic"}


def _is_capitalised_modifier(token: int, span: range, syntax: Syntax) -> bool:
    """A company's name may start with an ordinary word, as in "Northern Paper Ltd"."""
    is_modifier = token in span and syntax.tags[token].startswith(("JJ", "NN"))
    return is_modifier and normalize(syntax.sentence.words[token]).istitle()


def _start_of_name(token: int, span: range, syntax: Syntax) -> int:
    while _is_name(token - 1, span, syntax) or _joins_name(token - 1, span, syntax):
        token -= 1
    if token - 1 in span and syntax.closes_bracket(token - 1):
        bracket = next(filter(syntax.opens_bracket, reversed(range(span.start, token))), None)
        if bracket and _is_name(bracket - 1, span, syntax):
            return _start_of_name(bracket - 1, span, syntax)
    return token


def _end_of_name(token: int, span: range, syntax: Syntax) -> int:
    end = token + 1
    while _is_name(end, span, syntax) or _joins_name(end, span, syntax):
        end += 1
    if end in span and syntax.opens_bracket(end):
        bracket = next(filter(syntax.closes_bracket, range(end, span.stop)), None)
        if bracket and _is_name(bracket + 1, span, syntax):
            return _end_of_name(bracket + 1, span, syntax)
    return end


def with_whole_compounds(head: range, span: range, syntax: Syntax) -> range:
    """The head of "the sell-off" is not "off", but "state" may be an argument of "state-owned"."""
    start, end = syntax.compound_around(head[0]).start, syntax.compound_around(head[-1]).stop
    return range(start, end) if start in span and end - 1 in span else head


def whole_head(token: int, span: range, syntax: Syntax) -> range:
    """The token, with the rest of any name, compound or sum of money that the span has.

    A name goes on past an aside in brackets, as "Acme (UK) Ltd" does.
    """
    start, end = token, token + 1
    if syntax.tags[token] == "$":
        while end in span and syntax.tags[end] == "CD":
            end += 1
    elif _is_name(token, span, syntax):
        start, end = _start_of_name(token, span, syntax), _end_of_name(token, span, syntax)
        if is_company_suffix(syntax.words[end - 1]):
            while _is_capitalised_modifier(start - 1, span, syntax):
                start -= 1
    return with_whole_compounds(range(start, end), span, syntax)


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


def is_quantity(token: int, span: range, syntax: Syntax) -> bool:
    """Whether it only counts or measures what follows its "of" in the span."""
    if token + 2 not in span or syntax.words[token + 1] != "of":
        return False
    word, is_indefinite = syntax.words[token], "a" in syntax.words[span.start : token]
    is_quantifier = word in _QUANTIFIERS or (is_indefinite and word in _INDEFINITE_QUANTIFIERS)
    return is_quantifier or syntax.tags[token] == "CD"


def _what_is_counted(span: range, syntax: Syntax) -> range:
    """The "farmers" of "hundreds of farmers". A span that is no such phrase is returned whole."""
    while is_quantity(token := head_token(span, syntax), span, syntax):
        span = range(token + 2, span.stop)
    return span


def _shares_last_noun(conjuncts: list[list[Phrase]]) -> bool:
    """As in "oil and gas prices", where only modifiers are joined."""
    first, last = (
        [word for word in conjunct if word.label.startswith("NN")]
        for conjunct in (conjuncts[0], conjuncts[-1])
    )
    if len(last) < 2 or len(first) >= len(last) or (first[-1:] and first[-1].label == "NNS"):
        return False
    return not last[-1].label.startswith("NNP")


def _conjuncts(span: range, syntax: Syntax) -> list[range]:
    """The conjuncts of the noun phrase that has the span's head, or else the span alone."""
    head = head_token(span, syntax)
    phrases = _largest_phrases_inside(_without_asides(span, syntax), syntax)
    while not any(phrase.label in ("CC", "CONJP") for phrase in phrases):
        inner = next((phrase for phrase in phrases if head in phrase.tokens), None)
        if inner is None or inner.label not in ("NP", "NML", ""):
            return [span]
        phrases = inner.children
    parts = split_at(phrases, lambda phrase: phrase.label in ("CC", "CONJP", ","))
    conjuncts = [part for part in parts if part]
    nominal = [part for part in conjuncts if any(map(_is_nominal, part))]
    if len(nominal) < 2 or _shares_last_noun(nominal):
        return [span]
    return [range(part[0].start, part[-1].end) for part in nominal]


def heads_of(span: range, syntax: Syntax) -> tuple[range, ...]:
    """A name that has a conjunction in it, as "Smith & Sons" does, is one head."""
    if len(span) == 1:
        return (span,)
    counted = _what_is_counted(span, syntax)
    whole, conjuncts = head_of(counted, syntax), _conjuncts(counted, syntax)
    heads = [
        whole if set(conjunct) & set(whole) else head_of(_what_is_counted(conjunct, syntax), syntax)
        for conjunct in conjuncts
    ]
    return tuple(dict.fromkeys(heads))
