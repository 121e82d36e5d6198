"""Heads, types, names and sources, from analyses that are written out."""

from dataclasses import replace

import pytest

from semparse_models.events.role_links import RoleLinks
from semparse_models.events.rows import EventTable
from semparse_models.structures import Document, Frame
from semparse_models.structures.dependencies import DependencyTree
from semparse_models.structures.families import renamed_roles
from semparse_models.structures.mentions import Entity, Mention, Mentions, Quotation
from semparse_models.structures.ontology import FrameLink, Ontology
from semparse_models.structures.rolesets import Role, Roleset, Rolesets
from tests.events.trees import analysed, arguments, span_of

ANA = Entity(1, "Ana Ruiz", "person")
ACME = Entity(2, "Acme Ltd", "organization")


def mention(sentence, words, entity, form, head=None, confidence=1.0):
    span, own = span_of(words, sentence), span_of(head or words, sentence)
    label = entity.type or "thing"
    return Mention(span.start, span.stop, entity, label, form, (own.start, own.stop), confidence)


def with_mentions(sentence, *mentions, quotations=()):
    found = [mention(sentence, *each) for each in mentions]
    return sentence.with_annotation("coreference", Mentions.of(found, quotations))


def with_dependencies(sentence, attachments):
    """Each word has `head:relation:UPOS`, and heads count from 1."""
    heads, relations, upos = [], [], []
    for head, *relation, tag in (each.split(":") for each in attachments.split()):
        heads.append(int(head) - 1 if int(head) else None)
        relations.append(":".join(relation))
        upos.append(tag)
    tree = DependencyTree(tuple(heads), tuple(relations), tuple(upos))
    return sentence.with_annotation("syntax", tree)


def with_frame(sentence, word, name, **roles):
    frame = Frame(tuple(span_of(word, sentence)), name, arguments=arguments(roles, sentence))
    return sentence.with_annotation("frames", (*(sentence.frames or ()), frame))


def row_of(sentence, target, **settings):
    rows = EventTable(**settings).rows(Document.of(sentence))
    return next(row for row in rows if row["target"] == target)


SOLD = analysed(
    "(S (NP She/PRP) (VP sold/VBD (NP (NP a/DT stake/NN) (PP in/IN (NP Acme/NNP)))))",
    ("sell.01", "sold", {"ARG0": "She", "ARG1": "a stake in Acme"}),
)
SOLD_TREE = "2:nsubj:PRON 0:root:VERB 4:det:DET 2:obj:NOUN 6:case:ADP 4:nmod:PROPN"


@pytest.mark.parametrize("sentence", [SOLD, with_dependencies(SOLD, SOLD_TREE)])
@pytest.mark.parametrize(("confidence", "head"), [(0.9, "Ana Ruiz"), (0.4, "She")])
def test_a_pronoun_takes_its_name_unless_the_model_is_in_doubt(sentence, confidence, head):
    sentence = with_mentions(
        sentence,
        ("She", ANA, "pronoun", None, confidence),
        ("a stake in Acme", Entity(3, "stake"), "noun", "stake"),
        ("Acme", ACME, "name"),
    )
    row = row_of(sentence, "sold")
    assert (row["agent_head"], row["agent_type"], row["agent_names"]) == (head, "person", None)
    assert (row["patient_head"], row["patient_type"]) == ("stake", None)
    assert row["patient_names"] == "Acme Ltd"


BOUGHT = with_dependencies(
    analysed(
        "(S (NP Ana/NNP and/CC Lee/NNP) (VP bought/VBD (NP Bell/NNP and/CC Sons/NNP)))",
        ("buy.01", "bought", {"ARG0": "Ana and Lee", "ARG1": "Bell and Sons"}),
    ),
    "4:nsubj:PROPN 3:cc:CCONJ 1:conj:PROPN 0:root:VERB 4:obj:PROPN 7:cc:CCONJ 5:conj:PROPN",
)


@pytest.mark.parametrize(("lee", "shared"), [("person", "person"), ("organization", None)])
def test_conjuncts_are_several_participants_unless_they_are_one_name(lee, shared):
    sentence = with_mentions(
        BOUGHT,
        ("Ana", ANA, "name"),
        ("Lee", Entity(3, "Lee", lee), "name"),
        ("Ana and Lee", Entity(4, "Ana; Lee", "person"), "group"),
        ("Bell and Sons", Entity(5, "Bell and Sons", "organization"), "name"),
        ("Bell", Entity(6, "Tom Bell", "person"), "name"),
    )
    row = row_of(sentence, "bought")
    assert (row["agent_head"], row["agent_type"]) == ("Ana Ruiz; Lee", shared)
    assert (row["patient_head"], row["patient_names"]) == ("Bell and Sons", "Bell and Sons")


@pytest.mark.parametrize(
    ("whole", "head"), [(Entity(4, "One", "person"), "farmers"), (ANA, "Ana Ruiz")]
)
def test_a_quantity_counts_as_what_it_is_of_unless_it_has_a_name(whole, head):
    sentence = analysed(
        "(S (NP (NP One/CD) (PP of/IN (NP them/PRP))) (VP left/VBD))",
        ("leave.11", "left", {"ARG0": "One of them"}),
    )
    sentence = with_mentions(
        with_dependencies(sentence, "4:nsubj:NUM 3:case:ADP 1:nmod:PRON 0:root:VERB"),
        ("One of them", whole, "noun", "One"),
        ("them", Entity(3, "farmers", "person"), "pronoun"),
    )
    assert row_of(sentence, "left")["agent_head"] == head


