"""The examples in the docs, run as they are written."""

import json
import re
import shutil

import pytest

from dataset_readers.formats import jsonl
from dataset_readers.formats.ontology import read_ontology
from semparse_models.structures.parts import span_index
from tests.command_line import allennlp
from tests.support import CONFIGS, ROOT, SAMPLE, examples, save


@pytest.fixture
def checkout(tmp_path, run_folder, monkeypatch):
    """A folder like a checkout after `make demo`."""
    shutil.copytree(CONFIGS, tmp_path / "training_configs")
    shutil.copytree(run_folder, tmp_path / "runs/demo")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_python_example(checkout, capsys):
    exec(*examples("json.md", "python"))
    frame, *trees = capsys.readouterr().out.splitlines()
    assert frame == "Commerce_sell"
    assert [tree[:7] for tree in trees] == ["(TOP (S"] * 2


def test_the_grammar_example(checkout):
    assert (
        allennlp(
            "train", "training_configs/grammar/sample.jsonnet", "-s", "runs/grammar", cwd=checkout
        ).status
        == 0
    )
    exec(*examples("grammars.md", "python"), names := {})
    assert names["is_whole"] and names["root"] == 1 and names["log_probability"] < 0
    assert names["spans"][span_index(0, 5), 0] == pytest.approx(1)


def test_the_solver_example(capsys):
    (code,) = examples("decoding.md", "python")
    exec(code)
    assert capsys.readouterr().out.splitlines() == re.findall("  # (.*)", code)


def test_the_json_examples(predictor, tmp_path):
    request, answer = map(json.loads, examples("json.md", "json"))
    assert jsonl.to_json(jsonl.from_json(answer)) == answer
    assert predictor.predict_json(request)["sentences"][0].keys() == answer["sentences"][0].keys()
    ontology = read_ontology(save(tmp_path / "frames.json", *examples("formats.md", "json")))
    assert ontology.evoked == {"sell.v": ["Commerce_sell"]}


def test_the_config_example(checkout):
    config = save(checkout / "training_configs/own.jsonnet", *examples("training.md", "jsonnet"))
    env = {"TREEBANK_TRAIN": SAMPLE / "trees/train.mrg", "TREEBANK_DEV": SAMPLE / "trees/dev.mrg"}
    small = {"data_loader.batch_size": 2}  # The sample would be one batch.
    result = allennlp("train", config, "-s", checkout / "own", "--overrides", small, env=env)
    assert result.status == 0, result.err
    assert json.loads((checkout / "own/metrics.json").read_text())["best_validation_trees_f1"] > 0


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\(([\w./]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in ["", *(heading.replace(" ", "-") for heading in headings)], page
