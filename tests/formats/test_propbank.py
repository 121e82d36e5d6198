"""PropBank's columns and frame files, factuality corpora, and propositions in every output."""

import gzip
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.formats.corpora import propbank
from semparse_models.formats.corpora.brackets import format_tree, parse_tree, sentence_under
from semparse_models.formats.rolesets import read_rolesets
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Argument, Document, Frame, Roleset, Rolesets, Sentence
from tests.support import ROOT, SAMPLE, corpus, examples, read, save, sentences, written

RELEASE = """\
mail 7 0 Kim NNP (TOP(S(NP(NP*) - - (ARG0*) (ARG0*
mail 7 1 who WP (SBAR(WHNP*) - - (R-ARG0*) *
mail 7 2 left VBD (S(VP*)))) leave leave.11 (V*) *)
mail 7 3 gave VBD (VP* give give_back.03 * (V*)
mail 7 4 it PRP (NP*) - - * (ARG1*)
mail 7 5 back RP (PRT*)))) - - * (C-V*)

mail 8 0 ( -LRB- (TOP(INTJ* - -
mail 8 1 #1 NN *)) - -

"""
CONLL_2012 = """\
#begin document (mail); part 007
mail 7 0 Kim NNP (TOP(S(NP(NP*) - - - Sam (PERSON) (ARG0*) (ARG0* (3)
mail 7 1 who WP (SBAR(WHNP*) - - - Sam * (R-ARG0*) * -
mail 7 2 left VBD (S(VP*)))) leave 11 1 Sam * (V*) *) -
mail 7 3 gave VBD (VP* give 03 2 Sam * * (V*) -
mail 7 4 it PRP (NP*) it - 4 Sam * * (ARG1*) (5)
mail 7 5 back RP (PRT*)))) - - - Sam * * (C-V*) -

mail 8 0 -LRB- -LRB- (TOP(INTJ* - - - - * -
mail 8 1 #1 NN *)) - - - - * -
#end document
"""
LEFT = Frame((2,), "leave.11", arguments=(Argument("ARG0", 0, 1), Argument("R-ARG0", 1, 2)))
GAVE = Frame((3, 5), "give_back.03", arguments=(Argument("ARG0", 0, 3), Argument("ARG1", 4, 5)))

SELL = Frame(
    (3,),
    "sell.01",
    arguments=(Argument("ARG0", 0, 1), Argument("ARGM-NEG", 2, 3)),
    confidence=0.98,
    argument_confidences=(0.97, 0.99),
    factuality=-2.6,
    argument_descriptions=("Seller", None),
)
NOT_SOLD = Sentence.from_words(["Kim", "did", "not", "sell", "it"], propositions=(SELL,))

FRAME_FILE = """\
<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE frameset SYSTEM "frameset.dtd">
<frameset><predicate lemma="hand">
  <roleset id="hand.01" name="pass  by hand">
    <aliases><alias pos="v">hand</alias><argalias arg="0" pos="n">hander</argalias></aliases>
    <roles>
      <role n="0" f="pag" descr="who passes it">
        <rolelinks><rolelink resource="FrameNet" class="Sending">sender</rolelink></rolelinks>
      </role>
      <role n="1" f="PPT" descr="what is passed"/>
      <role n="m" f="LOC" descr="where"/>
    </roles>
    <lexlinks>
      <lexlink resource="FrameNet" class="Giving"/><lexlink resource="VerbNet" class="give-13.1"/>
    </lexlinks>
    <example name=unquoted>
      <arg type="ARG0">Kim</rel>
    </example>
  </roleset>
  <roleset id="hand_over.02" name="surrender">
    <aliases><alias pos="v">hand over</alias><alias pos="n">Handover</alias></aliases>
    <roles/>
  </roleset>
</predicate></frameset>
"""


def read_columns(tmp_path, text, report=None):
    return read(save(tmp_path / "a.gold_conll", text), "propbank", report)


def write_one(sentence, format_name):
    return written([Document.of(sentence)], format_name)


