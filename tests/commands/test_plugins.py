"""The plugins of docs/plugins.md, outside the package, through each command."""

import json
import shutil

import httpx
import pytest

from tests.command_line import allennlp, shell
from tests.serving import serving
from tests.support import CONFIGS, SAMPLE, examples, json_lines, save

TASK, *OTHER_PARTS = examples("plugins.md", "python")
TEXT, ENTITIES = "Kim reached Lima", ["PERSON", "O", "PLACE"]
MODEL = "runs/entities/model.tar.gz"


@pytest.fixture(scope="module")
def task_folder(made_once):
    """A folder in which someone has followed the guide to adding a task."""

    def follow_the_guide(folder):
        shutil.copytree(CONFIGS, folder / "training_configs")
        save(folder / "my_task.py", TASK)
        save(folder / "entities.jsonnet", *examples("plugins.md", "jsonnet"))
        save(folder / "answer.json", shell(*examples("plugins.md", "sh"), folder))

    return made_once("plugin task", follow_the_guide)


@pytest.fixture
def parts_folder(tmp_path):
    save(tmp_path / "my_parts.py", "\n".join(OTHER_PARTS))
    save(tmp_path / ".allennlp_plugins", "my_parts\n")
    return tmp_path


def test_a_short_plugin_trains_beside_the_other_tasks_and_parses(task_folder):
    assert len(TASK.splitlines()) < 100
    metrics = json.loads((task_folder / "runs/entities/metrics.json").read_text())
    assert metrics["validation_entities_accuracy"] == 1
    assert all(metrics[f"validation_{task}_f1"] > 0.2 for task in ("frames", "dm", "trees"))
    (sentence,) = json.loads((task_folder / "answer.json").read_text())["sentences"]
    assert sentence["entities"] == ENTITIES and "tree" not in sentence


def test_evaluate_scores_a_plugins_task(task_folder, tmp_path):
    one_wrong = save(tmp_path / "gold.txt", "Kim/PLACE left/O Oslo/PLACE\n")
    metrics = allennlp("evaluate", MODEL, {"entities": one_wrong}, cwd=task_folder).json()
    assert metrics["entities_accuracy"] == pytest.approx(2 / 3)


def test_a_plugins_predictions_are_in_the_order_of_its_corpus(task_folder, tmp_path):
    gold = save(tmp_path / "gold.txt", "The/O boat/O left/O Lima/PLACE\nKim/PERSON left/O\n")
    flags = "--predictions-output-file", tmp_path / "out.jsonl"
    assert allennlp("evaluate", MODEL, {"entities": gold}, *flags, cwd=task_folder).status == 0
    found = json_lines(flags[1].read_text())
    assert [len(entry["sentences"][0]["entities"]) for entry in found] == [4, 2]


def only_the_plugins_task(task_folder, run, flags, cwd=None):
    config = """(import 'entities.jsonnet') {
      validation_data_path: { entities: '%s' },
      train_data_path: { entities: '%s' },
      model: { type: 'joint_parser', encoder: { type: 'lstm' }, tasks: { entities: 'tagging' } },
      trainer+: { validation_metric: '+entities_f1', num_epochs: 1 },
    }""".replace("entities.jsonnet", str(task_folder / "entities.jsonnet"))
    path = save(
        run / "alone.jsonnet", config % (task_folder / "dev.txt", task_folder / "train.txt")
    )
    return allennlp("train", path, "-s", run / "run", *flags, cwd=cwd or task_folder)


def test_a_metric_that_the_task_lacks_is_named_before_training(task_folder, tmp_path):
    message = only_the_plugins_task(task_folder, tmp_path, ["--dry-run"]).refusal()
    assert "validation_metric names entities_f1" in message and "entities_accuracy" in message


def test_a_metric_that_an_untrained_model_cannot_compute_does_not_stop_training(
    task_folder, tmp_path
):
    first_time_fails = """global calls; calls = globals().get("calls", 0) + 1
        return {"f1": 1 / (calls - 1)}"""
    last_line = 'return {"accuracy": self.tokens[True] / self.tokens.total()}'
    save(tmp_path / "my_task.py", TASK.replace(last_line, first_time_fails))
    result = only_the_plugins_task(
        task_folder, tmp_path, ["--include-package", "my_task"], tmp_path
    )
    assert result.status == 0, result.err


