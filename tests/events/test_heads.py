import re

import pytest

from semparse_models.events.pronouns import resolved_heads
from tests.events.trees import analysed, span_of, syntax_of, typed_with, words_at


def head(words, sentence):
    heads = resolved_heads(span_of(words, sentence), syntax_of(sentence))
    return "; ".join(words_at(tokens, sentence) for tokens in heads)


@pytest.mark.parametrize(
    ("brackets", "expected"),
    [
        ("(NP (NP the/DT old/JJ boat/NN) (PP in/IN (NP Kiel/NNP)))", "boat"),
        ("(PP by/IN (NP Acme/NNP Holdings/NNP Ltd./NNP))", "Acme Holdings Ltd."),
        ("(NP (NP the/DT Bank/NNP) (PP of/IN (NP England/NNP)))", "Bank of England"),
        ("(NP the/DT Northern/JJ Paper/NNP Ltd/NNP)", "Northern Paper Ltd"),
        ("(NP Smith/NNP &/CC Sons/NNP)", "Smith & Sons"),
        ("(NP Smith/NNP and/CC Sons/NNP Plc/NNP)", "Smith and Sons Plc"),
        ("(NP (NP Acme/NNP Inc/NNP) and/CC (NP Zenith/NNP Corp/NNP))", "Acme Inc; Zenith Corp"),
        ("(NP Peru/NNP ,/, Chile/NNP or/CC Ecuador/NNP)", "Peru; Chile; Ecuador"),
        ("(PP by/IN (NP the/DT doctors/NNS and/CC night/NN nurses/NNS))", "doctors; nurses"),
        ("(NP tea/NN and/CC coffee/NN prices/NNS)", "prices"),
        ("(NP the/DT Food/NNP and/CC Drug/NNP Agency/NNP)", "Food and Drug Agency"),
        ("(NP (NP makers/NNS) (PP of/IN (NP nuts/NNS and/CC bolts/NNS)))", "makers"),
        ("(NP (NP dozens/NNS) (PP of/IN (NP nuts/NNS and/CC bolts/NNS)))", "nuts; bolts"),
        ("(NP (NP two/CD) (PP of/IN (NP the/DT pilots/NNS)))", "pilots"),
        ("(NP (NP tens/NNS) (PP of/IN (NP (NP thousands/NNS) (PP of/IN (NP fans/NNS)))))", "fans"),
        ("(NP (NP a/DT number/NN) (PP of/IN (NP banks/NNS)))", "banks"),
        ("(NP (NP the/DT number/NN) (PP of/IN (NP banks/NNS)))", "number"),
        ("(WHNP whose/WP$ taxes/NNS)", "taxes"),
        ("(S (NP it/PRP) (VP is/VBZ (ADJP quite/RB normal/JJ)))", "normal"),
        ("(NP (NP its/PRP$ parent/NN) ,/, (NP Acme/NNP Ltd/NNP) ,/,)", "Acme Ltd"),
        ("(NP (NP a/DT bank/NN) ,/, (NP Acme/NNP) and/CC (NP Kim/NNP))", "bank; Acme; Kim"),
        ("(NP THE/DT NORTHERN/JJ PAPER/NN)", "NORTHERN PAPER"),
        ("(NP (NP Acme/NNP 's/POS) shares/NNS)", "shares"),
        ("(NP Acme/NNP 's/POS)", "Acme"),
        ("(NP (NP Acme/NNP) </-LRB- (NP ACM/NNP) >/-RRB-)", "Acme"),
        ("(NP Acme/NNP </-LRB- ACM/NNP >/-RRB- shares/NNS)", "shares"),
        ("(NP Acme/NNP [/-LRB- UK/NNP ]/-RRB- Ltd/NNP)", "Acme [ UK ] Ltd"),
        (
            "(NP (NP its/PRP$ parent/NN) ,/,"
            " (NP (NP Acme/NNP) (PRN [/-LRB- UK/NNP ]/-RRB-) (NP Ltd/NNP)))",
            "Acme [ UK ] Ltd",
        ),
        ("(NP ACME/NNP </-LRB- ACM/NNP >/-RRB- CHAIRMAN/NN)", "ACME < ACM > CHAIRMAN"),
        ("(NP its/PRP$ [/-LRB- former/JJ ]/-RRB- Acme/NNP Ltd/NNP)", "Acme Ltd"),
        ("(NP the/DT [/-LRB- new/JJ ]/-RRB- owner/NN)", "owner"),
        ("(NP its/PRP$ </-LRB- Acme/NNP Ltd/NNP >/-RRB-)", "Acme Ltd"),
        ("(NP (NP sales/NNS) (PP of/IN (NP two/CD [/-LRB- 2/CD ]/-RRB- vans/NNS)))", "sales"),
        ("(PP for/IN (NP (QP $/$ 5/CD million/CD)))", "$ 5 million"),
        ("(SBAR that/IN (S (NP Kim/NNP) (VP has/VBZ (VP left/VBN))))", "left"),
    ],
)
def test_a_head_is_one_word_or_a_whole_name(brackets, expected):
    sentence = analysed(f"(TOP {brackets})")
    assert head(sentence.text, sentence) == expected


