import json
from itertools import pairwise
from statistics import mean, stdev

import pytest
from lxml import etree, html
from matplotlib.figure import Figure

from semparse_cli.paper import tables
from semparse_cli.paper.runs import shorten
from semparse_experiments.comparisons import comparison_cells
from semparse_experiments.report import plots
from tests.command_line import allennlp
from tests.support import SAMPLE, json_lines, save

FRAMES = f"{SAMPLE}/framenet#dev"


def report(folder):
    return json.loads((folder / "report.json").read_text())["tasks"]


def test_a_report_has_the_official_scores_and_keeps_names_as_text(archive, tmp_path):
    parsed = allennlp("parse", FRAMES, "--from", "framenet", "--model", archive).out
    good, documents = save(tmp_path / "good.jsonl", parsed), json_lines(parsed)
    for document in documents:
        document["sentences"][0]["frames"][0]["arguments"][0]["role"] = "<i>"
    bad = save(tmp_path / "bad.jsonl", "\n".join(map(json.dumps, documents)))
    name = "_<script>$x$"
    result = allennlp("analyze", FRAMES, f"{name}={bad}", good, "--output", tmp_path / "out")
    assert result.status == 0, result.err
    frames = report(tmp_path / "out")["frames"]
    scores = [
        allennlp("score", "frames", FRAMES, own, "--json").json()["f1"] for own in (bad, good)
    ]
    assert [own["scores"]["f1"] for own in frames["systems"].values()] == scores
    (comparison,) = frames["comparisons"]
    assert comparison["difference"] == pytest.approx(scores[1] - scores[0])
    assert comparison["p"] < 0.01
    page = html.parse(tmp_path / "out/report.html").getroot()
    assert name in page.text_content() and "→ <i>" in page.text_content()
    assert len(page.findall(".//img")) == 2 and not page.xpath("//script | //i")
    assert name in etree.parse(tmp_path / "out/lengths.svg").getroot().itertext()

    options = "--ontology", SAMPLE / "framenet", "--output", tmp_path / "all"
    assert allennlp("analyze", good, bad, *options).status == 0
    assert list(report(tmp_path / "all")) == ["frames", "dm", "trees"]


def test_the_labels_of_long_arguments_do_not_collide(monkeypatch):
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    bins = [
        {"shortest": low, "longest": end - 1, "precision": 0.5, "recall": 0.5}
        for low, end in pairwise([1, 2, 3, 5, 7, 11, 17, 27, 43, 69, 110])
    ]
    plots.lengths({"one": {"by_length": bins}})
    figures[0].draw_without_rendering()
    boxes = [label.get_window_extent() for label in figures[0].axes[0].get_xticklabels()]
    assert len(boxes) == 10 and not any(left.overlaps(right) for left, right in pairwise(boxes))


@pytest.mark.parametrize(("task", "gold"), [("dm", "dm/dev.sdp"), ("trees", "trees/dev.mrg")])
def test_a_report_on_graphs_or_trees(tmp_path, task, gold):
    text = (SAMPLE / gold).read_text().replace("ARG2", "ARG3").replace("(VP", "(XP")
    result = allennlp("analyze", SAMPLE / gold, save(tmp_path / "a", text), "--output", tmp_path)
    assert result.status == 0, result.err
    (entry,) = report(tmp_path)[task]["systems"].values()
    (commonest, *_), *_ = entry["confusions"].values()
    assert (commonest["gold"], commonest["system"]) in [("ARG2", "ARG3"), ("VP", "XP")]


@pytest.mark.parametrize(("fraction", "epochs"), [(1, 30), (0.5, 15), (0.25, 9), (0.01, 3)])
def test_a_fraction_keeps_the_shape_of_the_schedule(fraction, epochs):
    trainer = {"num_epochs": 30, "learning_rate_scheduler": {"step_size": 10}}
    loader = {"shares": {"b": 0.35}}
    shorten({"trainer": trainer, "data_loader": loader, "train_data_path": "ab"}, fraction)
    assert trainer == {"num_epochs": epochs, "learning_rate_scheduler": {"step_size": epochs / 3}}
    passes = [share * epochs for share in loader["shares"].values()]
    assert passes == pytest.approx([30 * fraction, 10.5 * fraction])


def test_the_papers_figures_stand_beside_those_of_their_release_and_split():
    figures = dict.fromkeys(["precision", "recall", "f1", "accuracy", "ambiguous_accuracy"], 0.5)
    figures["authors_f1"] = 0.6
    summary = {"results": {"basic": [{"frames": figures}]}, "comparisons": [], "fraction": 1}
    old, new, dev = (
        tables.markdown(summary | {"release": release, "split": split})
        for release, split in (("1.5", "test"), ("1.7", "test"), ("1.7", "dev"))
    )
    assert "| 50.0 (75.3) | 60.0 |\n\n## Table 3" in old and "50.0 (76.3) |\n" in old
    assert "Table 4" in new and "| 50.0 (75.0) | 50.0 (88.6) |" in new
    assert "50.0 (" not in dev


def test_a_difference_that_rounds_to_zero_has_no_minus():
    comparison = {"difference": -0.00001, "low": -0.005, "high": 0.00512, "p": 0.99}
    assert comparison_cells(comparison) == ["+0.00", "-0.50 to +0.51", "0.9900"]


def test_one_command_runs_the_set_and_goes_on_where_it_stopped(tmp_path):
    env = {
        "FRAMENET_DIR": SAMPLE / "framenet",
        "SDP_TRAIN": SAMPLE / "dm/train.sdp",
        "SDP_DEV": SAMPLE / "dm/dev.sdp",
        "WORD_VECTORS": save(tmp_path / "vectors.txt", "the 0.1 0.2 0.3\n"),
    }
    command = "reproduce", "-s", tmp_path, "--fraction", 0.02, "--sdp-id", env["SDP_DEV"]
    command += "--overrides", {"model.encoder.hidden_dim": 8}
    result = allennlp(*command, env=env)
    assert result.status == 0, result.err
    assert result.out == (tmp_path / "tables.md").read_text()
    summary = json.loads((tmp_path / "tables.json").read_text())
    assert {k: len(runs) for k, runs in summary["results"].items()} == dict.fromkeys(
        tables.NAMES, 1
    ) | {"full": 2}
    scores = [100 * run["frames"]["f1"] for run in summary["results"]["full"]]
    assert f"| {mean(scores):.1f} ± {stdev(scores):.1f} |" in result.out
    official = allennlp("evaluate", tmp_path / "full-2", {"frames": f"{SAMPLE}/framenet#test"})
    assert 100 * official.json()["frames_f1"] == pytest.approx(scores[1])
    (predictions,) = (tmp_path / "full-2").glob("framenet.test.*.jsonl")
    flags = "--any-frame", "--each-piece", "--json"
    lenient = allennlp("score", "frames", f"{SAMPLE}/framenet#test", predictions, *flags).json()
    assert summary["results"]["full"][1]["frames"]["authors_f1"] == lenient["f1"]
    assert "FULL against NoCTP | id" in result.out

    (tmp_path / "dm-1/model.tar.gz").unlink()
    again = allennlp(*command, env=env)
    assert again.out == result.out and again.err.count(f"Training {tmp_path}") == 1
    assert "another config" in allennlp(*command, "--fraction", 0.03, env=env).refusal()
