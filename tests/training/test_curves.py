"""Each task's loss, in the metrics and in TensorBoard's events."""

import json
import struct
import time
from collections import defaultdict

import pytest
import torch
from tensorboardX.proto.event_pb2 import Event

from semparse_models.training.curves import Curves
from tests.command_line import allennlp
from tests.support import CONFIGS, SAMPLE, save, sentences

TASKS = ("frames", "dm", "trees", "propbank")
KILL = """
import os
from allennlp.training import TrainerCallback

@TrainerCallback.register("kill")
class Kill(TrainerCallback):
    def on_backward(self, trainer, *args, **kwargs):
        if trainer._total_batches_completed == int(os.environ["STEP"]):
            os.kill(os.getpid(), 9)
        return False
"""


def metrics_of(run, epoch):
    return json.loads((run / f"metrics_epoch_{epoch}.json").read_text())


def events(run):
    """A record is its length, a checksum, the event and another checksum."""
    for path in sorted(run.glob("log/events.out.tfevents.*")):
        content = path.read_bytes()
        while content:
            (length,) = struct.unpack_from("Q", content)
            yield Event.FromString(content[12 : 12 + length])
            content = content[16 + length :]


def curves(run):
    """Each curve's points, without those that a restart hides."""
    points = defaultdict(list)
    for event in events(run):
        if event.HasField("session_log"):
            for curve in points.values():
                curve[:] = [(step, value) for step, value in curve if step < event.step]
        for value in event.summary.value:
            points[value.tag].append((event.step, value.simple_value))
    return points


def test_every_task_has_a_loss_that_falls(run_folder):
    first, last = metrics_of(run_folder, 0), metrics_of(run_folder, 19)
    names = [f"{split}_{task}_loss" for split in ("training", "validation") for task in TASKS]
    for name in (*names, "training_pruner_loss"):
        assert 0 <= last[name] < first[name]


def test_a_tasks_loss_is_its_mean_over_its_own_sentences(predictor):
    model, trees = predictor._model, sentences(SAMPLE / "trees/dev.mrg", "brackets")
    graphs = sentences(SAMPLE / "dm/dev.sdp", "sdp")[:2]
    model.get_metrics(reset=True)
    with torch.no_grad():
        total = sum(model(batch)["loss"].item() * len(batch) for batch in (trees + graphs, graphs))
    metrics = model.get_metrics(reset=True)
    counts = {"trees": len(trees), "dm": 4}
    assert {name for name in metrics if name.endswith("_loss")} == {f"{n}_loss" for n in counts}
    assert sum(metrics[f"{name}_loss"] * n for name, n in counts.items()) == pytest.approx(total)


def test_a_run_draws_its_metrics_unasked(run_folder):
    drawn = curves(run_folder)
    epochs = [metrics_of(run_folder, epoch) for epoch in range(20)]
    for name in ("frames_f1", "dm_loss"):
        expected = [metrics[f"validation_{name}"] for metrics in epochs]
        assert [value for _, value in drawn[f"validation/{name}"]] == pytest.approx(expected)
    # The first epoch is shorter than the interval, and so is one point.
    for name in ("loss", *(f"{task}_loss" for task in TASKS)):
        assert drawn[f"training/{name}"][0][1] == pytest.approx(epochs[0][f"training_{name}"])
    assert len(drawn["training/loss"]) > 20
    assert drawn["training/learning_rate"][0][1] == pytest.approx(0.005)


def test_a_recovered_run_has_one_point_for_each_step(tmp_path):
    save(tmp_path / "kill.py", KILL)
    overrides = {
        "trainer.num_epochs": 1,
        "data_loader.batch_size": 16,
        "trainer.checkpointer.save_every_num_batches": 4,
        "trainer.callbacks": ["kill", {"type": "curves", "interval": 1}],
    }
    command = "train", CONFIGS / "sample.jsonnet", "-s", "run", "-o", overrides, "--recover"
    for step, status in (7, -9), (-1, 0):
        result = allennlp(*command, "--include-package", "kill", cwd=tmp_path, env={"STEP": step})
        assert result.status == status, result.err
        steps = [step for step, _ in curves(tmp_path / "run")["training/loss"]]
        assert len(steps) >= 7 and steps == list(range(1, len(steps) + 1))


def test_a_run_recovered_within_the_same_second_keeps_its_earlier_points(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000.0)
    for step in 1, 2:
        callback = Curves(str(tmp_path))
        callback._write(step, "training", {"loss": step / 2})
        callback.on_end(None)
    assert curves(tmp_path)["training/loss"] == [(1, 0.5), (2, 1.0)]