def test_the_release_gives_tokens_tags_propositions_and_trees(tmp_path):
    documents = read_columns(tmp_path, RELEASE)
    first, second = (document.sentences[0] for document in documents)
    assert [document.id for document in documents] == ["mail:7", "mail:8"]
    assert first.text == "Kim who left gave it back"
    assert first.tags == ("NNP", "WP", "VBD", "VBD", "PRP", "RP")
    assert first.propositions == (LEFT, GAVE)
    assert format_tree(first.tree) == (
        "(TOP (S (NP (NP (NNP Kim)) (SBAR (WHNP (WP who)) (S (VP (VBD left))))) "
        "(VP (VBD gave) (NP (PRP it)) (PRT (RP back)))))"
    )
    assert (second.words, second.propositions) == (("(", "#1"), ())


def test_conll_2012_gives_the_same(tmp_path):
    expected = read_columns(tmp_path, RELEASE.replace("give_back.03", "give.03"))
    assert read_columns(tmp_path, CONLL_2012) == expected


def test_four_predicates_are_not_taken_for_the_columns_of_conll_2012(tmp_path):
    rows = [
        f"a 0 {token} go VB * go go.02 " + " ".join("(V*)" if token == i else "*" for i in range(4))
        for token in range(4)
    ]
    ((sentence,),) = (document.sentences for document in read_columns(tmp_path, "\n".join(rows)))
    assert sentence.propositions == tuple(Frame((token,), "go.02") for token in range(4))
    assert sentence.tree is None


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "   ").replace("\n", " \n"),
        lambda text: text.rstrip(),
        lambda text: "\n\n" + text.replace("\n\n", "\n\n\n"),
    ],
)
def test_the_way_a_file_was_saved_makes_no_difference(tmp_path, change):
    assert written(read_columns(tmp_path, change(RELEASE)), "propbank") == RELEASE


def test_a_folder_is_read_in_order_at_any_depth(tmp_path):
    save(tmp_path / "b/c/two.v4_gold_conll", CONLL_2012.replace("mail", "two"))
    (tmp_path / "a.gold_conll.gz").write_bytes(gzip.compress(RELEASE.encode()))
    for ignored in ("a.gold_skel", "b/._two.v4_gold_conll", "d/README"):
        save(tmp_path / ignored, "not columns")
    ids = [document.id for document in read(tmp_path, "propbank")]
    assert ids == ["mail:7", "mail:8", "two:7", "two:8"]
    with pytest.raises(InputError, match=r"no \.gold_conll file"):
        read(tmp_path / "d", "propbank")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(R-ARG0*) *", "(R-ARG0*)", "2: this row has 9 columns, and others of its sentence 10"),
        ("(ARG0*) (ARG0*", "(ARG0*) * (ARG0*", "1: this row has 11 columns"),
        ("(V*) *)", "(V*) *", "1: column 10: (ARG0 is never closed"),
        ("(ARG1*)", "(ARG1*))", "5: column 10: a ) closes nothing"),
        ("(ARG1*)", "B-ARG1", "5: column 10: expected brackets around a *"),
        ("(PRT*))))", "(PRT*)))", "1: column 6: (TOP is never closed"),
        ("(TOP(INTJ* - -\nmail 8 1 #1 NN *))", "(A*) - -\nmail 8 1 #1 NN (B*)", "8: column 6: the"),
        ("leave.11", "leave", "3: 'leave' is not a roleset"),
        ("leave leave.11", "- -", "1: the sentence that begins here has 1 rolesets and 2 columns"),
        ("(C-V*)\n\n", "(C-V*)\n", "7: expected token number 6"),
    ],
)
def test_a_malformed_sentence_is_named_and_the_rest_is_read(tmp_path, caplog, old, new, message):
    save(tmp_path / "a.gold_conll", RELEASE.replace(old, new))
    save(tmp_path / "b.gold_conll", RELEASE.replace("mail", "next"))
    report = Report()
    ids = [document.id for document in read(tmp_path, "propbank", report)]
    assert ids[-2:] == ["next:7", "next:8"] and len(ids) < 4
    assert f"a.gold_conll:{message}" in caplog.text
    assert report.counts["sentences left out, as they are malformed"] == 1


