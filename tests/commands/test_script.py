"""The installed script in a new interpreter, as only there does it import little."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands.test_archives import altered
from tests.support import SAMPLE, archived, assert_same, save

SCRIPT = str(Path(sys.executable).with_name("allennlp"))
COMPILING = b"Compiling the kernels, once. It can take up to a minute."


def run(*arguments, **env):
    """Its output, and the packages that it imported."""
    command = [sys.executable, "-X", "importtime", SCRIPT, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | env)
    assert result.returncode == 0, result.stderr
    imported = {line.rpartition("| ")[2].strip() for line in result.stderr.splitlines()}
    return result.stdout, imported


def test_light_commands_import_no_heavy_library():
    trees = SAMPLE / "trees/dev.mrg"
    convert = "convert", trees, "--from", "brackets", "--to", "conllu"
    for command in (["--help"], ["score", "brackets", trees, trees], convert):
        out, imported = run(*command)
        assert out and "argparse" in imported
        assert not imported & {"torch", "allennlp", "spacy", "distributed", "matplotlib"}


def test_parse_imports_little_of_allennlp_and_answers_alike(archive, predictor):
    out, imported = run("parse", "--model", archive, "--text", "Kim sold it.")
    assert_same(json.loads(out), predictor.predict_json({"text": "Kim sold it."}))
    assert "torch" in imported and not imported & {"transformers", "allennlp.training"}


def test_a_limit_on_threads_holds_once_the_decoders_have_run(archive):
    program = (
        "import sys, predictors, torch, semparse_models.threads as threads\n"
        "predictors.load(sys.argv[1]).predict_json({'text': 'Kim sold it.'})\n"
        "print(torch.get_num_threads(), threads.core_count())"
    )
    limits = os.environ | {"OMP_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "3"}
    printed = subprocess.check_output([sys.executable, "-c", program, archive], env=limits)
    assert printed.split() == [b"1", b"1"]


def test_parse_imports_the_rest_for_an_archive_that_needs_it(archive, tmp_path):
    config = json.loads(archived(archive, "config.json"))
    config["dataset_reader"]["readers"]["other"] = {"type": "sequence_tagging"}
    other = altered(archive, tmp_path / "a.tar.gz", {"config.json": config})
    assert "Commerce_sell" in run("parse", "--model", other, "--text", "Kim sold it.")[0]


@pytest.mark.parametrize("status", [130, 141])
def test_ctrl_c_and_a_closed_pipe_end_parse_quietly(archive, tmp_path, status):
    source = save(tmp_path / "a.txt", "Kim sold the boat.\n\n" * 50_000)
    with subprocess.Popen(
        [SCRIPT, "parse", source, "--model", archive],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline().startswith(b"{")
        if status == 130:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert process.stderr.read().replace(b"\n", b"") in (b"", COMPILING)
        assert process.wait() == status
