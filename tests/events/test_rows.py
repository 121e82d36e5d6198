import pytest

from semparse_models.events.rows import EventTable
from semparse_models.structures import Document, Frame
from semparse_models.structures.rolesets import Role, Roleset, Rolesets
from tests.events.trees import analysed, arguments

PASSIVE = analysed(
    "(S (NP The/DT boat/NN) (VP was/VBD not/RB (VP sold/VBN (PP to/IN (NP Lee/NNP))"
    " (PP by/IN (NP Kim/NNP)) (NP today/NN))))",
    ("be.03", "was", {}),
    (
        "sell.01",
        "sold",
        {"ARG1": "The boat", "ARG2": "to Lee", "ARG0": "by Kim", "ARGM-TMP": "today"},
    ),
)


def rolesets(name, **roles):
    return Rolesets([Roleset(name, roles=roles)])


def rows(sentence, **settings):
    return list(EventTable(**settings).rows(Document.of(sentence)))


def with_frame(sentence, token, name, **roles):
    frame = Frame((token,), name, arguments=arguments(roles, sentence), confidence=0.6)
    return sentence.with_annotation("frames", (*(sentence.frames or ()), frame))


def test_a_row_is_a_proposition_that_is_no_auxiliary_joined_with_its_frame():
    sentence = with_frame(with_frame(PASSIVE, 4, "Commerce_sell"), 1, "Vehicle")
    (row,) = rows(sentence, rolesets=rolesets("sell.01", ARG2=Role("Buyer")))
    assert {column: value for column, value in row.items() if value is not None} == {
        "event": 1,
        "sentence": "The boat was not sold to Lee by Kim today",
        "predicate": "sell",
        "target": "sold",
        "target_start": 17,
        "target_end": 21,
        "roleset": "sell.01",
        "frame": "Commerce_sell",
        "status": "negated",
        "cue": "not",
        "voice": "passive",
        "agent": "by Kim",
        "patient": "The boat",
        "time": "today",
        "other": "Buyer: to Lee",
        "agent_head": "Kim",
        "patient_head": "boat",
    }


def test_arg0_is_the_agent_however_the_frame_files_mark_it():
    swapped = rolesets("sell.01", ARG0=Role("", "PPT"), ARG1=Role("", "PAG"), ARG2=Role("", "PPT"))
    (row,) = rows(PASSIVE, rolesets=swapped)
    assert (row["agent_head"], row["patient_head"]) == ("Kim", "boat")


@pytest.mark.parametrize(
    ("function", "expected"), [("PAG", ("Kim", "figs")), ("PPT", (None, "Kim"))]
)
def test_with_no_arg0_the_agent_is_an_arg1_that_is_marked_as_one(function, expected):
    brackets = "(S (NP Kim/NNP) (VP gorged/VBD (NP figs/NNS)))"
    sentence = analysed(brackets, ("gorge.01", "gorged", {"ARG1": "Kim", "ARG2": "figs"}))
    (row,) = rows(sentence, rolesets=rolesets("gorge.01", ARG1=Role("", function), ARG2=Role("")))
    assert (row["agent"], row["patient"]) == expected


@pytest.mark.parametrize(
    ("brackets", "found", "patient"),
    [
        ("(S (NP Kim/NNP) (VP paid/VBD (NP Lee/NNP)))", {"ARG2": "Lee"}, "Lee"),
        ("(S (NP Lee/NNP) (VP was/VBD (VP paid/VBN)))", {"ARG2": "Lee"}, "Lee"),
        ("(S (NP Kim/NNP) (VP paid/VBD (PP for/IN (NP tea/NN))))", {"ARG3": "for tea"}, None),
    ],
    ids=["object", "passive", "oblique"],
)
def test_with_no_arg1_the_patient_is_the_verbs_object(brackets, found, patient):
    (row,) = rows(analysed(brackets, ("pay.01", "paid", found)))
    assert row["patient"] == patient


def test_a_frame_that_is_asked_for_is_an_event_with_a_column_for_each_role():
    sentence = with_frame(PASSIVE, 1, "Vehicle", Possessor="by Kim")
    (row,) = rows(sentence, frames={"Vehicle"}, roles=["Possessor", "Use"])
    assert (row["roleset"], row["Possessor"], row["Possessor_head"]) == (None, "by Kim", "Kim")
    assert row["Use"] is None
    assert rows(sentence, frames={"Vehicle"}, min_confidence=0.7) == []


