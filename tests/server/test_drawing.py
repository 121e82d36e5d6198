"""What a drawing says, read from its markup with no browser."""

import csv
import io
import pickle
from base64 import b64decode
from dataclasses import replace
from itertools import combinations
from random import Random

import lxml.html
import pytest
from markupsafe import Markup

from predictors.analysis import Analysis
from predictors.server import home
from semparse_models.drawing import events, explanations, labels, packing, page, statuses
from semparse_models.drawing.deferral import InPlace
from semparse_models.drawing.glossary import Glossary, opening_and_rest
from semparse_models.events.rows import EventTable
from semparse_models.formats import jsonl
from semparse_models.structures import Document, Frame, Sentence, Tree
from semparse_models.structures.mentions import Entity
from semparse_models.structures.statuses import MODALITIES
from tests.command_line import allennlp
from tests.server import analyses
from tests.server.analyses import (
    ABOUT_SAM,
    CONTRACTED,
    GLOSSARY,
    MAYBE,
    NEVER,
    SOLD,
    STORY,
    UNWILLING,
    analysis,
    as_html,
    crowded,
    mention,
    said_by,
    with_mentions,
    with_modality,
)
from tests.support import SAMPLE, save, sentences


def drawn(sentence, glossary=GLOSSARY):
    return lxml.html.fromstring(as_html([Document.of(sentence)], glossary))


def texts(elements):
    return [" ".join(element.text_content().split()) for element in elements]


def rows(drawing, kind):
    return texts(row.find_class("marked")[0] for row in drawing.find_class(kind))


def legend(element):
    return dict(zip(texts(element.iter("dt")), texts(element.iter("dd")), strict=True))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (SOLD, ["Kim who sold the boat what on Monday when 90%"]),
        (NEVER, ["the company who ✕ negated: Never fired a worker what 90%"]),
        (MAYBE, ["Lee who ? uncertain: may buy it what 40%"]),
        (
            CONTRACTED,
            [
                "Kim who ✕ negated: didn't sell the boat what 90%",
                "Kim who ✕ negated: can't buy a car what 90%",
            ],
        ),
    ],
    ids=["asserted", "negated", "uncertain", "contracted"],
)
def test_an_event_reads_as_who_did_what(sentence, expected):
    assert rows(drawn(sentence), "event") == expected


def clause(text, brackets, verb, **roles):
    propositions = (analysis(verb, "act.01", None, **roles),)
    return analyses.sentence(text, brackets, propositions=propositions)


@pytest.mark.parametrize(
    ("passive", "expected"),
    [
        (clause("Kim was arrested", "(S (NP (NNP Kim)) (VP (VBD was) (VP (VBN arrested))))",
                2, ARG1=(0, 1)),
         "Kim who or what was arrested"),
        (clause("Kim got fired", "(S (NP (NNP Kim)) (VP (VBD got) (VP (VBN fired))))",
                2, ARG1=(0, 1)),
         "Kim who or what got fired"),
        (clause("Kim was given it by Lee", "(S (NP (NNP Kim)) (VP (VBD was) (VP (VBN given)"
                " (NP (PRP it)) (PP (IN by) (NP (NNP Lee))))))",
                2, ARG2=(0, 1), ARG1=(3, 4), ARG0=(4, 6)),
         "Kim other was given it what by Lee who"),
        (clause("Kim has not been paid", "(S (NP (NNP Kim)) (VP (VBZ has) (RB not)"
                " (VP (VBN been) (VP (VBN paid)))))", 4, ARG1=(0, 1)),
         "Kim who or what has ✕ negated: not been paid"),
        (clause("Kim wasn't paid", "(S (NP (NNP Kim)) (VP (VBD was) (RB n't) (VP (VBN paid))))",
                3, ARG1=(0, 1)),
         "Kim who or what ✕ negated: wasn't paid"),
        (clause("Kim may be paid", "(S (NP (NNP Kim)) (VP (MD may) (VP (VB be) (VP (VBN paid)))))",
                3, ARG1=(0, 1)),
         "Kim who or what ? uncertain: may be paid"),
        (clause("men arrested today", "(NP (NP (NNS men)) (VP (VBN arrested) (NP (NN today))))",
                1, ARG1=(0, 1), ARGM_TMP=(2, 3)),
         "men who or what arrested (passive) today when"),
    ],
    ids=lambda value: getattr(value, "text", ""),
)  # fmt: skip
def test_a_passive_reads_as_a_passive(passive, expected):
    assert rows(drawn(passive), "event") == [expected]


