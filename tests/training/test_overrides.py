"""A config's file, and overrides that replace whole sections of it."""

import json

import pytest

from semparse_models.archives.overrides import sets_key
from semparse_models.training.config_files import read_config
from tests.command_line import allennlp
from tests.support import save

CONFIG = {"trainer": {"num_epochs": 9, "optimizer": {"type": "sgd", "lr": 1, "momentum": 0}}}


def test_a_dropped_setting_is_named_with_the_form_that_keeps_it(tmp_path, caplog):
    path = save(tmp_path / "a.jsonnet", json.dumps(CONFIG))
    changes = {"trainer": {"optimizer": {"lr": 2}}}
    assert read_config(path, json.dumps(changes)).as_dict(quiet=True) == changes
    assert (
        "drops trainer.num_epochs, trainer.optimizer.momentum, trainer.optimizer.type"
        in caplog.text
    )
    advice = caplog.text.split("'")[1]
    trainer = read_config(path, advice).as_dict(quiet=True)["trainer"]
    assert trainer == {"num_epochs": 9, "optimizer": {"type": "sgd", "lr": 2, "momentum": 0}}


@pytest.mark.parametrize(
    "changes", [{"trainer.num_epochs": 1}, {"trainer.optimizer": {"type": "adam"}}, CONFIG]
)
def test_a_change_that_drops_nothing_unasked_gets_no_warning(tmp_path, caplog, changes):
    read_config(save(tmp_path / "a.jsonnet", json.dumps(CONFIG)), json.dumps(changes))
    assert "drops" not in caplog.text


def test_an_override_may_use_a_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("KIND", "adam")
    path = save(tmp_path / "a.jsonnet", json.dumps(CONFIG))
    config = read_config(path, '{"trainer.optimizer.type": std.extVar("KIND")}')
    assert config["trainer"]["optimizer"]["type"] == "adam"


def test_an_override_of_a_trained_model_gets_the_same_warning(archive):
    overrides = {"data_loader": {"batch_words": 9}}
    result = allennlp("parse", "--model", archive, "--text", "Go", "--overrides", overrides)
    assert result.status == 0 and """write '{"data_loader.batch_words": 9}""" in result.err


def test_train_shows_the_warning(checkout):
    flags = "-s", "run", "--dry-run", "--overrides", {"trainer": {"num_epochs": 1}}
    result = allennlp("train", "training_configs/sample.jsonnet", *flags, cwd=checkout)
    assert "trainer.optimizer" in result.err and '{"trainer.num_epochs": 1}' in result.err


def test_a_folder_is_no_config(tmp_path):
    assert "this is a folder" in allennlp("train", tmp_path, "-s", "run").refusal()


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({"dataset_reader.max_instances": 3}, True),
        ({"dataset_reader": {"readers": {"dm": {"max_instances": 3}}}}, True),
        ({"validation_data_path": "max_instances"}, False),
        ({"model.tasks.max_instances.rank": 3}, False),
    ],
)
def test_a_setting_is_known_by_its_key(overrides, expected):
    assert sets_key(overrides, "max_instances") == expected
