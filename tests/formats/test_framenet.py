import io
import json
import shutil

import nltk
import pytest
from nltk.corpus.reader import FramenetCorpusReader

from semparse_models.errors import InputError
from semparse_models.formats.corpora import cache, framenet
from semparse_models.formats.corpora.ontology import read_ontology
from semparse_models.formats.source import Report
from semparse_models.structures import Argument, Document, Frame, Sentence
from tests.support import SAMPLE, read, save, sentences, written

TEXT = "Kim gave the boats away ."
TARGET = '<label name="Target" start="4" end="7"/>'


def sentence_xml(roles="", target=TARGET, frame="Giving", text=TEXT, more=""):
    return (
        f'<sentence><text>{text}</text><annotationSet frameName="{frame}" luName="give.v">'
        f'<layer name="Target" rank="1">{target}</layer><layer name="FE" rank="1">{roles}</layer>'
        f"{more}</annotationSet></sentence>"
    )


def label(name, start, end):
    return f'<label name="{name}" start="{start}" end="{end}"/>'


@pytest.fixture
def release(tmp_path):
    return shutil.copytree(SAMPLE / "framenet", tmp_path / "release")


def frames_of(release, xml):
    """The frames of one sentence as the test split, and what the reader reported."""
    document = f"<fullTextAnnotation>{xml}</fullTextAnnotation>"
    save(release / "fulltext/Sample__Harbour.xml", document)
    report = Report()
    (sentence,) = sentences(f"{release}#test", "framenet", report)
    return sentence.frames, " ".join(report.counts)


def test_the_splits_part_the_full_text(release):
    train, dev, test = (
        read(f"{release}#{split}", "framenet") for split in ("train", "dev", "test")
    )
    assert (len(train), len(dev), len(test)) == (33, 6, 6)
    assert {d.id for d in train + dev + test} == {d.id for d in read(release, "framenet")}


def test_the_ontology(release):
    ontology = read_ontology(release)
    assert ontology.is_core("Commerce_sell", "Seller")
    assert not ontology.is_core("Commerce_sell", "Time")
    assert "Commerce_buy" in ontology.evoked["get.v"]
    assert "get.v" in ontology.ambiguous_units()


def test_relations_between_roles_survive_json(release, tmp_path):
    roles = """<FE name="A" coreType="Core"><requiresFE name="B"/><excludesFE name="C"/></FE>
        <FE name="B" coreType="Core"/><FE name="C" coreType="Core"/>"""
    save(release / "frame/Pair.xml", f'<frame name="Pair">{roles}</frame>')
    ontology = read_ontology(release)
    assert ontology.relations == {"Pair": {"requires": [["A", "B"]], "excludes": [["A", "C"]]}}
    assert read_ontology(save(tmp_path / "a.json", json.dumps(ontology.to_json()))) == ontology


def test_gaps_pieces_null_roles_and_higher_ranks(release):
    roles = label("Theme", 9, 11) + label("Theme", 13, 17) + '<label name="Donor" itype="CNI"/>'
    second_rank = f'<layer name="FE" rank="2">{label("Donor", 0, 2)}</layer>'
    xml = sentence_xml(roles, TARGET + label("Target", 19, 22), more=second_rank)
    pieces = (Argument("Theme", 2, 3), Argument("Theme", 3, 4))
    assert frames_of(release, xml) == ((Frame((1, 4), "Giving", "give.v", pieces),), "")


@pytest.mark.parametrize(
    ("roles", "arguments", "note"),
    [
        (label("Theme", 10, 16), (Argument("Theme", 2, 4),), "moved to the edges"),
        (label("Theme", 19, 90), (Argument("Theme", 4, 6),), "moved to the edges"),
        (label("Theme", 80, 90), (), "cover no token"),
        (label("Victim", 0, 2), (), "their frame lacks them"),
    ],
)
def test_faulty_arguments_are_repaired_or_left_out_and_reported(release, roles, arguments, note):
    (frame,), notes = frames_of(release, sentence_xml(roles))
    assert frame.arguments == arguments
    assert note in notes