NO_WORKERS = clause(
    "Acme fired no workers",
    "(S (NP (NNP Acme)) (VP (VBD fired) (NP (DT no) (NNS workers))))",
    1,
    ARG0=(0, 1),
    ARG1=(2, 4),
)


@pytest.mark.parametrize(
    ("negative", "expected"),
    [
        (NO_WORKERS, "Acme who fired no workers what ✕ negated by no"),
        (clause("Nobody was hurt", "(S (NP (NN Nobody)) (VP (VBD was) (VP (VBN hurt))))",
                2, ARG1=(0, 1)),
         "Nobody who or what was hurt ✕ negated by Nobody"),
        (clause("Acme will hire nobody", "(S (NP (NNP Acme)) (VP (MD will) (VP (VB hire)"
                " (NP (NN nobody)))))", 2, ARG0=(0, 1), ARG1=(3, 4)),
         "Acme who will hire nobody what ✕ negated by nobody"),
        (clause("Acme may hire nobody", "(S (NP (NNP Acme)) (VP (MD may) (VP (VB hire)"
                " (NP (NN nobody)))))", 2, ARG0=(0, 1), ARG1=(3, 4)),
         "Acme who ? uncertain: may hire nobody what"),
        # The analysis has missed the object, so only the badge can negate the row.
        (NO_WORKERS.with_annotation("propbank", (analysis(1, "act.01", None, ARG0=(0, 1)),)),
         "Acme who ✕ negated: no fired"),
    ],
    ids=lambda value: getattr(value, "text", ""),
)  # fmt: skip
def test_a_row_is_negated_only_once(negative, expected):
    assert rows(drawn(negative), "event") == [expected]


def test_a_negative_part_is_noticed_when_the_status_comes_with_no_cue():
    (event,) = EventTable().events(NO_WORKERS)
    row = events.draw(NO_WORKERS, replace(event, cue=()), GLOSSARY, InPlace(), prefers_frame=False)
    expected = "Acme who fired no workers what ✕ negated by no"
    assert rows(lxml.html.fromstring(row), "event") == [expected]


def test_with_no_propositions_an_event_has_its_frames_roles_and_still_its_participants():
    drawing = drawn(NEVER.with_annotation("propbank", None))
    expected = "the company Employer ✕ negated: Never fired a worker Employee 90%"
    assert rows(drawing, "event") == [expected]
    assert drawing.xpath("//@data-participant") == ["company", "worker"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (SOLD, ["Kim", "boat"]),
        (clause("Kim and Lee paid Ana in Oslo", "(S (NP (NNP Kim) (CC and) (NNP Lee))"
                " (VP (VBD paid) (NP (NNP Ana)) (PP (IN in) (NP (NNP Oslo)))))",
                3, ARG0=(0, 3), ARG2=(4, 5), ARGM_LOC=(5, 7)),
         ["Kim; Lee", "Ana", "Oslo"]),
        (clause("Kim hopes to win", "(S (NP (NNP Kim)) (VP (VBZ hopes) (S (VP (TO to)"
                " (VP (VB win))))))", 1, ARG0=(0, 1), ARG1=(2, 4)),
         ["Kim"]),
        (clause("Kim painted it red", "(S (NP (NNP Kim)) (VP (VBD painted) (NP (PRP it))"
                " (ADJP (JJ red))))", 1, ARG0=(0, 1), ARG1=(2, 3), ARG2=(3, 4)),
         ["Kim", "it"]),
    ],
    ids=lambda value: getattr(value, "text", ""),
)  # fmt: skip
def test_participants_have_any_role_but_are_no_times_clauses_or_qualities(sentence, expected):
    assert drawn(sentence).xpath("//@data-participant") == expected


def test_a_pronoun_for_a_group_is_each_of_its_members():
    left = clause("They left", "(S (NP (PRP They)) (VP (VBD left)))", 1, ARG0=(0, 1))
    drawing = drawn(with_mentions(left, mention(0, 1, Entity(1, "Kim; Lee", "person"), "pronoun")))
    assert drawing.xpath("//mark/@data-participant") == ["Kim; Lee"]
    assert drawing.xpath("//mark/@data-type") == ["person; person"]
    assert drawing.xpath("//p/@data-participant") == ["Kim", "Lee"]


