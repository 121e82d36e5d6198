"""`parse` and `convert` on the kinds of file that users have, one or many at a time."""

import csv
import io
import json
import os

import pytest
from distributed import LocalCluster
from openpyxl import Workbook, load_workbook

from semparse_models.formats.corpora.brackets import parse_tree
from tests.command_line import allennlp, started
from tests.formats.test_conllu import TREEBANK
from tests.support import json_lines, save

SOLD, ATE = "Kim sold the boat to Sam.", "Zoë ate an apple."


@pytest.fixture
def parse(archive, tmp_path):
    return lambda *flags, **options: allennlp(
        "parse", "--model", archive, *flags, cwd=tmp_path, **options
    )


def table_in(path):
    if path.suffix == ".xlsx":
        rows = load_workbook(path).active.iter_rows(values_only=True)
        return [["" if value is None else str(value) for value in row] for row in rows]
    assert path.read_bytes().startswith(b"\xef\xbb\xbf") and b"\r\r" not in path.read_bytes()
    text = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.fixture
def folder(tmp_path):
    """The same two texts in a file of each kind."""
    objects = [{"id": "a", "text": SOLD, "post": 1}, {"id": "b", "text": ATE, "target": "Zoë"}]
    save(tmp_path / "in/a.CSV", f"id;text;file\r\na;{SOLD};x\r\nb;{ATE};y\r\n")
    save(tmp_path / "in/b.tsv", f"id\ttext\na\t{SOLD}\nb\t{ATE}\n")
    save(tmp_path / "in/c.json", json.dumps(objects, indent=1))
    save(tmp_path / "in/d.NDJSON", "\n".join(map(json.dumps, objects)))
    book = Workbook()
    for row in (["id", "text"], ["a", SOLD], ["b", ATE]):
        book.active.append(row)
    book.save(tmp_path / "in/e.xlsx")
    save(tmp_path / "in/~$e.xlsx", "Excel's lock")
    save(tmp_path / "in/f.xls", "An old workbook")
    return [f"in/{name}" for name in ("a.CSV", "b.tsv", "c.json", "d.NDJSON", "e.xlsx")]


def test_each_file_of_a_folder_is_read_by_its_name(parse, folder):
    result = parse("in")
    assert result.status == 0 and "f.xls: left out" in result.err
    assert [
        (answer["file"], answer["id"], answer["text"]) for answer in json_lines(result.out)
    ] == [(file, *row) for file in folder for row in (("a", SOLD), ("b", ATE))]


def test_each_kind_of_table_has_the_same_cells(parse, folder, tmp_path):
    for name in ("out.csv", "out.tsv", "out.xlsx"):
        assert parse(folder[0], folder[2], "--output", name).status == 0
    header, *rows = table_in(tmp_path / "out.csv")
    assert header[:6] == ["id", "input_file", "post", "input_target", "file", "sentence"]
    assert rows[0][:6] == ["a", "x", "", "", "in/a.CSV", SOLD]
    assert rows[-1][:6] == ["b", "", "", "Zoë", "in/c.json", ATE]
    assert table_in(tmp_path / "out.tsv") == [header, *rows]
    assert [row[:7] for row in table_in(tmp_path / "out.xlsx")] == [
        row[:7] for row in [header, *rows]
    ]


def test_workers_write_the_rows_that_one_process_does(parse, folder, tmp_path):
    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **places) as cluster:
        flags = "--to", "xlsx", "--output", "shards", "--cluster", cluster.scheduler_address
        result = parse(*folder, *flags)
    assert result.status == 0, result.err
    parse(*folder, "--output", "out.xlsx")
    header, *rows = (row[:7] for row in table_in(tmp_path / "out.xlsx"))
    shards = [table_in(path) for path in sorted(tmp_path.glob("shards/*.xlsx"))]
    assert [shard[0][:7] for shard in shards] == [header] * 5
    assert [row[:7] for shard in shards for row in shard[1:]] == rows


def test_convert_spreads_meta_as_parse_does(parse, folder):
    analyses = parse(*folder[:2], "--tasks", "frames").out
    converted = allennlp("convert", "-", "--from", "jsonl", "--to", "csv", stdin=analyses).out
    assert converted == parse(*folder[:2], "--to", "csv").out
    assert converted.startswith("id,input_file,file,sentence,")


def test_an_error_names_its_file(parse, tmp_path):
    save(tmp_path / "a.txt", SOLD)
    save(tmp_path / "b.json", '[\n"Go",\n{"id": 7}\n]')
    result = parse("a.txt", "b.json")
    *_, error = json_lines(result.out)
    assert (result.status, error["file"], error["line"], error["id"]) == (3, "b.json", 3, 7)
    result = parse("a.txt", "b.json", "--to", "table")
    assert result.out.startswith(f"==> a.txt <==\n{SOLD}") and "b.json:3: " in result.err


def test_a_named_encoding_is_used_and_a_missing_one_is_asked_for(parse, tmp_path):
    (tmp_path / "a.csv").write_bytes(f"text\n{ATE}\n{ATE}\n".encode("cp1252"))
    assert [row["text"] for row in json_lines(parse("a.csv", "--encoding", "cp1252").out)] == [
        ATE
    ] * 2
    refused = parse("a.csv")
    assert refused.out == "" and refused.err.count("--encoding") == 1
    assert "a.csv:2: not UTF-8" in refused.refusal()