def test_columns_in_the_wrong_order_are_refused(tmp_path):
    text = "a 0 0 go VB * go go.02 * (V*)\na 0 1 see VB * see see.01 (V*) *"
    with pytest.raises(InputError, match=r":1: column 9 belongs to go\.02, but has its V on"):
        read_columns(tmp_path, text)


def test_a_target_begins_at_the_word_with_the_roleset(tmp_path):
    text = "a 0 0 re VB * - - (V*\na 0 1 sold VB * resell resell.01 *\na 0 2 on RP * - - *)"
    report = Report()
    (document,) = read_columns(tmp_path, text, report)
    assert document.sentences[0].propositions == (Frame((1, 2), "resell.01"),)
    assert report.counts == {"targets cut to begin at the word that has the roleset": 1}


def test_rolesets_that_the_frame_files_lack_are_kept_and_counted(tmp_path):
    path = save(tmp_path / "a.gold_conll", RELEASE + RELEASE.replace("give_back.03", "give.LV"))
    report = Report()
    documents = list(propbank.read(Source(path), report, Rolesets([Roleset("leave.11")])))
    assert documents[0].sentences[0].propositions == (LEFT, GAVE)
    assert list(report.counts.values()) == [1]
    assert list(report.examples.values()) == ["give_back.03 at a.gold_conll:4"]


def test_columns_survive_json_lines(tmp_path):
    lines = save(tmp_path / "a.jsonl", written(read_columns(tmp_path, RELEASE), "jsonl"))
    assert written(read(lines, "jsonl"), "propbank") == RELEASE


def test_the_writer_fits_any_sentence_into_columns():
    tree = parse_tree("( (S (NP (-NONE- *)) (VP (VB Take) (RP over) (NP (NNP York)))) )")
    taking = Frame((0, 1), "take_over.12", arguments=(Argument("ARG1", 2, 3),))
    sentence = replace(
        sentence_under(tree), words=("Take", "over", "New York"), tags=None
    ).with_annotation("propbank", (taking,))
    assert written([Document.of(sentence, "# 1")], "propbank") == (
        "_#_1 0 0 Take VB (TOP(S(VP* take_over take_over.12 (V*\n"
        "_#_1 0 1 over RP * - - *)\n"
        "_#_1 0 2 New_York NNP (NP*)))) - - (ARG1*)\n\n"
    )


@pytest.mark.parametrize(
    ("propositions", "message"),
    [
        (None, "no propositions"),
        ((Frame((3,)),), "'sell' needs a roleset"),
        ((SELL, SELL), "'sell' begins two predicates"),
        ((Frame((3,), "a.01", None, (Argument("A", 0, 2), Argument("B", 1, 3))),), "A and B cross"),
    ],
)
def test_the_writer_refuses_what_columns_cannot_hold(propositions, message):
    with pytest.raises(InputError, match=f"'Kim did not sell it': .*{message}"):
        write_one(NOT_SOLD.with_annotation("propbank", propositions), "propbank")


def test_without_answers_only_the_targets_are_left():
    sentence = NOT_SOLD.with_annotation("propbank", (SELL, replace(GAVE, target=(1, 4))))
    assert sentence.without_answers().annotation("propbank") == (Frame((3,)), Frame((1, 4)))
    assert sentence.with_annotation("propbank", None).without_answers().propositions is None


def test_json_has_the_documented_shape():
    expected = json.loads(examples("propbank.md", "json")[0])
    value = jsonl.to_json(Document.of(NOT_SOLD))
    assert json.dumps(value["sentences"][0]["propositions"]) == json.dumps([expected])
    assert jsonl.from_json(value).sentences == (NOT_SOLD,)


def test_json_from_before_propositions_reads_as_it_did():
    argument = {"role": "R", "tokens": [0], "description": 1}
    frame = {"target": {"tokens": [0]}, "arguments": [argument], "factuality": "the user's key"}
    value = {"text": "Go", "sentences": [{"tokens": [{"start": 0, "end": 2}], "frames": [frame]}]}
    (sentence,) = jsonl.from_json(value).sentences
    assert sentence.frames == (Frame((0,), arguments=(Argument("R", 0, 1),)),)
    assert sentence.propositions is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"factuality": 3.5}, r"propositions\[0\]\.factuality: .* 3, not 3\.5"),
        ({"target": {"tokens": [5]}}, "the last token is 4"),
    ],
)
def test_a_bad_proposition_in_json_is_refused(change, message):
    value = jsonl.to_json(Document.of(NOT_SOLD))
    value["sentences"][0]["propositions"][0] |= change
    with pytest.raises(InputError, match=message):
        jsonl.from_json(value)


