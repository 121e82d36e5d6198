"""The examples in the docs, run as they are written."""

import json
import re

import pytest

from semparse_models.formats import jsonl
from semparse_models.formats.corpora.ontology import read_ontology
from semparse_models.structures.parts import span_index
from tests.command_line import allennlp, shell
from tests.support import ROOT, SAMPLE, examples, save


def test_the_python_example(checkout, capsys):
    exec(*examples("json.md", "python"))
    frame, *trees = capsys.readouterr().out.splitlines()
    assert frame == "Commerce_sell"
    assert [tree[:7] for tree in trees] == ["(TOP (S"] * 2


def test_the_parsing_examples(checkout, capsys):
    table, _ = (shell(script, checkout) for script in examples("parsing.md", "sh"))
    assert "Commerce_sell" in table
    assert (checkout / "runs/sales.csv").read_text().count("\n8,Kim sold the boat to Sam.,") == 3
    for code in examples("parsing.md", "python"):
        exec(code)
        assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", code, re.MULTILINE)


def test_the_guide_to_events(checkout, capsys):
    every, _, counts, family = (shell(script, checkout) for script in examples("events.md", "sh"))
    assert "negated (not)" in every and "uncertain (plans)" in every
    assert counts.split(None, 1) == ["2", '"agent_head": "Acme Corp"\n']
    assert family.count("Assailant: ") == 2
    (code,) = examples("events.md", "python")
    exec(code)
    assert (checkout / "buyers.png").read_bytes().startswith(b"\x89PNG")
    assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", code, re.MULTILINE)


def test_the_example_of_comparing_systems(checkout):
    shell(*examples("paper.md", "sh"), checkout)
    report = json.loads((checkout / "runs/report/report.json").read_text())
    assert list(report["tasks"]["frames"]["systems"]) == ["demo", "english"]


def test_the_guide_to_comparing_systems(tmp_path):
    save(tmp_path / "study.jsonnet", *examples("experiments.md", "jsonnet"))
    _, tables = (shell(script, tmp_path) for script in examples("experiments.md", "sh"))
    assert tables.count("| with_dm | 3 |") == tables.count("| with_dm | alone | frames_f1 |") == 2
    summary = json.loads((tmp_path / "runs/study/tables.json").read_text())
    assert [comparison["data"] for comparison in summary["comparisons"]] == ["dev", "test"]
    assert all(0 < comparison["p"] <= 1 for comparison in summary["comparisons"])
    assert (tmp_path / "runs/study/plot.svg").exists()


@pytest.mark.slow
def test_the_examples_of_long_runs(checkout):
    for script in examples("long-runs.md", "sh"):
        shell(script, checkout)
    assert "Commerce_sell" in (checkout / "runs/parsed/00000-000000.jsonl").read_text()
    assert (checkout / "runs/two/model.tar.gz").exists()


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


def test_the_examples_of_seeds_and_callbacks(checkout):
    save(checkout / "my_callbacks.py", *examples("training.md", "python"))
    seeded, with_callback = examples("training.md", "sh")
    shell(seeded, checkout)
    assert json.loads((checkout / "runs/seed-2/config.json").read_text())["pytorch_seed"] == 2
    shell(with_callback, checkout)
    lines = (checkout / "runs/logged/dm_f1.tsv").read_text().splitlines()
    assert [line.split()[0] for line in lines] == ["0", "1"]


def test_the_propbank_examples(checkout):
    table, scores = (shell(script, checkout) for script in examples("propbank.md", "sh"))
    assert "sell.01" in table and "100.00" in scores
    config = save(checkout / "training_configs/own.jsonnet", *examples("propbank.md", "jsonnet"))
    env = {"PROPBANK_FRAMES": SAMPLE / "propbank/frames"}
    for split in ("train", "dev"):
        env[f"PROPBANK_{split.upper()}"] = SAMPLE / f"propbank/{split}.gold_conll"
        env[f"FACTUALITY_{split.upper()}"] = SAMPLE / f"propbank/{split}.factuality.jsonl"
    short = {"trainer.num_epochs": 1}
    result = allennlp("train", config, "-s", checkout / "own", "--overrides", short, env=env)
    assert result.status == 0, result.err
    metrics = json.loads((checkout / "own/metrics.json").read_text())
    assert {"validation_propbank_f1", "validation_propbank_factuality_mean_error"} <= metrics.keys()


def test_the_migration_examples(checkout, capsys):
    for code in examples("migrating.md", "python"):
        exec(code)
        assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", code, re.MULTILINE)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(errors="ignore").lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert anchor in {"", *anchors_of(target)}, f"{page.name} links to {path}#{anchor}"
