"""Columns of BIO tags."""

import pytest

from dataset_readers.token_columns import ColumnsReader
from semparse_models.data.sentence_field import sentence_of
from semparse_models.errors import InputError
from semparse_models.formats.corpora.columns import spans_under
from semparse_models.formats.source import Report
from tests.support import read, save, sentences, written

WORDS = ("Bank", "of", "Oslo", "won", "#1")
BANK, OSLO = ("ORG", 0, 3), ("LOC", 2, 3)


def spans_in(sentence, task="entities"):
    return [span[:3] for span in sentence.annotation(task)]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B-X I-X B-X O", [("X", 0, 2), ("X", 2, 3)]),
        ("I-X I-X B-X I-Y O I-X", [("X", 0, 2), ("X", 2, 3), ("Y", 3, 4), ("X", 5, 6)]),
        ("B-X E-X I-X S-X E-X", [("X", 0, 2), ("X", 2, 3), ("X", 3, 4), ("X", 4, 5)]),
        ("U-X B-a-b I-a-b L-a-b", [("X", 0, 1), ("a-b", 1, 4)]),
        ("B I O B", [("span", 0, 2), ("span", 3, 4)]),
    ],
)
def test_each_scheme_of_tags(tags, expected):
    assert [span[:3] for span in spans_under(tags.split())] == expected


FLAT = {
    "two columns": "Bank\tB-ORG\nof\tI-ORG\nOslo\tI-ORG\nwon\tO\n#1\tO\n",
    "CoNLL-2003": "-DOCSTART- -X- -X- O\n\nBank NNP I-NP I-ORG\nof IN I-PP I-ORG\n"
    "Oslo NNP I-NP I-ORG\nwon VBD I-VP O\n#1 CD I-NP O\n",
    "Universal NER": "# text = Bank of Oslo won O\n1\tBank\tB-ORG\t-\tana\n2\tof\tI-ORG\t-\tana\n"
    "3\tOslo\tI-ORG\tB-OTH\tana\n4\twon\tO\n5\t#1\tB-O\t-\tana\n",
    "aligned by hand": "# A remark\n Bank  B-ORG\n of    I-ORG\n Oslo  E-ORG\n won O \n #1 O\t\n",
}
NESTED = {
    "stacked": "Bank B-ORG\nof I-ORG\nOslo I-ORG|B-LOC\nwon O\n#1 O\n",
    "layers": "1 Bank B-ORG O\n2 of I-ORG O\n3 Oslo I-ORG B-LOC\n4 won O O\n5 #1 O O\n",
}


@pytest.mark.parametrize("name", [*FLAT, *NESTED])
def test_the_columns_are_found_in_each_layout(tmp_path, name):
    (sentence,) = sentences(save(tmp_path / "a", (FLAT | NESTED)[name]), "columns")
    assert sentence.words == WORDS
    assert spans_in(sentence) == ([BANK] if name in FLAT else [BANK, OSLO])


def test_nested_spans_are_written_as_stacked_tags(tmp_path):
    documents = read(save(tmp_path / "a", NESTED["layers"]), "columns")
    assert written(documents, "columns") == NESTED["stacked"].replace(" ", "\t") + "\n"


def test_a_spreadsheets_quotation_marks_are_not_text(tmp_path):
    path = save(tmp_path / "a", '""""\tO\n"1,200"\tO\n"\tO\n"a"\tO\n')
    assert sentences(path, "columns")[0].words == ('"', "1,200", '"', '"a"')


def test_a_bad_line_costs_only_its_sentence(tmp_path, caplog):
    good = FLAT["two columns"]
    path = save(tmp_path / "a", "\n".join([good, good.replace("won\tO", "won\t0"), good]))
    assert len(sentences(path, "columns", report := Report())) == 2
    assert "a:10: column 2 has '0'" in caplog.text and report.counts.total() == 1


def test_a_file_with_no_tags_is_refused(tmp_path):
    with pytest.raises(InputError, match="no column here has tags"):
        read(save(tmp_path / "a", "Kim PERSON\nleft NONE\n"), "columns")


def only_sentence(path, **settings):
    (instance,) = ColumnsReader(**settings).read(path)
    return sentence_of(instance)


def test_the_reader_can_take_the_chunks_for_a_task_of_their_own(tmp_path):
    path = save(tmp_path / "a", FLAT["CoNLL-2003"])
    sentence = only_sentence(path, task="chunks", tag_columns=[3])
    assert list(sentence.annotations) == ["chunks"]
    assert [label for label, _, _ in spans_in(sentence, "chunks")] == ["NP", "PP", "NP", "VP", "NP"]


def test_the_reader_renames_and_drops_labels_in_json_lines_too(tmp_path):
    path = save(tmp_path / "a", NESTED["stacked"])
    for source in (path, save(tmp_path / "a.jsonl", written(read(path, "columns"), "jsonl"))):
        sentence = only_sentence(source, labels={"LOC": "place", "ORG": None})
        assert spans_in(sentence) == [("place", 2, 3)]