def test_a_relative_pronoun_stands_for_the_noun_before_its_clause():
    sentence = analysed(
        "(NP (NP the/DT firm/NN) (SBAR (WHNP which/WDT) (S (VP paid/VBD))))",
        ("pay.01", "paid", {"R-ARG0": "which"}),
    )
    sentence = with_dependencies(sentence, "2:det:DET 0:root:NOUN 4:nsubj:PRON 2:acl:relcl:VERB")
    sentence = with_mentions(sentence, ("the firm which paid", ACME, "noun", "firm"))
    assert row_of(sentence, "paid")["agent_head"] == "Acme Ltd"


def reported(adverb):
    sentence = analysed(
        f"(S ``/`` (S (NP Lee/NNP) (VP {adverb}/RB said/VBD (SBAR (S (NP Kim/NNP) (VP left/VBD)))))"
        " ''/'')",
        ("say.01", "said", {"ARG0": "Lee", "ARG1": "Kim left"}),
        ("leave.11", "left", {"ARG0": "Kim"}),
    )
    sentence = with_frame(sentence, "said", "Statement")
    return with_mentions(sentence, quotations=[Quotation(0, len(sentence), ANA, 0.9)])


def test_the_source_is_the_speaker_of_the_innermost_report():
    sentence = reported("often")
    assert row_of(sentence, "left")["source"] == "Lee"
    assert row_of(sentence, "said")["source"] == "Ana Ruiz"
    assert row_of(sentence.with_annotation("coreference", None), "said")["source"] is None


def test_one_who_did_not_say_it_is_not_its_source():
    assert row_of(reported("never"), "left")["source"] == "Ana Ruiz"


def test_a_doubtful_speaker_is_no_source():
    sentence = with_mentions(SOLD, quotations=[Quotation(0, len(SOLD), ANA, 0.3)])
    assert row_of(sentence, "sold")["source"] is None


ACQUISITION = analysed(
    "(S (NP Acme/NNP) (VP completed/VBD (NP (NP the/DT acquisition/NN) (PP of/IN (NP Bell/NNP)))))",
    ("acquire.01", "acquisition", {"ARG1": "of Bell"}),
)
ACQUIRE = Roleset("acquire.01", roles={"ARG0": Role("agent", "PAG", (("Getting", "recipient"),))})


@pytest.mark.parametrize(("role", "agent"), [("Recipient", "Acme"), ("Source", None)])
def test_the_agent_may_come_from_the_role_of_the_frame_that_it_is_linked_to(role, agent):
    sentence = with_frame(ACQUISITION, "acquisition", "Getting", **{role: "Acme"})
    assert row_of(sentence, "acquisition", rolesets=Rolesets([ACQUIRE]))["agent"] == agent


def test_the_frames_role_may_come_from_the_agent():
    roles = arguments({"ARG0": "Acme", "ARG1": "of Bell"}, ACQUISITION)
    proposition = replace(ACQUISITION.propositions[0], arguments=roles)
    sentence = with_frame(
        ACQUISITION.with_annotation("propbank", (proposition,)), "acquisition", "Getting"
    )
    settings = {"frames": ["Getting"], "roles": ["Recipient", "Source"]}
    row = row_of(sentence, "acquisition", rolesets=Rolesets([ACQUIRE]), **settings)
    assert (row["Recipient_head"], row["Source_head"]) == ("Acme", None)


def buying(*families):
    ontology = Ontology()
    ontology.add("Getting", {"Source": "Core", "Recipient": "Core"})
    ontology.add("Commerce_buy", {"Seller": "Core", "Buyer": "Core", "Recipient": "Peripheral"})
    roles = {"Seller": "Source", "Buyer": "Recipient"}
    ontology.link("Commerce_buy", FrameLink("Inheritance", "Getting", roles))
    links = RoleLinks(ontology, renamed_roles(families, ontology))
    return {"links": links, "rolesets": Rolesets([ACQUIRE])}


@pytest.mark.parametrize(
    ("families", "role", "agent"),
    [
        ([], "Buyer", "Acme"),
        ([], "Seller", None),
        ([], "Recipient", None),
        (["Getting"], "Recipient", "Acme"),
        (["Getting"], "Commerce_buy.Recipient", None),
    ],
)
def test_a_link_holds_for_the_frames_family(families, role, agent):
    sentence = with_frame(ACQUISITION, "acquisition", "Commerce_buy", **{role: "Acme"})
    assert row_of(sentence, "acquisition", **buying(*families))["agent"] == agent


def test_an_inherited_role_may_come_from_the_agent():
    roles = arguments({"ARG0": "Acme", "ARG1": "of Bell"}, ACQUISITION)
    proposition = replace(ACQUISITION.propositions[0], arguments=roles)
    sentence = ACQUISITION.with_annotation("propbank", (proposition,))
    sentence = with_frame(sentence, "acquisition", "Commerce_buy")
    settings = {"frames": ["Commerce_buy"], "roles": ["Buyer", "Seller", "Recipient"]}
    row = row_of(sentence, "acquisition", **buying(), **settings)
    assert [row[role] for role in settings["roles"]] == ["Acme", None, None]


def test_rolesets_keep_their_links_in_json_and_open_without_any():
    assert Rolesets.from_json(Rolesets([ACQUIRE]).to_json()) == Rolesets([ACQUIRE])
    earlier = Rolesets.from_json({"go.01": ["", {"ARG0": ["goer", "PAG"]}, [], []]})
    assert earlier.role("go.01", "ARG0") == Role("goer", "PAG")
