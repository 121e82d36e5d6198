import pytest

from semparse_models.events.pronouns import resolved_head
from tests.events.trees import analysed, span_of, syntax_of, words_at


def head(words, sentence):
    return words_at(resolved_head(span_of(words, sentence), syntax_of(sentence)), sentence)


@pytest.mark.parametrize(
    ("brackets", "expected"),
    [
        ("(NP (NP the/DT old/JJ boat/NN) (PP in/IN (NP Kiel/NNP)))", "boat"),
        ("(PP by/IN (NP Acme/NNP Holdings/NNP Ltd./NNP))", "Acme Holdings Ltd."),
        ("(NP (NP the/DT Bank/NNP) (PP of/IN (NP England/NNP)))", "Bank of England"),
        ("(NP the/DT Northern/JJ Paper/NNP Ltd/NNP)", "Northern Paper Ltd"),
        ("(NP Smith/NNP &/CC Sons/NNP)", "Smith & Sons"),
        ("(NP Smith/NNP and/CC Sons/NNP Plc/NNP)", "Smith and Sons Plc"),
        ("(NP (NP Acme/NNP Inc/NNP) and/CC (NP Zenith/NNP Corp/NNP))", "Acme Inc"),
        ("(NP (NP its/PRP$ parent/NN) ,/, (NP Acme/NNP Ltd/NNP) ,/,)", "Acme Ltd"),
        ("(NP (NP a/DT bank/NN) ,/, (NP Acme/NNP) and/CC (NP Kim/NNP))", "bank"),
        ("(NP THE/DT NORTHERN/JJ PAPER/NN)", "NORTHERN PAPER"),
        ("(NP (NP Acme/NNP 's/POS) shares/NNS)", "shares"),
        ("(NP Acme/NNP 's/POS)", "Acme"),
        ("(PP for/IN (NP (QP $/$ 5/CD million/CD)))", "$ 5 million"),
        ("(SBAR that/IN (S (NP Kim/NNP) (VP has/VBZ (VP left/VBN))))", "left"),
    ],
)
def test_a_head_is_one_word_or_a_whole_name(brackets, expected):
    sentence = analysed(brackets)
    assert head(sentence.text, sentence) == expected


def said(subject, pronoun, verb="bought", role="ARG0"):
    clause = f"(SBAR (S (NP {pronoun}/PRP) (VP {verb}/VBD)))"
    brackets = f"(S (NP {subject}) (VP said/VBD {clause}))"
    return analysed(brackets, ("say.01", "said", {}), ("x.01", verb, {role: pronoun}))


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
