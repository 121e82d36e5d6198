"""Which predicates get a row, and under which lemma."""

import pytest

from semparse_models.events.lemmas import predicate_lemma
from semparse_models.events.rows import EventTable
from semparse_models.structures import Document
from semparse_models.structures.rolesets import Alias, Roleset, Rolesets
from tests.events.trees import analysed


def roleset(name, **aliases):
    pairs = ((lemma, part) for part, lemmas in aliases.items() for lemma in lemmas.split())
    return Roleset(name, aliases=tuple(Alias(*pair) for pair in pairs))


ROLESETS = Rolesets(
    [
        roleset("sell.01", v="sell", n="sale selling"),
        roleset("offer.01", v="offer", n="offer", l="make_offer"),
        roleset("way.01", n="way"),
        roleset("label.01", v="label", n="labelling"),
        roleset("install.01", v="instal install"),
        roleset("wag.01", v="wag"),
        roleset("reopen.01", v="reopen"),
        roleset("resign.01", v="resign"),
        roleset("use.01", v="use"),
        roleset("be.01", v="be", n="being"),
    ]
)


def rows(sentence, *columns, **settings):
    found = EventTable(ROLESETS, **settings).rows(Document.of(sentence))
    return [tuple(row[column] for column in columns) for row in found]


@pytest.mark.parametrize(
    ("brackets", "found", "has_row"),
    [
        ("(NP (NP the/DT sale/NN) (PP of/IN (NP mills/NNS)))", {"ARG1": "of mills"}, True),
        ("(NP (NP Acme/NNP 's/POS) sale/NN)", {"ARG0": "Acme 's"}, True),
        ("(PP after/IN (NP the/DT sale/NN))", {}, True),
        ("(NP a/DT proposed/JJ sale/NN)", {}, True),
        ("(VP completed/VBD (NP the/DT sale/NN))", {}, True),
        ("(S (NP The/DT sale/NN) (VP closed/VBD))", {}, True),
        ("(PP for/IN (NP sale/NN))", {}, False),
        ("(NP a/DT garage/NN sale/NN)", {"ARG1": "garage"}, False),
        ("(NP (NP Acme/NNP 's/POS) sale/NN price/NN)", {"ARG0": "Acme 's"}, False),
    ],
)
def test_a_noun_has_a_row_only_where_it_tells_of_an_event(brackets, found, has_row):
    sentence = analysed(brackets, ("sell.01", "sale", found))
    assert rows(sentence, "predicate") == [("sale",)] * has_row
    assert rows(sentence, "predicate", every_predicate=True) == [("sale",)]


def test_a_noun_with_no_verb_and_a_participle_before_its_noun_have_no_row():
    way = analysed("(NP my/PRP$ way/NN)", ("way.01", "way", {"ARG0": "my"}))
    used = analysed("(NP a/DT used/VBN car/NN)", ("use.01", "used", {"ARG1": "car"}))
    assert rows(way, "target") == rows(used, "target") == []


COPULA = "(S (NP Tea/NN) (VP is/VBZ not/RB (ADJP cheap/JJ or/CC rare/JJ) (NP today/NN)))"
BE = ("be.01", "is", {"ARG1": "Tea", "ARG2": "cheap or rare", "ARGM-TMP": "today"})


@pytest.mark.parametrize("adjectives", [[], [("cheap.02", "cheap", {})]])
def test_a_copula_gives_its_row_to_its_adjectives(adjectives):
    sentence = analysed(COPULA, BE, *adjectives)
    assert rows(sentence, "predicate", "patient", "status", "time") == [
        ("cheap", "Tea", "negated", "today"),
        ("rare", "Tea", "negated", "today"),
    ]
    assert ("be",) in rows(sentence, "predicate", every_predicate=True)


def test_a_copula_before_a_noun_keeps_its_row():
    brackets = "(S (NP Kim/NNP) (VP is/VBZ (NP a/DT pilot/NN)))"
    assert rows(analysed(brackets, ("be.01", "is", {"ARG1": "Kim"})), "predicate") == [("be",)]


LIGHT = "(S (NP Kim/NNP) (VP never/RB made/VBD (NP an/DT offer/NN)))"


@pytest.mark.parametrize("name", ["make.LV", "make.01"])
def test_a_light_verb_gives_its_status_and_its_subject_to_its_noun(name):
    sentence = analysed(LIGHT, (name, "made", {}), ("offer.01", "offer", {}))
    assert rows(sentence, "predicate", "agent", "status") == [("offer", "Kim", "negated")]


def test_a_light_verb_keeps_its_row_if_its_noun_has_none():
    sentence = analysed(LIGHT, ("make.LV", "made", {"ARGM-PRR": "offer"}))
    assert rows(sentence, "predicate", "agent", "patient") == [("make", "Kim", "offer")]


@pytest.mark.parametrize(
    ("word", "tag", "name", "lemma"),
    [
        ("selling", "VBG", "sell.01", "sell"),
        ("selling", "VBG", "", "sell"),
        ("selling", "NN", "sell.01", "selling"),
        ("sales", "NNS", "sell.01", "sale"),
        ("sold", "NNP", "sell.01", "sell"),
        ("labelled", "VBD", "label.01", "label"),
        ("using", "VBG", "use.01", "use"),
        ("being", "VBG", "be.01", "be"),
        ("'re", "VBP", "be.01", "be"),
        ("installed", "VBD", "install.01", "install"),
        ("waged", "VBD", "wag.01", "wage"),
        ("re-opened", "VBD", "reopen.01", "reopen"),
        ("re-signed", "VBD", "", "re-sign"),
        ("gone", "VBN", "", "go"),
        ("skiing", "VBG", "skiing.01", "ski"),
    ],
)
def test_the_predicate_is_a_lemma(word, tag, name, lemma):
    known = ROLESETS[name] if name in ROLESETS else Roleset(name)
    assert predicate_lemma(word, tag, known, ROLESETS) == lemma
