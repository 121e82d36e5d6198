import csv
import gzip
import io
import json
import random

import pytest

from predictors.files.writers import WRITERS
from semparse_models.formats import jsonl
from tests.command_line import allennlp
from tests.support import SAMPLE, assert_same, json_lines, read, save, written

SOLD, ATE = "Kim sold the boat to Sam.", "Lee ate an apple in the kitchen on Monday."


@pytest.fixture
def parse(archive):
    return lambda *flags, **options: allennlp("parse", "--model", archive, *flags, **options)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_paragraphs_come_back_in_order_as_predict_gives_them(parse, predictor):
    texts = [f"{ATE} Ana\nleft.", "Go", SOLD]
    result = parse("--batch-size", 2, stdin="\ufeff" + "\r\n \r\n\r\n".join(texts))
    assert (result.status, result.err) == (0, "")
    assert_same(json_lines(result.out), [predictor.predict_json({"text": own}) for own in texts])


def test_a_bad_line_gets_its_error_in_place(parse, tmp_path):
    lines = ['{"id": 1, "text": "Go"}', "", "{", '{"id": "x", "tokens": 3}', '{"sentence": "Go"}']
    path = tmp_path / "in put.jsonl.gz"
    path.write_bytes(gzip.compress("\n".join(lines).encode() + b"\n\xff\n"))
    result = parse(path, "--tasks", "dm")
    outputs = json_lines(result.out)
    assert result.status == 3
    assert [(own.get("id"), own.get("line")) for own in outputs] == [
        *((1, None), (None, 3), ("x", 4), (None, None), (None, 6))
    ]
    assert outputs[0]["sentences"][0].keys() == {"start", "end", "tokens", "dependencies", "tops"}


def test_csv_keeps_the_other_columns_and_runs_no_formula(parse, predictor, tmp_path):
    sheet = f'\ufeffframe;body;=n\r\n=1+1;"{SOLD}\r\n\r\nHm";-5\r\nshort\r\n@x;{ATE};\r\n'
    flags = "--text-field", "body", "--delimiter", ";", "--output", tmp_path / "out.csv"
    result = parse(save(tmp_path / "in.txt", sheet), *flags)
    assert result.status == 3 and "in.txt:5: the row has 1 cells" in result.err
    rows = rows_of((tmp_path / "out.csv").read_text("utf-8-sig"))
    expected = list(predictor.rows([SOLD, ATE]))
    given = [("'=1+1", "-5"), ("'@x", "")]
    assert {row["id"] for row in expected} == {0, 1}
    assert [(r["input_frame"], r["'=n"], r["frame"], r["role"], r["argument"]) for r in rows] == [
        (*given[r["id"]], r["frame"], r["role"], r["argument"]) for r in expected
    ]


def test_only_some_frames_from_lines(parse):
    flags = "--from", "lines", "--to", "csv", "--frames", "Ingestion,Giving"
    rows = rows_of(parse(*flags, "--text", f"{SOLD}\n\n{ATE}").out)
    assert {(row["id"], row["frame"]) for row in rows} == {("3", "Ingestion")}
    table = parse("--frames", "Ingestion", "--to", "table", "--text", f"{SOLD} {ATE}").out
    assert table.startswith(f"{ATE}\n  Ingestion") and SOLD not in table


@pytest.mark.parametrize("name", ["sdp", "conllu"])
def test_a_corpus_keeps_its_tokens(parse, tmp_path, name):
    gold = read(SAMPLE / "dm/dev.sdp", "sdp")
    result = parse(save(tmp_path / f"in.{name}", written(gold, name)), "--to", "tokens")
    assert result.out == written(gold, "tokens")


def test_what_xml_cannot_hold_costs_only_its_own_input(parse):
    result = parse("--from", "tokens", "--to", "framenet", stdin=f"Kim sold \x01\n{ATE}")
    assert result.status == 3 and "-:1: XML cannot hold" in result.err
    assert result.out.count("<sentence") == 1 and 'frameName="Ingestion"' in result.out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--frames", "commerce_sel"], "did you mean Commerce_sell"),
        (["--to", "sdp", "--tasks", "frames"], "holds the task dm"),
        (["--from", "csv"], "names no column 'text', only 'a', 'b'"),
        (["--batch-size", "0"], "1 or more"),
        (["--model", "nowhere.tar.gz"], "no such archive"),
    ],
)
def test_a_mistake_gets_one_message(parse, flags, message):
    assert message in parse(*flags, stdin="a,b\n").refusal()


def test_it_does_not_write_over_its_input(parse, tmp_path):
    path = save(tmp_path / "a.txt", SOLD)
    assert "this is an input too" in parse(path, "--output", path).refusal()
    assert path.read_text() == SOLD


def arbitrary_text(generator):
    words = [
        "Kim",
        "sold",
        "ate",
        "it",
        "can't",
        ".",
        "?",
        "(",
        "\n\n",
        "e\u0301",
        "\r\n",
        "=",
        "\t",
    ]
    limits = 0x80, 0x3000, 0x10000, 0x110000
    return "".join(
        generator.choice([*words, *[" "] * 8])
        if generator.random() < 0.7
        else chr(generator.randrange(generator.choice(limits)))
        for _ in range(generator.randrange(40))
    )


def test_any_unicode_gives_a_valid_analysis_by_parse_and_predict_alike(parse, predictor):
    generator = random.Random(0)
    inputs = [
        {generator.choice(["text", "sentence"]): arbitrary_text(generator)} for _ in range(300)
    ]
    # One batch on both sides, so that nonsense whose analyses tie is rounded alike.
    lines = "\n".join(map(json.dumps, inputs))
    outputs = parse("--from", "jsonl", "--batch-size", len(inputs), stdin=lines).out
    outputs = [json.loads(line) for line in outputs.split("\n")[:-1]]
    assert_same(outputs, predictor.predict_batch_json(inputs))
    # Reading an analysis checks that each span's text is the slice at its offsets.
    documents = list(map(jsonl.from_json, outputs))
    assert sum(len(s.frames) for document in documents for s in document.sentences) > 20
    for value, document in zip(inputs, documents, strict=True):
        assert [document.text] == list(value.values())
        words = [word for sentence in document.sentences for word in sentence.words]
        assert "".join(words) == "".join(document.text.split())
    for name in WRITERS.keys() - {"framenet", "semeval", "xlsx", "columns"}:  # It has no spans.
        assert written(documents, name)


def test_frames_are_found_by_any_form_of_a_word_or_by_name(archive):
    def names(*query):
        return list(allennlp("frames", *query, "--model", archive, "--json").json()["frames"])

    assert names("left") == ["Departing", "Giving"]
    assert names("commerce") == ["Commerce_buy", "Commerce_sell"]
    assert len(names()) == 6
    shown = allennlp("frames", "Giving", "--model", archive).out
    assert "Core              Donor, Theme, Recipient" in shown and "give.v, leave.v" in shown
    assert "did you mean Giving" in allennlp("frames", "Givin", "--model", archive).refusal()
