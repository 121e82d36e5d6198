"""`evaluate`: what it takes as data, and the predictions that it writes."""

import gzip
import json
import shutil

import pytest

from semparse_experiments.evaluation.readers import reader_for
from semparse_models.errors import InputError
from tests.command_line import allennlp
from tests.support import SAMPLE, json_lines, read, save, written

DM = SAMPLE / "dm/dev.sdp"


def as_json_lines(path, format_name):
    return written(read(SAMPLE / path, format_name), "jsonl")


def with_config(run_folder, folder, change):
    run = shutil.copytree(run_folder, folder / "run")
    config = json.loads((run / "config.json").read_text())
    change(config)
    save(run / "config.json", json.dumps(config))
    return run


@pytest.mark.parametrize(
    ("task", "path", "format_name", "scorer"),
    [
        ("frames", "framenet#train", "framenet", ["frames", "--ontology", SAMPLE / "framenet"]),
        ("dm", "dm/train.sdp", "sdp", ["sdp"]),
        ("trees", "trees/train.mrg", "brackets", ["brackets", "--gold-tags"]),
        ("propbank", "propbank/train.gold_conll", "propbank", ["propbank"]),
    ],
)
def test_score_gives_the_same_figures_for_its_predictions(
    archive, tmp_path, task, path, format_name, scorer
):
    text = as_json_lines(path, format_name)
    # With labels changed, the figures are neither 0 nor 1.
    for old, new in [('"Goods"', '"Time"'), ('"ARG2"', '"ARG3"'), ("(VP", "(ADJP")]:
        text = text.replace(old, new)
    # An entry with no annotation is not scored, and must keep its place.
    unannotated = {"id": "x", "text": "Hi", "sentences": [{"tokens": [{"start": 0, "end": 2}]}]}
    gold = save(tmp_path / "gold.jsonl", f"{json.dumps(unannotated)}\n{text}")
    system = tmp_path / "system.jsonl"
    flags = "--predictions-output-file", system, "--batch-size", 4
    evaluated = allennlp("evaluate", archive, gold, *flags).json()
    scored = allennlp("score", *scorer, gold, system, "--json").json()
    assert 0.3 < scored["f1"] < 1
    assert evaluated[f"{task}_f1"] == pytest.approx(scored["f1"])
    expected, found = (json_lines(file.read_text()) for file in (gold, system))
    assert [entry.get("id") for entry in found] == [entry.get("id") for entry in expected]


def test_a_corpus_in_its_own_format_needs_no_readers_name(archive, tmp_path):
    system, metrics = tmp_path / "system.jsonl.gz", tmp_path / "metrics.json"
    flags = "--predictions-output-file", system, "--output-file", metrics
    evaluated = allennlp("evaluate", archive, DM, *flags).json()
    assert evaluated == json.loads(metrics.read_text())
    ids = [entry["id"] for entry in json_lines(gzip.decompress(system.read_bytes()).decode())]
    assert ids == [document.id for document in read(DM, "sdp")]


def test_json_lines_are_scored_on_every_task_that_they_have(archive, tmp_path):
    text = as_json_lines("dm/dev.sdp", "sdp") + as_json_lines("trees/dev.mrg", "brackets")
    both = f"{save(tmp_path / 'mixed.jsonl', text)},{DM}"
    metrics = allennlp("evaluate", archive, both).json()
    assert metrics["mixed_dm_f1"] == metrics["dev_dm_f1"] and metrics["mixed_trees_f1"] > 0.5


@pytest.mark.parametrize(
    ("path", "reader"),
    [
        ("framenet#dev", "frames"),
        ("framenet/fulltext/Sample__Market.xml", "frames"),
        ("trees/dev.mrg", "trees"),
        ("propbank/dev.gold_conll", "propbank"),
        ("propbank/dev.factuality.jsonl", "factuality"),
        ("custom/recalls.marked", None),
    ],
)
def test_a_corpus_finds_its_reader_by_its_name(run_folder, path, reader):
    config = json.loads((run_folder / "config.json").read_text())
    assert reader_for(f"{SAMPLE}/{path}", config) == reader


def test_two_readers_of_one_format_are_not_guessed_between():
    readers = {"dm": "sdp", "psd": {"type": "sdp", "task": "psd"}, "trees": "treebank"}
    with pytest.raises(InputError, match="readers dm, psd it is for"):
        reader_for(str(DM), {"dataset_reader": {"readers": readers}})


def test_a_failure_leaves_earlier_predictions_and_the_data_alone(archive, tmp_path):
    earlier, broken = save(tmp_path / "out.jsonl", "kept"), save(tmp_path / "a.jsonl", "{")
    flags = "--predictions-output-file", earlier
    assert "a.jsonl:1" in allennlp("evaluate", archive, broken, *flags).refusal()
    assert "an input too" in allennlp("evaluate", archive, f"{earlier}#dev", *flags).refusal()
    assert "one file for each" in allennlp("evaluate", archive, f"{DM},{DM}", *flags).refusal()
    assert earlier.read_text() == "kept"


def test_what_limited_training_does_not_limit_scoring(run_folder, tmp_path):
    def limit(config):
        config["dataset_reader"]["readers"]["dm"]["max_instances"] = 2
        config["data_loader"] |= {"shares": {"dm": 0.5}, "held_out": {"sdp": [str(DM)]}}
        del config["validation_data_loader"]

    run = with_config(run_folder, tmp_path, limit)
    assert allennlp("evaluate", run, DM).json()["sentences_scored"] == 6
    asked = {"dataset_reader.readers.dm.max_instances": 3}
    assert allennlp("evaluate", run, DM, "-o", asked).json()["sentences_scored"] == 3


@pytest.mark.parametrize("section", ["evaluation", "validation_data_loader"])
def test_an_archives_evaluator_and_loader_import_nothing(run_folder, tmp_path, section):
    save(tmp_path / "other.py", "open('imported', 'w')")
    run = with_config(run_folder, tmp_path, lambda config: config[section].update(type="other.A"))
    assert "would import and run other.A" in allennlp("evaluate", run, DM, cwd=tmp_path).refusal()
    assert not (tmp_path / "imported").exists()