@pytest.mark.parametrize(
    ("fault", "note"), [({"frame": "Test35"}, "lacks their frame"), ({"target": ""}, "no target")]
)
def test_faulty_targets_are_left_out_and_reported(release, fault, note):
    frames, notes = frames_of(release, sentence_xml(**fault))
    assert frames == ()
    assert note in notes


def test_an_exemplar_that_repeats_the_full_text_is_dropped(release):
    leaked = sentence_xml(text="SAM sold a small-boat on  Monday")
    save(release / "lu/lu9.xml", f'<lexUnit name="give.v" frame="Giving">{leaked}</lexUnit>')
    report = Report()
    assert len(read(f"{release}#exemplars", "framenet", report)) == 10
    assert list(report.examples.values()) == ["lu9:1"]


def test_the_cache_is_used_until_a_file_changes(release, tmp_path, monkeypatch):
    uncached = frames_of(release, sentence_xml(label("Theme", 10, 16)))
    monkeypatch.setattr(cache, "_MIN_BYTES", 0)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    first = sentences(f"{release}#test", "framenet")
    with monkeypatch.context() as patch:
        patch.delattr("lxml.etree.fromstring")
        report = Report()
        assert sentences(f"{release}#test", "framenet", report) == first
    assert (first[0].frames, " ".join(report.counts)) == uncached
    assert frames_of(release, sentence_xml())[0][0].arguments == ()


@pytest.mark.parametrize("name", ["framenet", "semeval"])
def test_xml_round_trip_keeps_markup_as_text(tmp_path, name):
    xml = sentence_xml(label("Theme", 9, 13), text="Kim gave &lt;b&gt;&amp;é")
    documents = read(f"{SAMPLE}/framenet#train", "framenet")
    one = save(tmp_path / "one.xml", f"<fullTextAnnotation>{xml}</fullTextAnnotation>")
    documents += read(one, "framenet")
    again = sentences(save(tmp_path / "all.xml", written(documents, name)), name)
    assert [(s.text, s.frames) for s in again] == [
        (document.text, document.sentences[0].frames) for document in documents
    ]
    assert again[-1].words[-1] == "<b>&é"


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("<sentence>", "not well-formed"),
        ("<sentence/>", "has no <text>"),
        (sentence_xml(label("Theme", "x", 2)), "whole numbers"),
    ],
)
def test_broken_xml_is_named_by_its_line(tmp_path, body, problem):
    path = save(tmp_path / "a.xml", f"<fullTextAnnotation>\n{body}</fullTextAnnotation>")
    with pytest.raises(InputError, match=f"a.xml:2: .*{problem}"):
        read(path, "framenet")


def test_nltk_reads_what_we_write_with_a_releases_numbers(tmp_path, monkeypatch):
    files = {
        "frameIndex.xml": '<frameIndex><frame ID="139" name="Giving"/></frameIndex>',
        "luIndex.xml": '<luIndex><lu ID="43" name="give.v" frameID="139" frameName="Giving"/>'
        "</luIndex>",
        "frame/Giving.xml": '<frame ID="139" name="Giving">'
        '<lexUnit ID="43" name="give.v" status="New"/></frame>',
        "frRelation.xml": "<frameRelations></frameRelations>",
        "fulltextIndex.xml": '<fulltextIndex><corpus ID="1" name="Our">'
        '<document ID="2" name="text" description=""/></corpus></fulltextIndex>',
    }
    for name, content in files.items():
        save(tmp_path / name, content)
    frames = (Frame((1,), "Giving", "give.v", (Argument("Donor", 0, 1),)), Frame((4,), "Giving"))
    documents = [Document.of(Sentence.from_words(TEXT.split(), frames=frames))]
    stream = io.StringIO()
    framenet.write(documents, stream, tmp_path)
    path = save(tmp_path / "fulltext/Our__text.xml", stream.getvalue())

    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    (sentence,) = FramenetCorpusReader(str(tmp_path), []).doc(2).sentence
    _, known, new = sentence.annotationSet
    assert "[2]" in str(sentence) and "Don" in str(known)
    assert (known.LU.ID, known.frame.name, known.FE[0]) == (43, "Giving", [(0, 3, "Donor")])
    assert (new.LU.status, new.frame.name, new.Target) == ("Problem", "Giving", [(19, 23)])
    assert sentences(path, "framenet")[0].frames == frames
