"""`init`, `convert` and `score`."""

import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command_line import allennlp
from tests.support import SAMPLE, json_lines, save

DM, TREES = SAMPLE / "dm/dev.sdp", SAMPLE / "trees/dev.mrg"


def test_the_installed_script_scores_without_importing_torch():
    script = Path(sys.executable).with_name("allennlp")
    command = [sys.executable, "-X", "importtime", script, "score", "sdp", DM, DM]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout.split()[:2] == ["precision", "100.00"]
    assert "lxml" in result.stderr and "torch" not in result.stderr


def test_init_keeps_a_users_changes(tmp_path):
    assert allennlp("init", tmp_path).status == allennlp("init", tmp_path).status == 0
    config = save(tmp_path / "training_configs/paper/full.jsonnet", "{}")
    assert "full.jsonnet: this exists with other content" in allennlp("init", tmp_path).refusal()
    assert config.read_text() == "{}"


def test_convert_through_a_pipe_and_gzip(tmp_path):
    first = allennlp("convert", DM, "--from", "sdp", "--to", "jsonl")
    assert "6 sentences" in first.err
    flags = ["--from", "jsonl", "--to", "sdp", "--output", tmp_path / "a.sdp.gz"]
    assert allennlp("convert", "-", *flags, stdin=first.out).status == 0
    assert gzip.decompress((tmp_path / "a.sdp.gz").read_bytes()) == DM.read_bytes()


def test_a_failed_conversion_leaves_the_output_as_it_was(tmp_path):
    output = save(tmp_path / "out", "earlier")
    result = allennlp("convert", DM, "--from", "sdp", "--to", "brackets", "--output", output)
    assert "has no tree to write" in result.refusal()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_convert_refuses_its_input_under_another_name(tmp_path):
    source = save(tmp_path / "a.sdp", DM.read_text())
    (tmp_path / "b").symlink_to(source)
    flags = ["--from", "sdp", "--to", "jsonl", "--output", tmp_path / "b"]
    assert "is an input too" in allennlp("convert", source, *flags).refusal()


def test_a_blank_line_is_a_failed_parse(tmp_path):
    system = save(tmp_path / "system.mrg", "\n" + TREES.read_text().partition("\n")[2])
    figures = allennlp("score", "brackets", TREES, system, "--json").json()
    assert (figures["f1"], figures["sentences"], figures["sentences_without_tree"]) == (1, 5, 1)
    figures = allennlp("score", "brackets", TREES, system, "--json", "--gold-tags").json()
    assert figures["recall"] < figures["precision"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sdp", DM, SAMPLE / "dm/train.sdp"], "this has 30 sentences"),
        (
            ["frames", f"{SAMPLE}/framenet#dev", f"{SAMPLE}/framenet#test"],
            "sentence 1 is 'Sam sold",
        ),
        (["frames", *[SAMPLE / "framenet/lu/lu1.xml"] * 2], "give --ontology"),
        (["sdp", DM, TREES], "dev.mrg:1: expected 6 or more columns"),
    ],
)
def test_score_refuses_files_that_do_not_match(arguments, message):
    assert message in allennlp("score", *arguments).refusal()


def test_a_malformed_sentence_is_reported_in_the_exit_status(archive, tmp_path):
    first, second, *rest = TREES.read_text().splitlines()
    trees = save(tmp_path / "a.mrg", "\n".join([first, "(S (NP Kim) left)", second, *rest]))
    converted = allennlp("convert", trees, "--from", "brackets", "--to", "tokens")
    assert (converted.status, len(converted.out.splitlines())) == (3, 2 + len(rest))
    parsed = allennlp("parse", trees, "--model", archive)
    assert parsed.status == 3
    assert [answer.get("line") for answer in json_lines(parsed.out)][:3] == [None, 2, None]
