from dataclasses import replace

import pytest

from semparse_models.events.clauses import voice_of
from semparse_models.events.status import Statuses
from tests.events.trees import analysed, span_of, syntax_of, words_at

KIM, IT = "(NP Kim/NNP)", "(NP it/PRP)"
TO_SELL = f"(S (VP to/TO (VP sell/VB {IT})))"
SOLD = f"(S (NP Lee/NNP) (VP sold/VBD {IT}))"


def verdict_on(brackets, factuality=None):
    """The status and the cue of the sentence's form of "sell"."""
    words = analysed(brackets).words
    word = next(word for word in words if word.lower().startswith(("sel", "sol", "sal")))
    sentence = analysed(brackets, ("sell.01", word, {}))
    rated = replace(sentence.propositions[0], factuality=factuality)
    sentence = sentence.with_annotation("propbank", (rated,))
    status, cue = Statuses(syntax_of(sentence)).of(rated.target[0])
    return status, words_at(cue, sentence)


@pytest.mark.parametrize(
    "brackets",
    [
        SOLD,
        f"(S {KIM} (VP has/VBZ (VP sold/VBN {IT})))",
        f"(S {KIM} (VP managed/VBD {TO_SELL}))",
        f"(S {KIM} (VP did/VBD not/RB (VP fail/VB {TO_SELL})))",
        f"(S {KIM} (VP said/VBD (SBAR {SOLD})))",
        f"(S {KIM} (VP did/VBD not/RB (VP know/VB (SBAR that/IN {SOLD}))))",
        f"(S {KIM} (VP (CONJP not/RB only/RB) (VP sold/VBD {IT}) but/CC (VP left/VBD)))",
        f"(S {KIM} (VP (VP did/VBD not/RB (VP wait/VB)) but/CC (VP sold/VBD {IT})))",
        f"(S {KIM} (VP may/MD (VP leave/VB (SBAR because/IN {SOLD}))))",
        f"(S {KIM} (VP may/MD (VP buy/VB (NP (NP cars/NNS) (SBAR (WHNP that/WDT) {SOLD})))))",
        f"(S {KIM} (VP sold/VBD (NP (QP no/DT fewer/JJR than/IN ten/CD) cars/NNS)))",
        f"(S (ADVP Not/RB long/RB ago/RB) {KIM} (VP sold/VBD {IT}))",
        f"(S {KIM} (VP had/VBD {TO_SELL}))",
        f"(S {KIM} (VP may/MD (VP like/VB (NP (NP cars/NNS) (SBAR {SOLD})))))",
        f"(S {KIM} (VP completed/VBD (NP the/DT sale/NN)))",
    ],
)
def test_an_event_that_is_presented_as_a_fact_is_asserted(brackets):
    assert verdict_on(brackets) == ("asserted", "")


@pytest.mark.parametrize(
    ("brackets", "cue"),
    [
        (f"(S {KIM} (VP did/VBD n't/RB (VP sell/VB {IT})))", "n't"),
        (f"(SINV (ADVP Never/RB) has/VBZ {KIM} (VP sold/VBN {IT}))", "Never"),
        (f"(S (ADVP Never/RB) has/VBZ (S {KIM} (VP sold/VBN {IT})))", "Never"),
        (f"(S {KIM} (ADVP no/RB longer/RBR) (VP sells/VBZ {IT}))", "no longer"),
        (f"(S (NP No/DT one/NN) (VP sold/VBD {IT}))", "No one"),
        (f"(S {KIM} (VP sold/VBD (NP nothing/NN)))", "nothing"),
        (f"(S {KIM} (VP would/MD not/RB (VP sell/VB {IT})))", "would not"),
        (f"(S {KIM} (ADVP almost/RB) (VP sold/VBD {IT}))", "almost"),
        (f"(S {KIM} (VP refused/VBD {TO_SELL}))", "refused"),
        (f"(S {KIM} (VP did/VBD not/RB (VP manage/VB {TO_SELL})))", "not"),
        (f"(S {KIM} (VP denied/VBD (SBAR that/IN {SOLD})))", "denied"),
        (f"(S {KIM} (VP left/VBD (PP without/IN (S (VP selling/VBG {IT})))))", "without"),
        (f"(S {KIM} (VP regrets/VBZ (NP the/DT failed/JJ sale/NN)))", "failed"),
    ],
)
def test_a_negated_event_has_its_cue(brackets, cue):
    assert verdict_on(brackets) == ("negated", cue)