def test_factuality_is_read_and_written(tmp_path):
    text = examples("propbank.md", "json")[1] + '{"id": 4, "tokens": ["Hi"], "events": []}\n'
    documents = read(save(tmp_path / "a", "\ufeff" + text.replace("\n", "\r\n\r\n")), "factuality")
    rated, unrated = (document.sentences[0] for document in documents)
    assert (rated.text, rated.propositions) == ("Kim never left", (Frame((2,), factuality=-3),))
    assert unrated.propositions is None
    assert written(documents, "factuality") == text


@pytest.mark.parametrize(
    ("ratings", "message"),
    [
        ([(2, 1)], r"events\[0\] rates token 2, and the last token is 1"),
        ([(-1, 1)], r"events\[0\]\.token"),
        ([(0, -3.1)], r"events\[0\]\.factuality"),
        ([(0, 1), (0, 2)], "token 0 is rated twice"),
    ],
)
def test_a_bad_rating_is_named_with_its_file_and_line(tmp_path, ratings, message):
    events = [{"token": token, "factuality": rating} for token, rating in ratings]
    path = save(tmp_path / "a.jsonl", "\n" + json.dumps({"tokens": ["a", "b"], "events": events}))
    with pytest.raises(InputError, match=rf"a\.jsonl:2: {message}"):
        read(path, "factuality")


@pytest.fixture
def rolesets(tmp_path):
    save(tmp_path / "frames/hand.xml", FRAME_FILE)
    return read_rolesets(tmp_path)


def test_frame_files_are_read_whatever_their_examples_hold(rolesets):
    roles = {
        "ARG0": ("who passes it", "PAG", (("Sending", "sender"),)),
        "ARG1": ("what is passed", "PPT", ()),
    }
    expected = [
        Roleset("hand.01", "pass by hand", roles, (("hand", "v"),), ("Giving", "Sending")),
        Roleset("hand_over.02", "surrender", {}, (("hand_over", "v"), ("Handover", "n"))),
    ]
    assert list(rolesets) == expected
    restored = Rolesets.from_json(json.loads(json.dumps(rolesets.to_json())))
    assert list(restored) == expected and restored.of_lemma("handover") == ["hand_over.02"]


def test_rolesets_are_found_by_lemma(rolesets):
    assert rolesets.of_lemma("Hand") == ["hand.01"]
    assert rolesets.of_lemma("hand over") == rolesets.starting_with("hand_over") == ["hand_over.02"]
    assert rolesets.starting_with("hand") == ["hand.01", "hand_over.02"]
    assert rolesets.starting_with("hander") == rolesets.starting_with("han") == []
    rolesets.observe("hand.LV", "hand")
    rolesets.observe("hand.01", "handing")
    assert rolesets.of_lemma("hand") == ["hand.01", "hand.LV"]
    assert rolesets.of_lemma("handing") == ["hand.01"]
    assert rolesets.definitions() == {"hand.01": "pass by hand", "hand_over.02": "surrender"}