@pytest.mark.parametrize("command", ["parse", "teach"])
def test_include_package_stands_for_the_file_of_plugins(task_folder, tmp_path, command):
    save(tmp_path / "my_task.py", TASK)
    flags = "--from", "lines", "--model", task_folder / MODEL, "--tasks", "entities"
    flags += ("--include-package", "my_task")
    answer = allennlp(command, "-", *flags, stdin=TEXT, cwd=tmp_path).json()
    assert answer["sentences"][0]["entities"] == ENTITIES


@pytest.mark.slow
def test_workers_import_an_included_package(task_folder, tmp_path):
    save(tmp_path / "my_task.py", TASK)
    flags = "--model", task_folder / MODEL, "--include-package", "my_task", "--workers", 1
    source = save(tmp_path / "in.txt", TEXT)
    result = allennlp("parse", source, *flags, "--output", "out", cwd=tmp_path)
    assert result.status == 0, result.err
    (answer,) = json_lines((tmp_path / "out/00000-000000.jsonl").read_text())
    assert answer["sentences"][0]["entities"] == ENTITIES


@pytest.mark.parametrize(
    "command", [("events", "--text", TEXT), ("serve", "--port", 0), ("evaluate", "english", "a")]
)
def test_a_package_that_is_not_there_gets_one_message(command):
    message = allennlp(*command, "--include-package", "my_tsak").refusal()
    assert "--include-package my_tsak: cannot import it" in message


def test_the_server_gives_a_plugins_task(task_folder):
    with serving(MODEL, cwd=task_folder) as (_, address):
        answer = httpx.post(f"{address}/predict", json={"text": TEXT}, timeout=120).json()
    assert answer["sentences"][0]["entities"] == ENTITIES and answer["sentences"][0]["tree"]


def test_an_ensemble_gives_a_plugins_task(task_folder, tmp_path):
    both = tmp_path / "both.tar.gz"
    result = allennlp("ensemble", MODEL, MODEL, "--output", both, cwd=task_folder)
    assert result.status == 0, result.err
    answer = allennlp("parse", "--model", both, "--text", TEXT, cwd=task_folder).json()
    assert answer["sentences"][0]["entities"] == ENTITIES


def test_convert_keeps_a_task_that_it_does_not_know(task_folder):
    answer = task_folder / "answer.json"
    converted = allennlp("convert", answer, "--from", "jsonl", "--to", "jsonl").json()
    assert converted["sentences"][0]["entities"] == ENTITIES


def test_an_archive_without_its_plugin_names_what_is_missing(task_folder):
    message = allennlp("parse", "--model", task_folder / MODEL, "--text", TEXT).refusal()
    assert "slashed_labels" in message or "tagging" in message
    assert "damaged" not in message


def test_a_plugins_own_fault_is_not_blamed_on_the_archive(task_folder, tmp_path):
    faulty = TASK.replace("torch.nn.Linear(", "torch.nn.Linear(1, 2, 3, 4, 5, ")
    save(tmp_path / "my_task.py", faulty)
    save(tmp_path / ".allennlp_plugins", "my_task\n")
    result = allennlp("parse", "--model", task_folder / MODEL, "--text", TEXT, cwd=tmp_path)
    assert "TypeError" in result.err and "my_task.py" in result.err
    assert "damaged" not in result.err


def test_a_plugins_decoder(archive, parts_folder):
    overrides = {"model.decoder": {"type": "cautious", "margin": 1000}}
    request = '{"text": "Kim sold it"}'
    answer = allennlp("predict", archive, "-", "-o", overrides, stdin=request, cwd=parts_folder)
    (sentence,) = answer.json()["sentences"]
    assert sentence["frames"][0]["arguments"] == [] and sentence["dependencies"] != []


def test_a_plugins_encoder_and_loss(parts_folder):
    overrides = {
        "model.encoder": {"type": "trigrams"},
        "model.loss": {"type": "local_only"},
        "trainer.num_epochs": 6,
    }
    config = CONFIGS / "sample.jsonnet"
    result = allennlp("train", config, "-s", "run", "--overrides", overrides, cwd=parts_folder)
    assert result.status == 0, result.err
    corpora = {"trees": SAMPLE / "trees/dev.mrg"}
    metrics = allennlp("evaluate", "run/model.tar.gz", corpora, cwd=parts_folder).json()
    assert metrics["trees_f1"] > 0.6
