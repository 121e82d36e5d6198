"""What commit 7fe68e1 released keeps working. released/record.sh made its archives and answers."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command_line import allennlp
from tests.support import ROOT, SAMPLE, assert_same, json_lines

TEXTS = ROOT / "tests/released"
RELEASE = TEXTS / "7fe68e1"
SCRIPT = Path(sys.executable).with_name("allennlp")
ARCHIVES = ["plain", "shrunk", "pruned", "fine_tuned", "ensemble", "grammar"]

#: Each module that the release's docs named, with the names that they offered from it.
OFFERED = {
    "predictors": ["load"],
    "dataset_readers": [],
    "semparse_models.decoders.decoder": ["Decoder", "TreeDecoder"],
    "semparse_models.losses.loss": ["Loss", "LossValue"],
    "semparse_models.modules.encoders.encoder": ["SentenceEncoder"],
    "semparse_models.inference.ad3": ["FactorGraph", "solve"],
    "semparse_models.structures": ["Sentence"],
    "semparse_models.structures.parts": ["FrameParts", "FrameSolution", "span_index"],
    "semparse_models.grammar.cky.batches": ["Problem"],
    "semparse_models.grammar.heads": ["lexicalise"],
    "semparse_models.grammar.parser": ["GrammarParser"],
    "semparse_models.models.inclusion": ["grammars_in"],
}


def recorded(name):
    return json_lines(gzip.decompress((RELEASE / f"{name}.jsonl.gz").read_bytes()).decode())


def parsed_in_a_new_interpreter(*arguments, **env):
    """Forked tests have imported all of AllenNLP, which would hide a fault in loading little."""
    command = [sys.executable, SCRIPT, "parse", *arguments, "--from", "lines"]
    command += ["--min-confidence", "0"]  # The answers were recorded with no threshold.
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | env
    result = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)
    assert result.returncode == 0, result.stderr
    return json_lines(result.stdout)


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_released_archive_gives_its_recorded_answers(name):
    model, encoder = RELEASE / f"{name}.tar.gz", str(RELEASE / "encoder")
    answers = parsed_in_a_new_interpreter(
        TEXTS / "short.txt", "--model", model, SEMPARSE_ENCODER=encoder
    )
    assert_same(answers, recorded(name))


def test_the_english_model_gives_its_recorded_answers():
    """When the model is retrained, record them again with `allennlp parse --from lines`."""
    answers = gzip.decompress((ROOT / "tests/english/answers.jsonl.gz").read_bytes()).decode()
    assert_same(parsed_in_a_new_interpreter(TEXTS / "english.txt"), json_lines(answers))


@pytest.mark.parametrize("name", ["plain", "fine_tuned", "ensemble"])
def test_every_kind_of_released_archive_takes_the_same_overrides(name):
    overrides = {"model.frames.bias": -1000, "model.tree_decoder.type": "cky"}
    request = '{"text": "Kim sold the boat to Sam."}'
    answer = allennlp("predict", RELEASE / f"{name}.tar.gz", "-", "-o", overrides, stdin=request)
    (frame,) = answer.json()["sentences"][0]["frames"]
    assert (frame["frame"], frame["arguments"]) == ("Commerce_sell", [])


def test_released_json_lines_open_whole():
    converted = allennlp(
        "convert", RELEASE / "english.jsonl.gz", "--from", "jsonl", "--to", "jsonl"
    )
    assert json_lines(converted.out) == recorded("english")


@pytest.mark.slow
def test_a_released_folder_of_shards_is_continued(tmp_path):
    for source in (TEXTS / "short.txt", RELEASE / "plain.tar.gz"):
        shutil.copy(source, tmp_path)
    shards = shutil.copytree(RELEASE / "shards", tmp_path / "shards")
    kept, *_, lost = sorted(shards.glob("*.conllu"))
    kept.write_text("# This shard is finished, and must not be parsed again.\n")
    lost.unlink()
    flags = [
        "--from",
        "lines",
        "--model",
        "plain.tar.gz",
        "--workers",
        "1",
        "--shard-size",
        "3",
        "--to",
        "conllu",
    ]
    result = allennlp("parse", "short.txt", *flags, "--output", "shards", cwd=tmp_path)
    assert result.status == 0, result.err
    assert "finished" in kept.read_text() and "Frame=" in lost.read_text()


def test_the_names_in_the_released_docs_import():
    statements = [
        f"from {module} import {', '.join(names)}" if names else f"import {module}"
        for module, names in OFFERED.items()
    ]
    program = [sys.executable, "-c", "\n".join(statements)]
    result = subprocess.run(program, capture_output=True, text=True, cwd=ROOT)
    assert result.returncode == 0, result.stderr


def test_the_released_sample_config_trains(tmp_path):
    configs = shutil.copytree(RELEASE / "training_configs", tmp_path / "training_configs")
    shutil.copytree(SAMPLE, configs / "sample")
    short = {"trainer.num_epochs": 4}
    result = allennlp("train", configs / "sample.jsonnet", "-s", tmp_path / "run", "-o", short)
    assert result.status == 0, result.err
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert all(metrics[f"validation_{task}_f1"] > 0.2 for task in ("frames", "dm", "trees"))
