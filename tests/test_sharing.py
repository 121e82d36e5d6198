"""Threads, forked and spawned processes, and pickled copies all give the serial answers."""

import pickle
import subprocess
import sys

import pytest

import predictors
from tests.support import ROOT, assert_same, json_lines


@pytest.fixture(scope="module")
def answers(made_once, pretrained):
    """They come from a new interpreter, whose threads no other test has touched."""

    def run(folder):
        with (folder / "answers").open("w") as output:
            command = [sys.executable, "-m", "tests.sharing", pretrained[0]]
            subprocess.run(command, stdout=output, cwd=ROOT, check=True)

    return dict(json_lines((made_once("sharing", run) / "answers").read_text()))


@pytest.mark.parametrize("way", ["fork", "spawn", "pickled", "threads"])
def test_a_shared_predictor_gives_the_serial_answers(answers, way):
    assert all(answer["sentences"][0]["frames"] for answer in answers["serial"])
    assert_same(answers[way], answers["serial"])


@pytest.mark.parametrize("way", ["spacy in processes", "spacy pickled"])
def test_a_shared_spacy_pipeline_gives_the_serial_answers(answers, way):
    assert all(groups["frames"][0] for groups in answers["spacy"])
    assert_same(answers[way], answers["spacy"])


@pytest.mark.parametrize("name", ["plain", "pruned", "ensemble", "fine_tuned", "grammar"])
def test_every_kind_of_model_can_be_pickled_after_use(name):
    predictor = predictors.load(ROOT / f"tests/released/7fe68e1/{name}.tar.gz")
    expected = predictor.predict_json({"text": "Kim sold the boat."})
    copy = pickle.loads(pickle.dumps(predictor))
    assert copy.predict_json({"text": "Kim sold the boat."}) == expected
