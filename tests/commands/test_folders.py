"""Nothing in a folder is lost, read twice or overwritten."""

import csv
import json
import os

import pytest
from distributed import LocalCluster

from predictors.files.input_files import ReadingOptions
from predictors.files.listing import list_files
from semparse_models.formats.codecs import WRITERS
from semparse_models.formats.source import Source
from tests.command_line import allennlp
from tests.formats.test_documents import pdf
from tests.support import SAMPLE, json_lines, read, save, written

SOLD, ATE = "Kim sold the boat to Sam.", "Ana ate an apple."


@pytest.fixture
def run(archive, tmp_path):
    return lambda command, *flags, **options: allennlp(
        command, "--model", archive, *flags, cwd=tmp_path, **options
    )


def parsed(run, text, format_name):
    return run("parse", "--text", text, "--to", format_name).out


def listed(*paths, output="out", **options):
    sources = [Source(path) for path in paths]
    listing = list_files(sources, ReadingOptions(**options), paths[0] / output, [])
    return [str(file.path.relative_to(paths[0])) for file in listing.files]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(("events", f"x.{suffix}") for suffix in ("csv", "xlsx", "json", "html", "txt")),
        *(("parse", f"x.{suffix}") for suffix in ("tsv", "jsonl.gz", "json", "conllu")),
        ("teach", "x.jsonl"),
    ],
)
def test_an_earlier_output_is_no_input_and_may_be_written_again(run, tmp_path, command, name):
    save(tmp_path / "in/a.txt", SOLD)
    for _ in range(2):
        result = run(command, "in", "--output", f"in/{name}")
        assert result.status == 0, result.err
    assert f"{name}: left out, as it is an earlier output" in result.err
    assert listed(tmp_path / "in") == ["a.txt"]


def test_a_corpus_is_no_earlier_output_and_a_folder_of_analyses_is_read(run, tmp_path):
    save(tmp_path / "in/a.txt", SOLD)
    save(tmp_path / "in/b.jsonl", written(read(SAMPLE / "dm/dev.sdp", "sdp"), "jsonl"))
    assert listed(tmp_path / "in") == ["a.txt", "b.jsonl"]
    save(tmp_path / "out/a.jsonl", run("parse", "in").out)
    assert run("events", "out", "--output", "out/events.jsonl").status == 0
    assert listed(tmp_path / "out") == ["a.jsonl"]
    assert "an input too" in run("parse", "out", "--output", "out/a.jsonl").refusal()


@pytest.mark.parametrize("source", ["a.txt", "a.csv", "a.conllu"])
def test_no_output_of_one_file_is_read_beside_it(run, tmp_path, caplog, source):
    text = "Kim (a <b>vet</b>) didn&#39;t sell it. " + " ".join(
        f"Ana ate {n} apples." for n in range(80)
    )
    contents = {"a.txt": text, "a.csv": f"id,text\n1,{text}"}
    save(tmp_path / "in" / source, contents.get(source) or parsed(run, text, "conllu"))
    save(tmp_path / "in/own.conllu", parsed(run, SOLD, "conllu"))
    names = ["0.conllu", "0.json", "0.jsonl.gz", "0.sdp", "0.mrg", "0.marked", "0.gold_conll"]
    for name in names:
        tasks = ["--tasks", "dm"] * ("json" in name)
        assert run("parse", f"in/{source}", *tasks, "--output", f"in/{name}").status == 0
    save(tmp_path / "in/0.out", run("parse", f"in/{source}", "--to", "conllu").out)
    save(tmp_path / "in/1.jsonl", run("teach", f"in/{source}", "--tasks", "dm").out)
    assert listed(tmp_path / "in") == [source, "own.conllu"]
    assert all(f"{name}: left out" in caplog.text for name in [*names, "0.out", "1.jsonl"])


@pytest.mark.parametrize(("source", "repeats"), [("a.txt", 0), ("a.csv", 80)])
def test_no_format_under_a_plain_name_is_read_beside_its_source(run, tmp_path, source, repeats):
    text = f"{SOLD} Kim (a vet) didn&#39;t sell it." + "".join(
        f" Ana ate {n} apples." for n in range(repeats)
    )
    save(tmp_path / "in" / source, f"id,text\n1,{text}" if source == "a.csv" else text)
    save(tmp_path / "a.jsonl", run("parse", f"in/{source}").out)
    analyses = read(tmp_path / "a.jsonl", "jsonl")
    for name in WRITERS.keys() - {"xlsx", "columns"}:
        save(tmp_path / f"in/0-{name}.txt", written(analyses, name))
    for number, flags in enumerate(
        [["events"], *(["parse", "--tasks", t] for t in ("dm", "trees"))]
    ):
        run(*flags, f"in/{source}", "--to", "table", "--output", f"in/{number}.txt")
    assert listed(tmp_path / "in") == [source]


