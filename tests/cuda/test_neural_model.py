"""The neural model trains on a GPU, and answers there as it does on the CPU."""

import json

import pytest

import predictors
from tests.command_line import allennlp
from tests.support import CONFIGS, ROOT, assert_same

TEXTS = [
    "Kim did not sell the car to Lee.",
    '"We will buy it," said Ana Voss. She left Acme in May, and her aunt wanted to follow her.',
    "Stop",
]
ON_GPU = {"trainer.cuda_device": 0}


def assert_same_on_both_devices(archive):
    requests = [{"text": text} for text in TEXTS]
    on_gpu, on_cpu = (predictors.load(archive, n).predict_batch_json(requests) for n in (0, -1))
    assert_same(json.loads(json.dumps(on_gpu)), on_cpu)


def trained(folder, config, overrides):
    flags = "-s", folder, "--overrides", ON_GPU | overrides
    result = allennlp("train", CONFIGS / f"{config}.jsonnet", *flags, gpu=True)
    assert result.status == 0, result.err[-3000:]
    return json.loads((folder / "metrics.json").read_text())


@pytest.mark.parametrize("use_amp", [False, True])
@pytest.mark.parametrize("decoder", ["cky", "cupy_cky"])
def test_the_joint_model_learns(gpu, tmp_path, use_amp, decoder):
    overrides = {"trainer.use_amp": use_amp, "model.tree_decoder.type": decoder}
    metrics = trained(tmp_path, "sample", overrides)
    tasks = "frames", "dm", "trees", "propbank"
    assert min(metrics[f"best_validation_{task}_f1"] for task in tasks) > 0.8
    assert_same_on_both_devices(tmp_path / "model.tar.gz")


@pytest.mark.parametrize("use_amp", [False, True])
@pytest.mark.parametrize(
    ("config", "figure"),
    [("sample_syntax", "syntax_las"), ("sample_coreference", "coreference_f1")],
)
def test_the_other_tasks_learn(gpu, tmp_path, use_amp, config, figure):
    metrics = trained(tmp_path, config, {"trainer.use_amp": use_amp})
    assert metrics[f"best_validation_{figure}"] > 0.3
    assert_same_on_both_devices(tmp_path / "model.tar.gz")


@pytest.mark.parametrize("name", ["english", "ensemble", "fine_tuned", "pruned", "shrunk"])
def test_a_released_archive_answers_as_on_the_cpu(gpu, monkeypatch, name):
    monkeypatch.setenv("SEMPARSE_PRECISION", "float32")
    assert_same_on_both_devices(
        name if name == "english" else ROOT / f"tests/released/7fe68e1/{name}.tar.gz"
    )