@pytest.mark.parametrize(
    "draw",
    [
        lambda document: Analysis(jsonl.to_json(document))._repr_html_(),
        lambda document: home.drawing(GLOSSARY, document).body.decode(),
    ],
    ids=["notebook", "server"],
)
def test_every_drawing_keeps_mentions_modality_and_source(draw):
    drawing, file = map(lxml.html.fromstring, (draw(ABOUT_SAM), as_html([ABOUT_SAM])))
    assert rows(drawing, "event") == rows(file, "event")
    assert rows(drawing, "event")[1] == "Acme who hired him (Sam Ortiz) what 90%"
    assert "Mentioned as his" in texts(drawing.find_class("mention"))


@pytest.mark.parametrize("modality", MODALITIES)
def test_a_badge_names_its_modality_which_the_row_and_the_key_explain(modality):
    drawing = drawn(with_modality(MAYBE, 2, modality, (1,)))
    meaning = statuses.MODALITY_MEANINGS[modality]
    assert rows(drawing, "event") == [f"Lee who ? {modality}: may buy it what 40%"]
    assert legend(drawing.find_class("event")[0])[modality] == meaning
    assert texts(drawing.find_class("frame")[0].find_class("badge")) == [f"? {modality}: may"]
    (key,) = drawing.find_class("key")
    assert texts(key.find_class("uncertain")) == ["? uncertain", f"? {modality}"]
    assert f"? {modality} {meaning}" in texts(key)


def test_a_reported_event_says_who_says_so():
    reported = analyses.sentence(
        "Lee said Kim left",
        "(S (NP (NNP Lee)) (VP (VBD said) (SBAR (S (NP (NNP Kim)) (VP (VBD left))))))",
        frames=(analysis(1, "Statement", Speaker=(0, 1), Message=(2, 4)),),
        propositions=(
            analysis(1, "say.01", None, ARG0=(0, 1), ARG1=(2, 4)),
            analysis(3, "leave.11", None, ARG0=(2, 3)),
        ),
    )
    drawing = drawn(reported)
    assert rows(drawing, "event") == ["Lee who said Kim left what", "Kim who left said by: Lee"]
    assert ["said by" in legend(row) for row in drawing.find_class("event")] == [False, True]
    assert drawing.find_class("key")[0].find_class("said-by")
    assert not drawn(SOLD).find_class("said-by")


def test_the_name_of_an_entity_stays_text():
    entity = Entity(1, name := "\"'><xmp/onclick=run()>", "person")
    quoted = drawn(said_by(MAYBE, entity))
    mentioned = drawn(with_mentions(MAYBE, mention(0, 1, entity, "noun")))
    assert f"said by: {name}" in texts(quoted.find_class("said-by"))
    assert mentioned.xpath("//@data-participant") == [name, "it", name]
    assert not any(each.xpath("//xmp | //@onclick") for each in (quoted, mentioned))


@pytest.mark.parametrize("has_tree", [True, False])
@pytest.mark.parametrize("sentence", [NEVER, UNWILLING, CONTRACTED], ids=lambda s: s.words[1])
def test_a_row_quotes_one_unbroken_stretch_of_whole_words(sentence, has_tree):
    drawing = drawn(sentence if has_tree else sentence.with_annotation("trees", None))
    for label in drawing.find_class("role"):
        label.drop_tree()
    quotes = rows(drawing, "frame") + rows(drawing, "proposition")
    assert len(quotes) == 2 * len(sentence.frames)
    for quote in quotes:
        assert quote.replace(" .", ".") == sentence.text


def test_a_long_sentence_is_cut_at_its_ends_but_keeps_a_far_negation():
    words = [*"abcdefghijkl", "Never", *"mnopqrstuv", "sold", *"ABCDEFGHIJKL"]
    sentence = Sentence.from_words(words, frames=(analysis(23, "Commerce_sell"),))
    expected = "… g h i j k l Never m n o p q r s t u v sold A B C D E F …"
    assert rows(drawn(sentence), "frame") == [expected]