def test_a_text_that_joins_others_is_a_copy_unless_it_is_short_or_adds_to_them(tmp_path):
    long = " ".join(f"Ana ate {n} apples." for n in range(90))
    texts = [SOLD, ATE, long, f"{SOLD} {ATE}", f"{long} Lee wept.", f"{ATE}\n{long}\n{SOLD}"]
    for number, text in enumerate(texts):
        os.utime(save(tmp_path / f"{number}.txt", text), (number, number))
    assert listed(tmp_path) == [f"{number}.txt" for number in range(5)]


def test_users_own_texts_that_resemble_outputs_or_each_other_are_read(tmp_path, caplog):
    texts = [
        "Great!",
        "Great!",
        "Great.",
        "Sales\n  North  45%  up\n\n",
        "( (a note) ) Go.",
        "[*x: y",
    ]
    for number, text in enumerate(texts):
        save(tmp_path / f"{number}.txt", text)
    assert len(listed(tmp_path)) == len(texts)
    assert "and both are read" in caplog.text


def test_predictions_are_not_read_beside_their_input_but_a_users_copy_is(archive, tmp_path):
    for name in ("a.jsonl", "b.jsonl"):
        save(tmp_path / name, '{"tokens": ["Oh", "!"]}\n{\n{"sentence": "Ah."}')
    allennlp("predict", archive, "a.jsonl", "--output-file", "c.jsonl", cwd=tmp_path)
    assert "sentences" in (tmp_path / "c.jsonl").read_text()
    assert listed(tmp_path) == ["a.jsonl", "b.jsonl"]


def test_a_file_beside_a_treebank_is_not_left_out_in_silence(tmp_path, caplog):
    for name in ("a.mrg", "b.txt"):
        save(tmp_path / name, "(S (VB Go))")
    assert listed(tmp_path, source_format="brackets") == ["a.mrg"]
    assert "b.txt: left out" in caplog.text


def test_the_file_that_the_shell_has_opened_for_the_output_is_no_input(tmp_path):
    save(tmp_path / "a.txt", SOLD)
    save(tmp_path / "out.csv", "")
    assert listed(tmp_path, output="out.csv") == ["a.txt"]


def test_an_output_that_would_pass_for_a_corpus_stays_out_of_the_folder(run, tmp_path):
    save(tmp_path / "in/a.txt", SOLD)
    assert "write it outside in" in run("parse", "in", "--output", "in/a.mrg").refusal()


@pytest.mark.parametrize("name", ["words.json", "in/a.csv", "in/README", "in/.hidden", "far/b.csv"])
def test_no_file_of_the_user_is_overwritten(run, tmp_path, name):
    contents = {"words.json": "{}", "in/README": "Sales.", "in/.hidden": "Mine."}
    contents |= dict.fromkeys(["in/a.csv", "far/b.csv"], f"text\n{SOLD}")
    for path, content in contents.items():
        save(tmp_path / path, content)
    (tmp_path / "in/link").symlink_to(tmp_path / "far")
    assert "an input too" in run("events", "in", "--lexicon", "words.json", "--output", name).err
    assert (tmp_path / name).read_text() == contents[name]


def test_a_lexicon_in_the_folder_is_no_input(run, tmp_path):
    save(tmp_path / "a.txt", SOLD)
    save(tmp_path / "words.json", '{"sell.v": []}')
    assert run("parse", ".", "--lexicon", "words.json").json()["file"] == "a.txt"


def test_links_are_followed_and_each_file_comes_once(tmp_path):
    folder = tmp_path / "in"
    for name in ("in/a.txt", "far/b.txt", "far/c.mrg", "beside.txt"):
        save(tmp_path / name, SOLD)
    links = {"in/far": "far", "in/far2": "far", "in/same.txt": "in/a.txt", "in/up": "."}
    for name, target in (links | {"far/back": "in", "in/gone": "x", "in/me": "in/me"}).items():
        (tmp_path / name).symlink_to(tmp_path / target)
    assert listed(folder, tmp_path / "far/b.txt") == ["a.txt", "far/b.txt", "far/c.mrg"]
    assert listed(folder, source_format="brackets") == ["far/c.mrg"]