def test_a_delimiter_or_a_text_field_says_how_to_read(parse):
    assert parse("--delimiter", "^", stdin=f"n^text\n1^{SOLD}").json()["meta"] == {"n": "1"}
    line = json.dumps({"id": 4, "body": SOLD, "tokens": 6})
    answer = parse("--from", "jsonl", "--text-field", "body", stdin=line).json()
    assert (answer["id"], answer["text"], answer["meta"]) == (4, SOLD, {"id": 4, "tokens": 6})


def test_a_tree_file_is_read_as_trees_and_markup_gets_a_warning(parse, tmp_path):
    save(tmp_path / "a.TREE", "(S (NP (NNP Kim)) (VP (VBD left)))")
    save(tmp_path / "b.conll", "1\tKim")
    result = parse("a.TREE", "b.conll")
    assert json_lines(result.out)[0]["text"] == "Kim left"
    assert "b.conll: its markup is parsed as text" in result.err


def test_an_output_has_the_format_of_its_name_or_is_refused(archive, tmp_path):
    events = "events", "--model", archive, "--text", SOLD, "--output"
    assert allennlp(*events, tmp_path / "a.json").status == 0
    assert json.loads((tmp_path / "a.json").read_text())[0]["target"] == "sold"
    assert "does not write conllu" in allennlp(*events, tmp_path / "a.conllu").refusal()


def test_conllu_comes_out_with_the_ids_tokens_and_spaces_that_it_had(parse, tmp_path):
    def kept(text):
        rows = (line.split("\t") for line in text.splitlines())
        return [(*row[:2], "SpaceAfter=No" in row[-1]) for row in rows]

    result = parse(save(tmp_path / "a.conllu", TREEBANK), "--to", "conllu")
    assert kept(result.out) == kept(TREEBANK)


def test_each_spelling_of_a_mark_gets_one_analysis(parse):
    lines = "Kim -LRB- Lee -RRB- sold `` it '' .\nKim ( Lee ) sold \" it \" ."
    escaped, plain = (
        answer["sentences"][0] for answer in json_lines(parse("--from", "tokens", stdin=lines).out)
    )
    assert escaped["dependencies"] == plain["dependencies"]
    assert parse_tree(escaped["tree"]).brackets == parse_tree(plain["tree"]).brackets
    assert [frame["confidence"] for frame in escaped["frames"]] == pytest.approx(
        [frame["confidence"] for frame in plain["frames"]], abs=0.001
    )


def test_framenet_xml_has_the_numbers_of_the_release_that_is_named(parse, tmp_path):
    save(tmp_path / "fn/frameIndex.xml", '<a><frame ID="7" name="Commerce_sell"/></a>')
    save(tmp_path / "fn/luIndex.xml", '<a><lu ID="9" name="sell.v" frameName="Commerce_sell"/></a>')
    flags, numbers = ("--text", SOLD, "--to", "framenet"), 'frameID="7" luID="9"'
    assert numbers in parse(*flags, env={"FRAMENET_DIR": "fn"}).out
    bare = parse(*flags, env={"FRAMENET_DIR": None})
    assert "luID" not in bare.out and "--framenet FOLDER" in bare.err
    convert = "convert", save(tmp_path / "a.xml", bare.out), "--from", "framenet", *flags[2:]
    assert numbers in allennlp(*convert, "--framenet", tmp_path / "fn").out
    assert "not a FrameNet release" in allennlp(*convert, "--framenet", tmp_path).refusal()


def test_a_killed_parse_leaves_no_file(archive, tmp_path):
    os.mkfifo(pipe := tmp_path / "in.txt")
    flags = pipe, "--model", archive, "--batch-size", 1, "--output", tmp_path / "out.jsonl"
    # The input is opened after the output, so the run has begun once the pipe is open.
    with started("parse", *flags) as (process, *_), pipe.open("w"):
        process.kill()
        process.join()
    assert list(tmp_path.iterdir()) == [pipe]


def test_a_repeated_flag_adds_to_the_first(parse):
    flags = "--frames", "Ingestion", "--frames", "Commerce_sell", "--text", SOLD, "--text", ATE
    frames = [answer["sentences"][0]["frames"] for answer in json_lines(parse(*flags).out)]
    assert [frame["frame"] for (frame,) in frames] == ["Commerce_sell", "Ingestion"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["a.xls"], ".xls files are neither read nor written; use .xlsx or .csv"),
        (["a.csv", "--output", "b.ods"], ".ods files are neither"),
        (["a.csv", "--from", "lines", "--delimiter", ";"], "give --from csv"),
        (["a.csv", "--text", "Go"], "not both"),
        (["a.csv"], "a.csv:3: a quotation mark opens a cell"),
    ],
)
def test_a_mistake_is_refused_before_any_output(parse, tmp_path, flags, message):
    save(tmp_path / "a.xls", "")
    save(tmp_path / "a.csv", 'id,text\n1,Go\n2,"Stop\n3,Wait\n')
    result = parse(*flags, "--batch-size", 1)
    assert message in result.refusal() and result.out == ""
