import pytest

from semparse_models.errors import InputError
from semparse_models.structures import Arc, Graph
from tests.support import read, save, sentences, written

SDP_2015 = """#SDP 2015
#20001001
1\tKim\tKim\tNNP\t-\t-\tnamed:x-c\tARG1\t_
2\tsold\tsell\tVBD\t+\t+\tv:e-i-p\t_\t_
3\t#\t#\tNN\t-\t+\t_\t_\t_
4\t5\t5\tCD\t-\t-\t_\tARG2\tcompound

#22001001
1\tOh\toh\tUH\t-\t-\t_

"""
SDP_2014 = "#1\n1\tKim\tKim\tNNP\t-\t-\tARG1\n2\tran\trun\tVBD\t+\t+\t_\n\n"


def test_columns_of_labels_follow_the_predicates(tmp_path):
    first, second = sentences(save(tmp_path / "a.sdp", SDP_2015), "sdp")
    assert first.words == ("Kim", "sold", "#", "5")
    assert first.senses == ("named:x-c", "v:e-i-p", None, None)
    assert first.graph == Graph((Arc(1, 0, "ARG1"), Arc(1, 3, "ARG2"), Arc(2, 3, "compound")), (1,))
    assert second.graph == Graph((), ())


@pytest.mark.parametrize("text", [SDP_2015, SDP_2014])
def test_both_versions_survive_json_lines(tmp_path, text):
    lines = written(read(save(tmp_path / "a.sdp", text), "sdp"), "jsonl")
    assert written(read(save(tmp_path / "a.jsonl", lines), "jsonl"), "sdp") == text


def test_section_20_is_the_development_set(tmp_path):
    path = save(tmp_path / "a.sdp", SDP_2015)
    assert [document.id for document in read(f"{path}#train", "sdp")] == ["20001001"]
    assert [document.id for document in read(f"{path}#dev", "sdp")] == ["22001001"]
    with pytest.raises(InputError, match="use #train, #dev"):
        read(f"{path}#test", "sdp")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("\tARG2\tcompound", "\tARG2", "6: expected 9 columns"),
        ("4\t5", "7\t5", "6: expected token number 4"),
        ("VBD\t+", "VBD\tyes", "4: the top and predicate columns take"),
        ("3\t#\t#\tNN\t-\t+", "3\t#\t#\tNN\t-\t-", "3: expected 8 columns"),
        ("\tsell", "\t", "4: column 3 is empty"),
    ],
)
def test_a_broken_row_is_named_and_costs_only_its_graph(tmp_path, caplog, old, new, problem):
    (document,) = read(save(tmp_path / "a.sdp", SDP_2015.replace(old, new)), "sdp")
    assert document.id == "22001001" and f"a.sdp:{problem}" in caplog.text


def test_a_file_whose_graphs_are_mostly_broken_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.sdp:3: expected 6 or more columns with tabs"):
        read(save(tmp_path / "a.sdp", SDP_2015.replace("\t", " ") + SDP_2014), "sdp")


@pytest.mark.parametrize("text", [SDP_2015, SDP_2014], ids=["2015", "2014"])
@pytest.mark.parametrize(
    "widen",
    [
        lambda cells: [*cells[:4], "2", "nsubj", *cells[4:]],
        lambda cells: [*cells, "NN", "2", "nsubj"],
        lambda cells: [*cells, "NN", "(S(NP*)"],
        lambda cells: [*cells, "NN", "*))", "NN", "0", "root"],
    ],
)
def test_companion_columns_make_no_difference(tmp_path, text, widen):
    rows = [line.split("\t") for line in text.splitlines()]
    wide = "\n".join("\t".join(widen(cells) if cells[1:] else cells * 2) for cells in rows)
    expected = read(save(tmp_path / "a.sdp", text), "sdp")
    assert read(save(tmp_path / "b.sdp", wide), "sdp") == expected
