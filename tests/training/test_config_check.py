import sys

import pytest
from allennlp.common import Params

import predictors.registry  # noqa: F401
from semparse_models.errors import InputError
from semparse_models.training.config_check import check_config
from semparse_models.training.run import train
from tests.support import CONFIGS

SAMPLE_CONFIG = CONFIGS / "sample.jsonnet"
#: Under these, the keys are the user's own names.
NAMED = ("tasks", "readers", "held_out", "train_data_path", "validation_data_path")


def objects(value, place=""):
    if isinstance(value, dict):
        if not place.endswith(NAMED):
            yield place, value
        for key, own in list(value.items()):
            yield from objects(own, f"{place}.{key}".lstrip("."))


def test_a_slip_in_any_key_names_its_place_and_the_right_key():
    config, tried = Params.from_file(SAMPLE_CONFIG).as_dict(quiet=True), 0
    for place, settings in objects(config):
        for key in settings.keys() - {"type"}:
            settings[slip := key[0] + key] = settings.pop(key)
            with pytest.raises(InputError) as caught:
                check_config(config)
            message = f"{place}.{slip} is not a setting; did you mean {key!r}?"
            assert str(caught.value) == message.lstrip(".")
            settings[key], tried = settings.pop(slip), tried + 1
    assert tried > 50


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"trainer.num_epoch": 1}, "did you mean 'num_epochs'"),
        ({"trainer.optimizer.type": "adamm"}, "optimizer has the unknown type 'adamm'; did you"),
        ({"trainer.optimizer.parameter_groups": [[["^a"], {"lrr": 1}]]}, "did you mean 'lr'"),
        ({"trainer.optimizer.parameter_groups": [["^a", {}]]}, "must be a list of patterns"),
        ({"trainer.callbacks": [{"type": "tensorboard", "sumary_interval": 1}]}, "'summary_int"),
        ({"trainer.num_epochs": "3"}, 'trainer.num_epochs must be a whole number, not "3"'),
        ({"model.encoder": {"hidden_dim": 3}}, "model.encoder needs a type, one of"),
        ({"model.dm": []}, "model.dm must be an object"),
        ({"distributed": {"cuda_device": [0, 1]}}, "did you mean 'cuda_devices'"),
        ({"distributed": {"cuda_devices": [-1, 99]}}, "cannot use GPU 99"),
        ({"trainer.cuda_device": 99}, "cannot use GPU 99"),
        ({"trainer.use_amp": True}, "use_amp needs a GPU; set trainer.cuda_device"),
        ({"data_loader.shares": {"tree": 2}}, "did you mean 'trees'"),
        ({"train_data_path.tree": "a"}, "has no reader; did you mean 'trees'"),
        ({"validation_data_path.trees": "gone"}, "gone: no such file or folder, for validation_"),
        ({"data_loader.held_out": {"spd": []}}, "did you mean 'sdp'"),
        ({"data_loader.held_out.sdp": ["gone"]}, "gone: no such file or folder, for data_loader"),
        ({"vocabulary.word_vectors": "gone"}, "for vocabulary.word_vectors"),
        ({"model.tree_decoder.grammar": "gone"}, "gone: no such archive"),
        ({"model.start_from": "gone"}, "gone: no such archive"),
    ],
)
def test_a_mistake_is_found_before_any_corpus_is_read(tmp_path, caplog, overrides, message):
    with caplog.at_level("INFO"), pytest.raises(InputError) as caught:
        train(Params.from_file(SAMPLE_CONFIG, overrides), tmp_path / "run")
    assert message in str(caught.value)
    assert "sentences" not in caplog.text


def test_a_callback_whose_library_is_missing_is_named(tmp_path, monkeypatch):
    (tmp_path / "wandb").mkdir()  # As an earlier run leaves it.
    monkeypatch.setattr(sys, "path", [str(tmp_path)])
    config = Params.from_file(SAMPLE_CONFIG, {"trainer.callbacks": ["wandb"]})
    with pytest.raises(InputError, match=r"callbacks\.0 needs wandb.*pip install wandb"):
        train(config, tmp_path / "run", dry_run=True)


def test_an_encoders_settings_are_checked_against_its_own(tmp_path, tiny_transformer):
    settings = {"hidden_dropout_prob": 0, "add_pooling_layer": False, "hiden_act": "relu"}
    encoder = {"type": "transformer", "model_name": str(tiny_transformer), "settings": settings}
    with pytest.raises(InputError, match=r"hiden_act is not .* did you mean 'hidden_act'"):
        train(Params.from_file(SAMPLE_CONFIG, {"model.encoder": encoder}), tmp_path)
