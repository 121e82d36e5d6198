"""A GPU is used only if it is asked for, and one that cannot be used gets one message."""

import pytest
import torch
from allennlp.common import Params
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.models import load_archive
from allennlp.training import Trainer

import predictors.registry  # noqa: F401
from semparse_experiments.sweeps.runs import TrainingRun
from semparse_models.devices import check_device
from semparse_models.errors import InputError
from semparse_models.modules.precision import without_onednn
from tests.command_line import allennlp
from tests.support import SAMPLE, sentences


def pretend(monkeypatch, is_built=True, is_available=True, count=1):
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: is_built)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: is_available)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: count)


@pytest.mark.parametrize(
    ("machine", "reason"),
    [
        ({"is_built": False, "is_available": False, "count": 0}, "this build of torch has no CUDA"),
        ({"is_available": False, "count": 2}, "no GPU with a driver"),
        ({"count": 1}, "the last GPU is number 0"),
    ],
)
def test_the_message_says_why_a_gpu_cannot_be_used(monkeypatch, machine, reason):
    pretend(monkeypatch, **machine)
    check_device(-1)
    with pytest.raises(InputError, match=f"cannot use GPU 1: .*{reason}"):
        check_device(1)
    pretend(monkeypatch, count=2)
    check_device(1)


@pytest.mark.parametrize(
    "command", ["parse", "events", "predict", "evaluate", "serve", "reproduce", "sweep"]
)
def test_every_command_refuses_a_gpu_that_is_not_there(archive, command):
    arguments = {
        "predict": [archive, SAMPLE / "inputs.jsonl"],
        "evaluate": [archive, {"dm": SAMPLE / "dm/dev.sdp"}],
        "serve": [archive],
        "reproduce": ["-s", "runs"],
        "sweep": ["study.jsonnet", "-s", "runs"],
    }.get(command, ["--text", "Go.", "--model", archive])
    assert "cannot use GPU 99" in allennlp(command, *arguments, "--cuda-device", 99).refusal()


def test_training_takes_no_gpu_unasked(archive, tmp_path, monkeypatch, caplog):
    model = load_archive(archive).model
    pretend(monkeypatch, is_available=False)  # As with a driver that is too old.
    trainer = Trainer.from_params(
        Params({"optimizer": {"type": "sgd", "lr": 1}}),
        model=model,
        serialization_dir=str(tmp_path),
        data_loader=SimpleDataLoader([], 1),
    )
    assert trainer.cuda_device == torch.device("cpu")
    assert "set trainer.cuda_device" in caplog.text


def test_a_studys_run_trains_on_the_gpu_that_it_is_given(tmp_path):
    config = {"trainer": {"optimizer": "sgd"}, "model": {"type": "joint_parser", "encoder": "lstm"}}
    config |= {"dataset_reader": "sdp", "train_data_path": "a.sdp", "data_loader": {}}
    with pytest.raises(InputError, match="cannot use GPU 99"):
        TrainingRun(folder=tmp_path, config=config).make(99, [])


@pytest.mark.parametrize("is_training", [True, False])
@pytest.mark.parametrize("encoder", ["lstm", "transformer"])
def test_mixed_precision_barely_changes_the_loss(archive, pretrained, encoder, is_training):
    """The trainer wraps each step in autocast, as here, but for CUDA."""
    model = load_archive(archive if encoder == "lstm" else pretrained[0]).model.train(is_training)
    batch = [
        *sentences(f"{SAMPLE}/framenet#dev", "framenet"),
        *sentences(SAMPLE / "dm/dev.sdp", "sdp"),
        *sentences(SAMPLE / "trees/dev.mrg", "brackets"),
        *sentences(SAMPLE / "propbank/dev.gold_conll", "propbank"),
    ]
    # Under autocast, CUDA's LSTM gives half precision, and the CPU's does not.
    model.encoder.register_forward_hook(
        lambda _, __, vectors: vectors.half() if torch.is_autocast_enabled("cpu") else vectors
    )
    losses = []
    for use_amp in False, True:
        torch.manual_seed(0)
        with without_onednn(), torch.autocast("cpu", torch.float16, use_amp):
            loss = model(batch)["loss"]
        loss.backward()
        losses.append(loss.item())
    assert losses[1] == pytest.approx(losses[0], rel=0.02)
