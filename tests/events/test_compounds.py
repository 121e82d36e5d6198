"""A word of several tokens has one row."""

import pytest

from semparse_models.events.rows import EventTable
from semparse_models.structures import Document
from semparse_models.structures.rolesets import Rolesets
from tests.events.trees import analysed, typed_with


def said_of_kim(verb_phrase, *propositions, hyphen="-"):
    sentence = typed_with(hyphen, analysed(f"(S (NP Kim/NNP) {verb_phrase})", *propositions))
    rows = EventTable(Rolesets()).rows(Document.of(sentence))
    return [(row["predicate"], row["target"], row["patient"]) for row in rows]


def test_a_compound_verb_has_the_row_of_its_last_predicate():
    found = said_of_kim(
        "(VP kick/VB -/HYPH started/VBD (NP it/PRP))",
        ("kick.01", "kick", {"ARG0": "Kim"}),
        ("start.01", "started", {"ARG0": "Kim", "ARG1": "it"}),
    )
    assert found == [("kick-start", "kick-started", "it")]


@pytest.mark.parametrize(("argument", "patient"), [("- date it", "it"), ("- date", None)])
def test_the_rest_of_a_compound_is_no_part_of_its_patient(argument, patient):
    proposition = "back.01", "back", {"ARG1": argument}
    found = said_of_kim("(VP back/VB -/HYPH date/NN (NP it/PRP))", proposition)
    assert found == [("back-date", "back-date", patient)]


def test_a_compound_adjective_keeps_its_ending():
    found = said_of_kim(
        "(VP is/VBZ (ADJP left/JJ -/HYPH handed/VBN))",
        ("be.01", "is", {"ARG1": "Kim", "ARG2": "left - handed"}),
    )
    assert found == [("left-handed", "left-handed", "Kim")]


def test_a_hyphenated_particle_is_a_particle():
    found = said_of_kim(
        "(VP turned/VBD -/HYPH (PRT off/RP) (NP it/PRP))",
        ("turn_off.07", "turned - off", {"ARG1": "it"}),
    )
    assert [predicate for predicate, *_ in found] == ["turn off"]


@pytest.mark.parametrize(("hyphen", "tag"), [("-", ":"), (" - ", "HYPH"), ("- ", "HYPH")])
def test_a_dash_joins_no_words(hyphen, tag):
    found = said_of_kim(
        f"(VP (VP jumped/VBD) -/{tag} (VP fell/VBD))",
        ("jump.01", "jumped", {"ARG0": "Kim"}),
        ("fall.01", "fell", {"ARG1": "Kim"}),
        hyphen=hyphen,
    )
    assert [predicate for predicate, *_ in found] == ["jump", "fall"]


def test_a_particle_has_no_row_of_its_own():
    found = said_of_kim(
        "(VP is/VBZ (ADJP fed/VBN up/JJ))",
        ("feed.01", "fed up", {"ARG1": "Kim"}),
        ("up.02", "up", {"ARG1": "Kim"}),
    )
    assert [target for _, target, _ in found] == ["fed up"]


def test_punctuation_has_no_row():
    found = said_of_kim(
        "(VP won/VBD -/VB (NP it/PRP))",
        ("win.01", "won", {"ARG0": "Kim"}),
        ("-.01", "-", {"ARG0": "Kim", "ARG1": "it"}),
        hyphen=" - ",
    )
    assert [predicate for predicate, *_ in found] == ["win"]