def said(subject, pronoun, verb="bought", role="ARG0"):
    clause = f"(SBAR (S (NP {pronoun}/PRP) (VP {verb}/VBD)))"
    brackets = f"(S (NP {subject}) (VP said/VBD {clause}))"
    speaker = " ".join(re.findall(r"([^\s(]+)/", subject))
    saying = ("say.01", "said", {"ARG0": speaker})
    return analysed(brackets, saying, ("x.01", verb, {role: pronoun}))


@pytest.mark.parametrize(
    ("sentence", "pronoun", "expected"),
    [
        (said("Acme/NNP", "it"), "it", "Acme"),
        (said("The/DT farmers/NNS", "they"), "they", "farmers"),
        (said("Mr./NNP Lee/NNP", "he"), "he", "Mr. Lee"),
        (said("Mr./NNP Lee/NNP", "it"), "it", "it"),
        (said("Acme/NNP Corp./NNP", "she"), "she", "she"),
        (said("(NP farmers/NNS) and/CC (NP bakers/NNS)", "they"), "they", "they"),
        (said("Kim/NNP", "it", "broke", "ARG1"), "it", "it"),
    ],
)
def test_a_pronoun_stands_for_the_speaker_only_if_they_agree(sentence, pronoun, expected):
    assert head(pronoun, sentence) == expected


def test_the_speaker_is_found_in_a_flat_tree():
    sentence = analysed(
        "(S (NP Acme/NNP) said/VBD that/IN (NP it/PRP) bought/VBD (NP Zenith/NNP))",
        ("say.01", "said", {"ARG0": "Acme"}),
        ("buy.01", "bought", {"ARG0": "it"}),
    )
    assert head("it", sentence) == "Acme"


def test_a_relative_pronoun_stands_for_its_noun():
    clause = "(SBAR (WHNP which/WDT) (S (VP bought/VBD (NP Zenith/NNP))))"
    sentence = analysed(f"(S (NP (NP Acme/NNP) ,/, {clause} ,/,) (VP grew/VBD))")
    assert head("which", sentence) == "Acme"


def test_a_pronoun_with_two_possible_antecedents_is_kept():
    clause = "(SBAR that/IN (S (NP she/PRP) (VP won/VBD)))"
    sentence = analysed(
        f"(S (NP Ana/NNP) (VP told/VBD (NP Kim/NNP) {clause}))",
        ("tell.01", "told", {"ARG0": "Ana", "ARG2": "Kim"}),
    )
    assert head("she", sentence) == "she"