def test_a_status_selects_rows():
    assert [len(rows(PASSIVE, statuses=[status])) for status in ("asserted", "negated")] == [0, 1]


@pytest.mark.parametrize(
    ("brackets", "found", "agent"),
    [
        ("(S (NP Acme/NNP) (VP sells/VBZ (NP mills/NNS)))", {"ARG1": "mills"}, "Acme"),
        ("(FRAG (NP Acme/NNP) (NP </-LRB- AC/NN >/-RRB-) (VP sells/VBZ (NP it/PRP)))", {}, "Acme"),
        ("(S (NP Acme/NNP) (VP sells/VBZ (NP mills/NNS)))", {"ARG2": "Acme"}, None),
        ("(S (NP Bread/NN) (VP sells/VBZ (ADVP well/RB)))", {}, None),
    ],
    ids=["missed", "headline", "another role", "no object"],
)
def test_the_subject_stands_in_for_an_agent_that_the_model_missed(brackets, found, agent):
    (row,) = rows(analysed(brackets, ("sell.01", "sells", found)))
    assert row["agent"] == agent


SELLING = "(S (VP selling/VBG (NP mills/NNS)))"


@pytest.mark.parametrize(
    ("brackets", "agent"),
    [
        (f"(S (NP Acme/NNP) (VP grew/VBD (PP by/IN {SELLING})))", "Acme"),
        (f"(S (PP After/IN {SELLING}) (NP Acme/NNP) (VP has/VBZ (VP grown/VBN)))", "Acme"),
        (f"(S (NP Acme/NNP) (VP grew/VBD (SBAR while/IN {SELLING})))", "Acme"),
        (f"(S (NP Kim/NNP) (VP thanked/VBD (NP Acme/NNP) (PP for/IN {SELLING})))", None),
        (f"(S (NP Cash/NN) (VP was/VBD (VP raised/VBN (PP by/IN {SELLING}))))", None),
        (f"(S (NP It/PRP) (VP is/VBZ (ADJP hard/JJ) (PP without/IN {SELLING})))", None),
        (f"(S (NP Kim/NNP) (VP saw/VBD (NP (NP gains/NNS) (PP after/IN {SELLING}))))", None),
        (f"(PP After/IN {SELLING})", None),
    ],
    ids=["by", "fronted", "while", "for", "passive", "be", "on a noun", "fragment"],
)
def test_a_gerund_may_have_the_subject_of_the_verb_that_it_modifies(brackets, agent):
    (row,) = rows(analysed(brackets, ("sell.01", "selling", {"ARG1": "mills"})))
    assert row["agent"] == agent


def test_a_frame_on_a_verb_that_serves_as_a_modal_is_no_event():
    brackets = "(S (NP Kim/NNP) (VP had/VBD (S (VP to/TO (VP go/VB)))))"
    sentence = analysed(brackets, ("have.02", "had", {}), ("go.01", "go", {}))
    assert [row["target"] for row in rows(with_frame(sentence, 1, "Required_event"))] == ["go"]


def test_a_noun_that_names_a_participant_of_a_wanted_frame_is_no_event():
    sentence = analysed(
        "(S (NP The/DT buyer/NN) (VP regrets/VBZ (NP (NP the/DT purchase/NN)"
        " (PP of/IN (NP a/DT car/NN)))))"
    )
    sentence = with_frame(sentence, 1, "Commerce_buy", Buyer="buyer")
    sentence = with_frame(sentence, 4, "Commerce_buy", Goods="of a car")
    sentence = with_frame(sentence, 7, "Vehicle", Vehicle="car")
    wanted = {"frames": {"Commerce_buy", "Vehicle"}, "frames_of_things": {"Vehicle"}}
    assert [row["target"] for row in rows(sentence, **wanted)] == ["purchase", "car"]
    assert len(rows(sentence, **wanted, every_predicate=True)) == 3


def test_a_frames_role_is_never_taken_for_propbanks_continuation():
    sentence = with_frame(PASSIVE, 4, "Hiring", **{"C-suite": "to Lee"})
    (row,) = rows(sentence, frames={"Hiring"}, roles=["C-suite"])
    assert row["C-suite"] == "to Lee"