def test_a_description_serves_continuations_and_references(rolesets):
    labels = ["ARG0", "R-ARG0", "C-ARG1", "C-ARG1-DSP", "ARG2", "ARGM-LOC"]
    proposition = Frame((0,), "hand.01", None, tuple(Argument(label, 1, 2) for label in labels))
    described = rolesets.with_descriptions(proposition).argument_descriptions
    assert described == (*["who passes it"] * 2, *["what is passed"] * 2, None, None)
    unknown = replace(proposition, name="hand.09")
    assert rolesets.with_descriptions(unknown) == unknown


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<roles/>", "<roles", r"hand\.xml:23: not well-formed"),
        (' id="hand_over.02"', "", r"hand\.xml:20: <roleset> lacks the attribute id"),
        (">hand over<", ">&outside;<", r"hand\.xml:21: the entity &outside; is not read"),
        ("roleset", "frame", "no roleset is defined here"),
    ],
)
def test_a_bad_frame_file_is_refused(tmp_path, old, new, message):
    save(tmp_path / "hand.xml", FRAME_FILE.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_rolesets(tmp_path)


def test_the_table_shows_descriptions_and_factuality():
    assert write_one(NOT_SOLD, "table") == (
        "Kim did not sell it\n"
        "  sell.01           98%  sell\n"
        "  - ARG0 (Seller)   97%  Kim\n"
        "  - ARGM-NEG        99%  not\n"
        "  - factuality           -2.6\n\n"
    )
    wordy = replace(SELL, argument_descriptions=("\x1b" + "x" * 40, None))
    table = write_one(NOT_SOLD.with_annotation("propbank", (wordy,)), "table")
    assert f"ARG0 (\\x1b{'x' * 28}…)" in table


def test_conllu_has_propositions_beside_frames_in_misc():
    frame = Frame((3,), "Commerce_sell", arguments=(Argument("Seller", 0, 1),))
    other = Frame((1, 4), "do.02", None, (Argument("ARG1", 2, 4),), argument_descriptions=("a, b",))
    text = write_one(
        NOT_SOLD.with_annotations({"frames": (frame,), "propbank": (SELL, other)}), "conllu"
    )
    assert [line.split("\t")[9] for line in text.splitlines()[2:-1]] == [
        "Role=1:B-Seller|Arg=1:B-ARG0|ArgDescription=1:Seller",
        "Roleset=2:do.02",
        "Arg=1:B-ARGM-NEG,2:B-ARG1|ArgDescription=2:a%2C%20b",
        "Frame=1:Commerce_sell|Roleset=1:sell.01|Factuality=1:-2.60|Arg=2:I-ARG1",
        "Roleset=2:do.02",
    ]


def test_the_examples_in_the_manual(tmp_path, monkeypatch, capsys):
    (document,) = read_columns(tmp_path, *examples("propbank.md", "text"))
    assert (document.id, document.sentences[0].propositions[0].target) == ("news:0", (1, 3))
    monkeypatch.chdir(ROOT)
    (code,) = examples("propbank.md", "python")
    exec(code)
    assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", code, re.MULTILINE)


@pytest.mark.parametrize(("split", "count", "rated_count"), [("train", 40, 30), ("dev", 8, 8)])
def test_the_sample_agrees_with_its_frame_files(split, count, rated_count):
    rolesets = read_rolesets(SAMPLE / "propbank/frames")
    sample = sentences(SAMPLE / f"propbank/{split}.gold_conll", "propbank")
    rated = sentences(SAMPLE / f"propbank/{split}.factuality.jsonl", "factuality")
    assert (len(sample), len(rated)) == (count, rated_count)
    for sentence in sample:
        for proposition in sentence.propositions:
            lemma = sentence.lemmas[proposition.target[0]]
            assert proposition.name in rolesets.starting_with(lemma)
            for role, _, _ in proposition.arguments:
                assert role.startswith("ARGM") or rolesets.description(proposition.name, role)


@pytest.mark.parametrize(
    ("variable", "format_name", "count"),
    [("PROPBANK_DEV", "propbank", 4_913), ("FACTUALITY_DEV", "factuality", 2_494)],
)
def test_a_real_corpus_is_read_whole_and_written_back(tmp_path, variable, format_name, count):
    documents = read(corpus(variable), format_name)
    assert sum(len(document.sentences[0].propositions) for document in documents) == count
    assert read(save(tmp_path / "again", written(documents, format_name)), format_name) == documents


def test_the_real_frame_files(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    rolesets = read_rolesets(Path(corpus("PROPBANK_FRAMES")))
    assert len(rolesets) == 11_207
    assert rolesets.role("sell.01", "ARG0") == ("Seller", "PAG", (("Commerce_sell", "seller"),))
    assert "check_out.05" in rolesets.starting_with("check")  # Its file is not well-formed.
