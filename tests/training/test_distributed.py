import json
from collections import Counter

import pytest

from tests.command_line import allennlp
from tests.support import CONFIGS, ROOT, SAMPLE, json_lines, save

WITNESS = """
import json
from allennlp.training import TrainerCallback

@TrainerCallback.register("witness")
class Witness(TrainerCallback):
    def on_batch(self, trainer, batches, outputs, metrics, epoch, number, is_training, **kwargs):
        rates = [(g["lr"], len(g["params"]) > 0) for g in trainer.optimizer.param_groups]
        total = sum(own.sum().item() for own in trainer.model.parameters())
        with open(f"seen{trainer._rank}", "a") as stream:
            for batch in batches if is_training else ():
                seen = [(t, s.text) for t, s in zip(batch.get("task", ()), batch["sentences"])]
                stream.write(json.dumps([epoch, seen, rates, total]) + "\\n")
"""
TWO = {
    "distributed": {"cuda_devices": [-1, -1]},
    "trainer.num_epochs": 2,
    "trainer.callbacks": ["witness"],
    "trainer.optimizer.parameter_groups": [[["^encoder"], {"lr": 0.004}]],
    "data_loader.batch_size": 2,
    "validation_data_loader.batch_size": 2,
    "test_data_path": {"dm": SAMPLE / "dm/dev.sdp"},
    "evaluate_on_test": True,
    "trainer.validation_metric": "+dm_f1",
}
DEV = {
    "frames": f"{SAMPLE}/framenet#dev",
    "dm": SAMPLE / "dm/dev.sdp",
    "trees": SAMPLE / "trees/dev.mrg",
    "propbank": SAMPLE / "propbank/dev.gold_conll",
    "factuality": SAMPLE / "propbank/dev.factuality.jsonl",
}


def train(folder, *flags, **changes):
    save(folder / "witness.py", WITNESS)
    options = "-s", "run", "--include-package", "witness", "--overrides", TWO | changes, *flags
    config = CONFIGS / "sample.jsonnet"
    return allennlp("train", config, *options, cwd=folder, env={"PYTHONPATH": ROOT})


def test_two_workers_share_every_task_and_sum_their_metrics(tmp_path):
    result = train(tmp_path)
    assert result.status == 0, result.err
    first, second = (json_lines((tmp_path / f"seen{rank}").read_text()) for rank in range(2))
    for epoch in range(2):
        own, other = (
            [tuple(pair) for step in steps if step[0] == epoch for pair in step[1]]
            for steps in (first, second)
        )
        assert len({*own, *other}) == len(own) + len(other)
        sizes = Counter(task for task, _ in own + other)
        of_frames = {"frames": 33, "exemplars": 10}
        assert sizes == of_frames | {"dm": 30, "trees": 30, "propbank": 40, "factuality": 30}
        assert {task for task, _ in own} == {task for task, _ in other} == sizes.keys()
    assert [step[3] for step in first] == [step[3] for step in second]
    assert first[0][2] == [[0.004, True], [0.005, True]]

    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    alone = allennlp("evaluate", tmp_path / "run/model.tar.gz", DEV).json()
    summed = [key for key in alone if key.endswith(("f1", "accuracy", "recall", "per_token"))]
    assert len(summed) > 12 and 0 < alone["dm_f1"] < 1
    for key in summed:
        assert metrics[f"best_validation_{key}"] == pytest.approx(alone[key]), key
    assert metrics["best_validation_dm_loss"] == pytest.approx(alone["dm_loss"], rel=1e-4)
    assert metrics["test_dm_f1"] == alone["dm_f1"]


@pytest.mark.slow
def test_two_workers_name_a_mistake_and_recover(tmp_path):
    broken = {"train_data_path.trees": save(tmp_path / "a.mrg", "(S (NN a)")}
    assert "a.mrg:1: the tree" in train(tmp_path, **broken).refusal()
    assert train(tmp_path).status == 0
    before = (tmp_path / "seen0").read_text()
    (tmp_path / "run/model.tar.gz").unlink()
    assert train(tmp_path, "--recover").status == 0
    assert (tmp_path / "run/model.tar.gz").exists() and (tmp_path / "seen0").read_text() == before