@pytest.mark.parametrize("count", range(5))
def test_a_sentence_shows_the_analyses_that_it_has(count):
    names = {"frames": "Frames", "propbank": "Propositions", "dm": "Graph", "trees": "Tree"}
    for kept in combinations(names, count):
        drawing = drawn(SOLD.with_only(*kept))
        views = [names[field] for field in kept]
        has_event = "trees" in kept and ("frames" in kept or "propbank" in kept)
        assert drawing.xpath("//@data-view") == views
        assert len(drawing.find_class("event")) == has_event
        assert drawing.xpath("//*[@open]/@data-view") == ([] if has_event else views[:1])


def test_another_language_gets_no_english_events():
    drawing = drawn(SOLD, Glossary(language="de"))
    assert not drawing.find_class("event")
    assert drawing.xpath("//*[@open]/@data-view") == ["Frames"]


def test_a_proposition_shows_descriptions_and_factuality():
    proposition = replace(
        analysis(3, "sell.01", 0.98, ARG0=(0, 1, 0.97), ARGM_NEG=(2, 3, 0.99)),
        factuality=-2.6,
        argument_descriptions=("Seller", None),
    )
    sentence = Sentence.from_words(["Kim", "did", "not", "sell"], propositions=(proposition,))
    (row,) = drawn(sentence).find_class("proposition")
    assert texts(row.iter("mark")) == ["Kim ARG0 Seller 97%", "not ARGM-NEG 99%"]
    assert texts(row.find_class("name")) == ["sell.01 98% factuality −2.6"]
    assert texts(row.find_class("definition")) == ["trade away"]
    assert legend(row).items() >= {"ARG0": "Seller", "ARGM-NEG": "a negation"}.items()
    assert "No propositions." in drawn(sentence.with_annotation("propbank", ())).text_content()


def test_targets_that_are_not_parsed_yet_are_drawn():
    drawing = drawn(SOLD.with_annotations({"frames": (Frame((1,)),), "propbank": (Frame((1,)),)}))
    assert texts(drawing.find_class("name")) == ["?", "?"]
    assert rows(drawing, "event") == ["Kim who sold"]


def test_every_label_of_the_sample_corpora_has_a_meaning():
    trees = [sentence.tree.stripped() for sentence in sentences(SAMPLE / "trees", "brackets")]
    nodes = {name for tree in trees for name in (*tree.tags, *(b.label for b in tree.brackets))}
    graphs = [sentence.graph for sentence in sentences(SAMPLE / "dm/train.sdp", "sdp")]
    arcs = {arc.label for graph in graphs for arc in graph.arcs}
    roles = {
        argument.role
        for sentence in sentences(SAMPLE / "propbank/train.gold_conll", "propbank")
        for proposition in sentence.propositions
        for argument in proposition.arguments
    }
    assert nodes and all(map(labels.of_tree_node, nodes))
    assert arcs and all(map(labels.of_arc, arcs))
    assert roles and all(map(labels.of_propbank_role, roles))
    assert labels.of_arc("_as+well+as_c") == "between two things joined by “as well as”"


@pytest.mark.parametrize(
    ("definition", "opening", "rest"),
    [
        ("A Cook cooks. Food results. It may be hot, or else cold. Often it is eaten.",
         "A Cook cooks. Food results. It may be hot, or else cold.", "Often it is eaten."),
        ("An FE for tools, e.g. Knives , that these LUs take.",
         "A role for tools, e.g. Knives, that these words take.", ""),
        ("The cook. It may be a phrase, as in:", "The cook.", "It may be a phrase, as in:"),
        ("The cook. See the example below.", "The cook.", "See the example below."),
        ("The one who heats the food until it is fit to eat, as in: Kim baked it.",
         "The one who heats the food until it is fit to eat.", "Kim baked it."),
        ("The one who cooks, e.g.", "The one who cooks.", ""),
    ],
)  # fmt: skip
def test_a_definition_is_cut_to_its_readable_opening(definition, opening, rest):
    assert opening_and_rest(definition) == (opening, rest)


