"""`allennlp events` and `predictor.events`."""

import csv
import io

import openpyxl
import pytest
from distributed import LocalCluster

import predictors
from semparse_models.archives.names import SHIPPED
from semparse_models.errors import InputError
from tests.command_line import allennlp
from tests.support import assert_same, json_lines, save

#: A status rests on the tree, and the sample's treebank has no negation to learn from. So tests of
#: statuses use the shipped model, whose weights are fixed.
TEXTS = ["Kim sold the boat to Sam.", "Lee did not sell the car."]


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def events(archive, *arguments):
    result = allennlp("events", "--model", archive, *arguments)
    assert result.status == 0, result.err
    return result.out


def test_the_command_and_the_predictor_give_the_same_rows(tmp_path):
    rows = list(predictors.load(SHIPPED).events(TEXTS))
    assert [(row["id"], row["agent"], row["predicate"], row["status"]) for row in rows] == [
        (0, "Kim", "sell", "asserted"),
        (1, "Lee", "sell", "negated"),
    ]
    texts = save(tmp_path / "texts.txt", "\n".join(TEXTS))
    written = json_lines(events(SHIPPED, texts, "--from", "lines", "--to", "jsonl"))
    assert_same(written, [row | {"id": row["id"] + 1, "meta": None} for row in rows])


def test_the_predictor_streams(predictor):
    def texts():
        yield TEXTS[0]
        raise AssertionError("the second text was read before the first row was given")

    assert next(predictor.events(texts(), batch_size=1))["target"] == "sold"


def test_frames_and_a_status_select_rows_and_add_columns():
    options = "--frames", "Commerce_sell", "--status", "asserted"
    (row,) = table(events(SHIPPED, "--text", " ".join(TEXTS), *options))
    assert (row["Seller"], row["Buyer"], row["Buyer_head"]) == ("Kim", "to Sam", "Sam")


def test_the_table_for_a_terminal():
    sentence, _, row = events(SHIPPED, "--text", TEXTS[1], "--to", "table").strip().splitlines()
    assert (sentence, " ".join(row.split())) == (TEXTS[1], "negated (not) Lee sell the car")


def test_spreadsheets_keep_a_users_columns_as_text(archive, tmp_path):
    source = save(tmp_path / "in.csv", f"note,text\n=1+1,{TEXTS[0]}\ncafé,{TEXTS[1]}\n")
    for name in ("out.csv", "out.xlsx"):
        events(archive, source, "--output", tmp_path / name)
    content = (tmp_path / "out.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")  # Without it, Excel does not read UTF-8.
    assert [row["note"] for row in table(content.decode())] == ["'=1+1", "café"]
    _, *notes = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in notes] == [("=1+1", "s"), ("café", "s")]


def test_a_cluster_gives_the_same_rows(tmp_path):
    texts = save(tmp_path / "texts.txt", "\n".join(TEXTS * 2))
    options = texts, "--from", "lines", "--to", "jsonl", "--status", "negated"
    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **places) as cluster:
        on_cluster = "--cluster", cluster.scheduler_address, "--shard-size", 2
        events(SHIPPED, *options, *on_cluster, "--output", tmp_path / "out")
    shards = sorted((tmp_path / "out").glob("*.jsonl"))
    rows = json_lines("".join(shard.read_text() for shard in shards))
    assert len(shards) == len(rows) == 2
    assert_same(rows, json_lines(events(SHIPPED, *options)))


def test_a_lexicon_sends_a_word_to_a_frame_or_silences_it(predictor):
    def frames(text, **options):
        return [(row["target"], row["frame"]) for row in predictor.rows([text], **options)][:1]

    text = "Kim flogged the boat."
    assert frames(text) == []
    assert frames(text, lexicon={"flog": ["Commerce_sell"]}) == [("flogged", "Commerce_sell")]
    assert frames(TEXTS[0], lexicon={"sell.v": ["Giving"]}) == [("sold", "Giving")]
    assert frames(TEXTS[0], lexicon={"sell.v": []}) == []
    assert frames(TEXTS[0], lexicon={"sell.n": []}) == [("sold", "Commerce_sell")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"flog.v": ["Commerce_sel"]}', "did you mean Commerce_sell"),
        ('{"flog.v": "Commerce_sell"}', "needs a list of frames"),
        ('{"flog.verb": []}', "no lexical unit"),
        ('{"flog": [], "flog": []}', "twice"),
        ('{\n"flog" []}', "words.json:2: not JSON"),
    ],
)
def test_a_faulty_lexicon_is_refused(predictor, tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        next(predictor.events(TEXTS, lexicon=save(tmp_path / "words.json", content)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"status": "true"}, "a status is asserted, negated, uncertain"),
        ({"tasks": "propbank"}, "read off the task trees"),
        ({"family": "Giving"}, "no families"),
    ],
)
def test_options_that_cannot_work_are_refused(predictor, options, message):
    with pytest.raises(InputError, match=message):
        next(predictor.events(TEXTS, **options))