def test_a_readme_is_an_input_only_among_prose(tmp_path):
    save(tmp_path / "README.md", "We sold these.")
    save(tmp_path / "a.txt", SOLD)
    assert listed(tmp_path) == ["README.md", "a.txt"]
    assert listed(tmp_path, text_field="review") == ["a.txt"]
    save(tmp_path / "b.csv", "text")
    assert listed(tmp_path) == ["a.txt", "b.csv"]


@pytest.fixture
def some_bad_files(tmp_path):
    contents = {
        "a.csv": 'text\n"Go\nStop\n',
        "b.csv": "name,age\n",
        "c.json": '[{"text": ',
        "d.mrg": "(S (NP",
        "e.pdf": pdf([]),
        "f.csv": f"text\n{SOLD}",
        "g.pdf": pdf([(10, 750, ATE)]),
    }
    for name, content in contents.items():
        save(tmp_path / "in" / name, content)
    return [(f"in/{name}", {"f.csv": SOLD, "g.pdf": ATE}.get(name)) for name in contents]


def test_a_bad_file_costs_a_folder_only_itself(run, some_bad_files):
    result = run("parse", "in")
    answers = json_lines(result.out)
    assert [(answer["file"], answer.get("text")) for answer in answers] == some_bad_files
    assert result.status == 3 and "a quotation mark" in answers[0]["error"]
    assert "no column 'body'" in run("parse", "in/b.csv", "in/f.csv", "--text-field", "body").err
    assert "has no text" in run("parse", "in/e.pdf").refusal()


def test_workers_read_documents_and_their_shards_are_no_inputs(run, some_bad_files, tmp_path):
    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **places) as cluster:
        flags = "--to", "json", "--output", "shards", "--cluster", cluster.scheduler_address
        assert run("parse", "in", *flags).status == 3
    shards = [json.loads(path.read_text()) for path in sorted(tmp_path.glob("shards/0*.json"))]
    assert [(answer["file"], answer.get("text")) for (answer,) in shards] == some_bad_files
    assert listed(tmp_path / "shards") == ["00005-000000.json", "00006-000000.json"]
    assert listed(tmp_path) == [name for name, _ in some_bad_files]


def test_teach_reads_a_folder_and_leaves_out_only_a_bad_input(run, tmp_path):
    frame = {"frame": "Giving", "target": {"text": "sold"}, "arguments": []}
    entries = [{"text": SOLD, "frames": [frame], "year": 1}, {"sentence": "go " * 501}]
    entries.append({"text": ATE, "targets": [{"text": "apple"}]})
    save(tmp_path / "in/a.csv", f"id,text\n7,{ATE}")
    save(tmp_path / "in/b.jsonl", "\n".join(map(json.dumps, entries)))
    result = run("teach", "in", "--min-confidence", 0, "--output", "taught.json")
    assert result.status == 3 and "b.jsonl:2: a sentence is over the limit" in result.err
    row, annotated, asked = read(tmp_path / "taught.json", "jsonl")
    assert (row.id, row.file, annotated.meta) == ("7", "in/a.csv", {"year": 1})
    assert [frame.name for frame in annotated.sentences[0].frames] == ["Giving"]
    assert [frame.name for frame in asked.sentences[0].frames] == ["Ingestion"]


@pytest.mark.parametrize("source", ["a.jsonl", "-"])
def test_other_keys_of_json_are_columns(run, tmp_path, source):
    objects = [{"id": 1, "text": SOLD, "day": "Monday", "status": "new"}]
    objects.append({"id": 2, "text": SOLD, "day": "Friday", "meta": {"id": 9}})
    lines = "\n".join(map(json.dumps, objects))
    save(tmp_path / "a.jsonl", lines)
    table = run("events", source, "--from", "jsonl", stdin=lines).out
    assert [row[:5] for row in csv.reader(table.splitlines())] == [
        ["id", "meta", "day", "input_status", "event"],
        ["1", "", "Monday", "new", "1"],
        ["2", '{"id": 9}', "Friday", "", "1"],
    ]


def test_an_array_has_errors_in_place_and_is_read_again(run, tmp_path):
    save(tmp_path / "a.jsonl", f'{{"text": "{SOLD}", "day": 1}}\n{{\n')
    assert run("parse", "a.jsonl", "--output", "b.json").status == 3
    analysis, error = json.loads((tmp_path / "b.json").read_text())
    assert analysis["meta"] == {"day": 1} and error["line"] == 2
    assert json_lines(run("parse", "b.json").out)[0]["text"] == SOLD
    assert run("events", "--text", "", "--to", "json").json() == []
