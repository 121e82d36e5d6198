import json
from itertools import pairwise
from statistics import mean, stdev

import pytest
from lxml import etree, html
from matplotlib.figure import Figure

from semparse_experiments.comparisons import comparison_cells
from semparse_experiments.paper import tables
from semparse_experiments.paper.reproduce import Recipe
from semparse_experiments.report import plots
from semparse_experiments.sweeps.plan import plan
from semparse_experiments.sweeps.study import read_study
from tests.command_line import allennlp, started
from tests.support import CONFIGS, SAMPLE, json_lines, save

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


@pytest.fixture
def variables(tmp_path, monkeypatch):
    paths = {
        "FRAMENET_DIR": SAMPLE / "framenet",
        "SDP_TRAIN": SAMPLE / "dm/train.sdp",
        "SDP_DEV": SAMPLE / "dm/dev.sdp",
        "WORD_VECTORS": save(tmp_path / "vectors.txt", "the 0.1 0.2 0.3\n"),
    }
    for name, path in paths.items():
        monkeypatch.setenv(name, str(path))
    return paths


@pytest.mark.parametrize(
    ("fraction", "epochs"), [(1, 30), (0.7, 21), (0.5, 15), (0.25, 9), (0.01, 3)]
)
def test_a_fraction_keeps_the_shape_of_the_schedule(variables, fraction, epochs):
    config = Recipe(1, fraction, {}).study(["noctp"]).systems["noctp"]
    trainer = config["trainer"]
    assert trainer["num_epochs"] == 3 * trainer["learning_rate_scheduler"]["step_size"] == epochs
    passes = {name: share * epochs for name, share in config["data_loader"]["shares"].items()}
    whole = {"frames": 40.5, "exemplars": 10.5, "dm": 30}
    assert passes == pytest.approx({name: count * fraction for name, count in whole.items()})


def test_the_study_has_shared_pruners_and_an_ensemble_of_two_seeds(variables, tmp_path):
    study = read_study(CONFIGS / "paper/study.jsonnet")
    assert [run.name for run in plan(study, tmp_path, ["full"])] == ["pruners", "full-1"]
    study.seeds = 4
    ensembles = [run for run in plan(study, tmp_path) if run.system == "ensemble"]
    assert [list(run.needs) for run in ensembles] == [["full-1", "full-2"], ["full-3", "full-4"]]


def test_a_folder_of_configs_needs_only_those_of_the_chosen_systems(variables, tmp_path):
    basic = json.dumps(str(CONFIGS / "paper/basic.jsonnet"))
    save(tmp_path / "basic.jsonnet", f"(import {basic}) {{model+: {{pruner: null}}}}")
    study = Recipe(1, 0.5, {}, tmp_path, "{'trainer.num_epochs': 60}").study(["basic"])
    (run,) = plan(study, tmp_path)
    assert run.config["trainer"]["num_epochs"] == 30


def test_the_papers_figures_stand_beside_those_of_their_release_and_split():
    figures = dict.fromkeys(["precision", "recall", "f1", "accuracy", "ambiguous_accuracy"], 0.5)
    figures["authors_f1"] = 0.6
    summary = {"results": {"basic": [{"frames": figures}]}, "comparisons": [], "fraction": 1}
    summary["fractions"] = {"basic": 0.5}
    old, new, dev = (
        tables.markdown(summary | {"release": release, "split": split})
        for release, split in (("1.5", "test"), ("1.7", "test"), ("1.7", "dev"))
    )
    assert "| 50.0 (75.3) | 60.0 |\n\n## Table 3" in old and "50.0 (76.3) |\n" in old
    assert "Table 4" in new and "| 50.0 (75.0) | 50.0 (88.6) |" in new
    assert "50.0 (" not in dev and "BASIC is at 0.5 of the schedule." in dev


def test_a_difference_that_rounds_to_zero_has_no_minus():
    comparison = {"difference": -0.00001, "low": -0.005, "high": 0.00512, "p": 0.99}
    assert comparison_cells(comparison) == ["+0.00", "-0.50 to +0.51", "0.9900"]


def test_commands_that_share_a_folder_fill_one_set_of_tables(tmp_path, variables):
    command = "reproduce", "-s", tmp_path, "--fraction", 0.02
    command += "--overrides", {"model.encoder.hidden_dim": 8}
    test_set = "--sdp-id", variables["SDP_DEV"]
    with started(*command, *test_set, "--systems", "dm,noctp") as (other, _, log):
        basic = allennlp(*command, "--systems", "basic")
        other.join()
        assert (other.exitcode, basic.status) == (0, 0), log.read_text() + basic.err
    text = (tmp_path / "tables.md").read_text()
    assert all(f"| {name} | 1 |" in text for name in ("BASIC", "DM alone", "NoCTP"))

    command += test_set
    result = allennlp(*command, "--systems", "ensemble")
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
    again = allennlp(*command)
    assert again.out == result.out and again.err.count(f"Training {tmp_path}") == 1
    assert "another config" in allennlp(*command, "--fraction", 0.03).refusal()