def test_a_pronoun_of_an_earlier_sentence_is_kept():
    brackets = "(S (S (NP It/PRP) (VP grew/VBD)) ,/, (NP Acme/NNP Corp./NNP) (VP said/VBD))"
    sentence = analysed(brackets, ("say.01", "said", {}), ("grow.01", "grew", {"ARG0": "It"}))
    assert head("It", sentence) == "It"


def inner(subject, pronoun, between=""):
    """A sentence such as "Ana left because she won"."""
    clause = f"(SBAR because/IN (S (NP {pronoun}/PRP) (VP won/VBD)))"
    first = subject.split()[-1].partition("/")[0]
    return analysed(
        f"(S (NP {subject}) (VP left/VBD {between} {clause}))",
        ("leave.01", "left", {"ARG0": first}),
        ("win.01", "won", {"ARG0": pronoun}),
    )


@pytest.mark.parametrize(
    ("sentence", "pronoun", "expected"),
    [
        (inner("Acme/NNP", "it"), "it", "Acme"),
        (inner("rebels/NNS", "they"), "they", "rebels"),
        (inner("rebels/NNS", "they", "(PP with/IN (NP guns/NNS))"), "they", "they"),
        (inner("Acme/NNP", "it", "(PP for/IN (NP Zenith/NNP))"), "it", "it"),
        (inner("The/DT train/NN", "she"), "she", "she"),
        (inner("The/DT train/NN", "it"), "it", "it"),
        (inner("Philippa/NNP", "he"), "he", "he"),
    ],
    ids=["company", "plural", "other plural", "other name", "thing", "common noun", "gender"],
)
def test_an_inner_subject_is_the_outer_one_only_if_nothing_else_fits(sentence, pronoun, expected):
    assert head(pronoun, sentence) == expected


@pytest.mark.parametrize(
    ("brackets", "pronoun", "expected"),
    [
        ("(S (NP Ana/NNP) (VP hurt/VBD (NP her/PRP$ knee/NN)))", "her", "Ana"),
        ("(S (NP Ana/NNP) (VP hurt/VBD (NP herself/PRP)))", "herself", "Ana"),
        ("(S (NP Ana/NNP) (VP hurt/VBD (NP her/PRP)))", "her", "her"),
        ("(S (PP To/IN (NP her/PRP$ joy/NN)) (NP Ana/NNP) (VP hurt/VBD))", "her", "her"),
    ],
    ids=["possessive", "reflexive", "object", "before the name"],
)
def test_only_a_later_possessive_or_reflexive_is_its_own_subject(brackets, pronoun, expected):
    assert head(pronoun, analysed(brackets, ("hurt.01", "hurt", {"ARG0": "Ana"}))) == expected


@pytest.mark.parametrize(
    ("brackets", "expected"),
    [
        ("(NP the/DT sell/NN -/HYPH off/NN)", "sell - off"),
        ("(NP my/PRP$ mother/NN -/HYPH in/IN -/HYPH law/NN)", "mother - in - law"),
        ("(NP the/DT plug/NN -/NN in/IN)", "plug - in"),
        ("(NP a/DT (ADJP well/RB -/HYPH known/VBN) firm/NN)", "firm"),
        ("(NP (NP the/DT fan/NN) -/: (NP junk/NN))", "fan"),
    ],
)
def test_a_compound_is_one_head(brackets, expected):
    sentence = typed_with("-", analysed(brackets))
    assert head(" ".join(sentence.words), sentence) == expected


def test_a_part_of_a_compound_that_is_an_argument_is_its_own_head():
    sentence = typed_with("-", analysed("(ADJP state/NN -/HYPH owned/VBN)"))
    assert head("state -", sentence) == "state"


def test_a_quantity_with_a_preposition_in_it_gives_way_to_what_it_counts():
    subject = "(NP (NP (QP less/JJR than/IN a/DT third/NN)) (PP of/IN (NP voters/NNS)))"
    sentence = analysed(f"(S {subject} (VP came/VBD))")
    assert head("less than a third of voters", sentence) == "voters"
