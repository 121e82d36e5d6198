"""What was released keeps working. released/record.sh made each release's archives and answers."""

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
SCRIPT = Path(sys.executable).with_name("allennlp")
ARCHIVES = ["plain", "shrunk", "pruned", "fine_tuned", "ensemble", "grammar"]

#: Each module that a release's docs named, with the names that they offered from it.
OFFERED = {
    "predictors": ["load"],
    "dataset_readers": [],
    "semparse_models.decoders.decoder": ["Decoder", "TreeDecoder"],
    "semparse_models.losses.loss": ["Loss", "LossValue"],
    "semparse_models.modules.encoders.encoder": ["SentenceEncoder"],
    "semparse_models.inference.ad3": ["FactorGraph", "Kind", "Settings", "solve"],
    "semparse_models.structures": ["Sentence"],
    "semparse_models.tasks": ["Task", "TaskContext"],
    "semparse_models.data.sentence_field": ["instance_of"],
    "semparse_models.formats.rolesets": ["read_rolesets"],
    "semparse_models.structures.parts": ["FrameParts", "FrameSolution", "span_index"],
    "semparse_models.grammar.cky.batches": ["Problem"],
    "semparse_models.grammar.heads": ["lexicalise"],
    "semparse_models.grammar.parser": ["GrammarParser"],
    "semparse_models.models.inclusion": ["grammars_in"],
}


@pytest.fixture(params=["7fe68e1", "f9bdbaf"])
def release(request):
    return TEXTS / request.param


def recorded(release, name):
    return json_lines(gzip.decompress((release / f"{name}.jsonl.gz").read_bytes()).decode())


def parsed_in_a_new_interpreter(*arguments, **env):
    """Forked tests have imported all of AllenNLP, which would hide a fault in loading little."""
    command = [sys.executable, SCRIPT, "parse", *arguments, "--from", "lines"]
    command += ["--min-confidence", "0"]  # The answers were recorded with no threshold.
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | env
    result = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)
    assert result.returncode == 0, result.stderr
    return json_lines(result.stdout)


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_released_archive_gives_its_recorded_answers(release, name):
    model, encoder = release / f"{name}.tar.gz", str(release / "encoder")
    answers = parsed_in_a_new_interpreter(
        TEXTS / "short.txt", "--model", model, SEMPARSE_ENCODER=encoder
    )
    assert_same(answers, recorded(release, name))


@pytest.mark.parametrize("name", ["plain", "fine_tuned", "ensemble"])
def test_every_kind_of_released_archive_takes_the_same_overrides(release, name):
    overrides = {"model.frames.bias": -1000, "model.tree_decoder.type": "cky"}
    request = '{"text": "Kim sold the boat to Sam.", "targets": [{"start": 4, "end": 8}]}'
    answer = allennlp("predict", release / f"{name}.tar.gz", "-", "-o", overrides, stdin=request)
    (frame,) = answer.json()["sentences"][0]["frames"]
    assert (frame["frame"], frame["arguments"]) == ("Commerce_sell", [])


def test_released_json_lines_open_whole(release):
    converted = allennlp(
        "convert", release / "english.jsonl.gz", "--from", "jsonl", "--to", "jsonl"
    )
    assert json_lines(converted.out) == recorded(release, "english")


@pytest.mark.slow
def test_a_released_folder_of_shards_is_continued(release, tmp_path):
    for source in (TEXTS / "short.txt", release / "plain.tar.gz"):
        shutil.copy(source, tmp_path)
    shards = shutil.copytree(release / "shards", tmp_path / "shards")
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


def test_the_released_sample_config_trains(release, tmp_path):
    configs = shutil.copytree(release / "training_configs", tmp_path / "training_configs")
    shutil.copytree(SAMPLE, configs / "sample")
    short = {"trainer.num_epochs": 4}
    result = allennlp("train", configs / "sample.jsonnet", "-s", tmp_path / "run", "-o", short)
    assert result.status == 0, result.err
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert all(metrics[f"validation_{task}_f1"] > 0.2 for task in ("frames", "dm", "trees"))


def test_a_released_marked_file_opens_whole():
    release = TEXTS / "f9bdbaf"
    converted = allennlp(
        "convert", release / "english.marked", "--from", "marked", "--to", "marked"
    )
    assert converted.out.replace("[**", "[*") == (release / "english.marked").read_text("utf-8")
    frames = [
        each["frames"] for answer in recorded(release, "english") for each in answer["sentences"]
    ]
    assert len(converted.out.splitlines()) == sum(len(each) or 1 for each in frames)


def test_a_program_written_to_the_released_docs_works(tmp_path):
    release = TEXTS / "f9bdbaf"
    configs = shutil.copytree(release / "training_configs", tmp_path / "training_configs")
    shutil.copytree(SAMPLE, configs / "sample")
    command = [sys.executable, shutil.copy(release / "program.py", tmp_path), release]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=environment)
    assert result.returncode == 0, result.stderr