@pytest.mark.parametrize(
    ("brackets", "cue"),
    [
        (f"(S {KIM} (VP will/MD (VP sell/VB {IT})))", "will"),
        (f"(S {KIM} (VP signed/VBD (NP an/DT agreement/NN) {TO_SELL}))", "agreement"),
        (f"(S {KIM} (VP warned/VBD (PP against/IN (S (VP selling/VBG {IT})))))", "against"),
        (f"(S {KIM} (VP read/VBD (NP a/DT report/NN (SBAR that/IN {SOLD}))))", "report"),
        (f"(S {KIM} (VP might/MD not/RB (VP sell/VB {IT})))", "might not"),
        (f"(S {KIM} (ADVP allegedly/RB) (VP sold/VBD {IT}))", "allegedly"),
        (f"(S {KIM} (VP agreed/VBD {TO_SELL}))", "agreed"),
        (f"(S {KIM} (VP did/VBD not/RB (VP refuse/VB {TO_SELL})))", "not refuse"),
        (f"(S {KIM} (VP did/VBD not/RB (VP say/VB (SBAR that/IN {SOLD}))))", "not"),
        (f"(S (SBAR If/IN {SOLD}) ,/, {KIM} (VP won/VBD))", "If"),
        (f"(S {KIM} (VP has/VBZ {TO_SELL}))", "has"),
        (f"(S {KIM} (VP pays/VBZ (SBAR once/IN (S {IT} (VP is/VBZ (VP sold/VBN))))))", "once"),
        (f"(SQ Did/VBD {KIM} (VP sell/VB {IT}) ?/.)", "?"),
        (f"(S (VP Sell/VB {IT}) ./.)", "Sell"),
        (f"(S {KIM} (VP is/VBZ (VP considering/VBG (NP a/DT sale/NN))))", "considering"),
        (f"(S (NP The/DT proposed/JJ sale/NN) (VP worries/VBZ {KIM}))", "proposed"),
    ],
)
def test_an_uncertain_event_has_its_cue(brackets, cue):
    assert verdict_on(brackets) == ("uncertain", cue)


def test_the_factuality_decides_under_a_verb_that_the_rules_do_not_know():
    brackets = f"(S {KIM} (VP contrived/VBD {TO_SELL}))"
    assert verdict_on(brackets, factuality=2.8) == ("asserted", "")
    assert verdict_on(brackets, factuality=-1) == ("uncertain", "contrived")


def test_a_question_may_take_its_event_for_granted():
    question = f"(SQ did/VBD {KIM} (VP sell/VB {IT}) ?/.)"
    assert verdict_on(question, factuality=2.8) == ("uncertain", "?")
    assert verdict_on(f"(SBARQ (WHADVP Why/WRB) {question})", factuality=2.8) == ("asserted", "")


def test_an_offer_that_is_rejected_was_still_made():
    sentence = analysed(f"(S {KIM} (VP rejected/VBD (NP the/DT offer/NN)))")
    assert Statuses(syntax_of(sentence)).of(3).status == "asserted"


def test_a_high_factuality_does_not_undo_a_negation():
    brackets = f"(S {KIM} (VP did/VBD not/RB (VP sell/VB {IT})))"
    assert verdict_on(brackets, factuality=3) == ("negated", "not")


@pytest.mark.parametrize(
    ("brackets", "voice"),
    [
        (f"(S {KIM} (VP has/VBZ (VP sold/VBN {IT})))", "active"),
        (f"(S {IT} (VP has/VBZ (VP been/VBN (VP sold/VBN))))", "passive"),
        (f"(S {IT} (VP got/VBD (VP sold/VBN)))", "passive"),
        ("(NP (NP cars/NNS) (VP sold/VBN (NP today/NN)))", "passive"),
    ],
)
def test_voice(brackets, voice):
    sentence = analysed(brackets)
    assert voice_of(span_of("sold", sentence).start, syntax_of(sentence)) == voice


@pytest.mark.parametrize(
    ("conjunction", "expected"), [("after", ("uncertain", "after")), ("when", ("asserted", ""))]
)
def test_only_a_habit_in_the_present_tense_is_asserted_by_its_rating(conjunction, expected):
    clause = f"(SBAR {conjunction}/IN (S (NP Lee/NNP) (VP sells/VBZ {IT})))"
    assert verdict_on(f"(S {KIM} (VP pays/VBZ {clause}))", factuality=2.5) == expected