@pytest.mark.parametrize("name", ["<xmp>&lt;_</noscript>", "\"'><xmp/onclick=run()>"])
def test_users_text_stays_text(name):
    """`name` is every word, label, definition, id, column and file name."""
    glossary = Glossary({name: name}, {name: {name: name}})
    sold = replace(SOLD, text=f"{name} sold", words=(name, "sold"), starts=(0, len(name) + 1))
    sold = sold.with_annotation(
        "trees", Tree.from_chains({(0, 2): "S"}, ("NNP", "VBD"), sold.words)
    )
    sold = sold.with_annotations(
        {"frames": None, "dm": None, "propbank": (analysis(1, name, ARG0=(0, 1)),)}
    )
    for document in (crowded(name), Document.of(sold, name)):
        for html in (as_html([document], glossary), page.for_notebook(document, glossary)):
            drawing = lxml.html.fromstring(html)
            assert not drawing.xpath("//xmp | //@onclick")
            assert texts(drawing.iter("h2")) == [document.text]
            assert f"id: {name}" in texts(drawing.find_class("source"))[0]
    assert drawing.xpath("//@data-participant") == [name.replace("&lt;", "<")]


@pytest.mark.parametrize("pattern", packing._RECURRING, ids=lambda pattern: pattern.pattern)
def test_each_pattern_of_recurring_markup_still_matches(pattern):
    assert pattern.search(as_html(STORY))


def test_a_long_file_holds_a_definition_once():
    """Random digits cannot be compressed, and these are too long for zlib to see them recur."""
    glossary = Glossary({"sell.01": Random(0).randbytes(50_000).hex()})
    assert len(as_html([Document.of(SOLD)] * 100, glossary)) < 330_000


def test_a_label_is_escaped_even_if_equal_markup_was_drawn_before():
    assert "<dd><i>a</i></dd>" in explanations.legend({"A": Markup("<i>a</i>")})
    assert "<i>" not in explanations.legend({"A": "<i>a</i>"})


def test_a_notebooks_drawing_is_a_plain_string_that_can_be_added_to():
    html = "<div>" + page.for_notebook(Document.of(SOLD), GLOSSARY)
    assert html.startswith("<div><style>")


def test_a_file_and_a_notebook_show_the_same_events_and_definitions(archive, predictor, tmp_path):
    text, path = "Kim sold the boat.", tmp_path / "a.html"
    assert allennlp("parse", "--model", archive, "--text", text, "--output", path).status == 0
    answer = predictor.predict_json({"text": text})
    file, cell = lxml.html.parse(path).getroot(), lxml.html.fromstring(answer._repr_html_())
    assert texts(file.find_class("sentence")) == texts(cell.find_class("sentence"))
    assert "A Seller gives Goods" in texts(cell.find_class("event"))[0]
    assert not cell.xpath("//script | //noscript | //a[starts-with(@href, '#')]")
    assert type(pickle.loads(pickle.dumps(answer))) is dict


def written_by(command, archive, folder, *flags):
    save(folder / "news.txt", "Lee ate an apple.\nKim sold the boat to Sam.\n")
    arguments = ["news.txt", "--from", "lines", "--model", archive, "--to", "html", *flags]
    result = allennlp(command, *arguments, cwd=folder)
    assert result.status == 0, result.err
    return lxml.html.fromstring(result.out)


@pytest.mark.parametrize(
    ("command", "wanted"),
    [("parse", "the frame Giving"), ("events", "an event with the frame Giving")],
)
def test_a_search_with_no_match_says_so(archive, tmp_path, command, wanted):
    drawing = written_by(command, archive, tmp_path, "--frames", "Giving")
    expected = f"No sentence has {wanted}. The search covered 2 sentences from news.txt."
    assert texts(drawing.find_class("overview")) == [expected]


def test_a_file_of_events_names_its_sources_and_offers_the_commands_own_table(archive, tmp_path):
    drawing = written_by("events", archive, tmp_path, "--frames", "Commerce_sell")
    assert texts(drawing.find_class("overview"))[0].startswith("1 of 2 sentences from news.txt has")
    assert texts(drawing.find_class("source")) == ["news.txt · id: 2"]
    assert rows(drawing, "event")[0].startswith("Kim Seller sold the boat Goods")
    (address,) = drawing.xpath("//a[@download='events.csv']/@href")
    (row,) = csv.DictReader(io.StringIO(b64decode(address.partition(",")[2]).decode("utf-8-sig")))
    assert (row["id"], row["file"], row["Seller"]) == ("2", "news.txt", "Kim")
