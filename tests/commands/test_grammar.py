import json
import shutil

import pytest

from tests.command_line import allennlp
from tests.commands.test_inference import predictions
from tests.commands.test_script import run as run_and_list_imports
from tests.grammar.test_engine import ENGLISH
from tests.support import CONFIGS, SAMPLE, archived, json_lines, save

DEV = {"trees": SAMPLE / "trees/dev.mrg"}
VARIABLES = {"TREEBANK_TRAIN": SAMPLE / "trees/train.mrg", "TREEBANK_DEV": DEV["trees"]}


def train(name, folder, overrides=None, *flags, **variables):
    config = CONFIGS / f"grammar/{name}.jsonnet"
    arguments = "-s", folder, "--overrides", overrides or {}, *flags
    return allennlp("train", config, *arguments, env=VARIABLES | variables)


def figures(folder, name="metrics"):
    return json.loads((folder / f"{name}.json").read_text())


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    result = train("sample", folder := tmp_path_factory.mktemp("grammar") / "run")
    assert (result.status, result.out) == (0, ""), result.err
    assert "cycle 2: log_likelihood -" in result.err and "validation_trees_f1" in result.err
    return folder


def test_the_archive_evaluates_as_training_did(run):
    found = allennlp("evaluate", run / "model.tar.gz", DEV).json()
    assert found["trees_f1"] == figures(run)["validation_trees_f1"] > 0.9


TAGGED = '{"tokens": ["Kim", "left", "("], "pos": ["NNP", "VBD", "NN"], "id": 7}\n'


@pytest.mark.parametrize(
    ("name", "overrides"),
    [("model.tar.gz", {}), ("", {"model.tree_decoder.max_width": 2})],
    ids=["archive", "folder"],
)
def test_parse_imports_no_torch_and_answers_as_predict_does(run, tmp_path, name, overrides):
    lines = allennlp("convert", DEV["trees"], "--from", "brackets", "--to", "tokens").out
    inputs = "".join(json.dumps({"tokens": line.split()}) + "\n" for line in lines.splitlines())
    path = save(tmp_path / "inputs.jsonl", inputs + TAGGED)
    options = "--model", run / name, "--overrides", json.dumps(overrides)
    out, imported = run_and_list_imports("parse", path, *options)
    assert "numba" in imported and not imported & {"torch", "allennlp", "spacy"}
    assert json_lines(out) == predictions(run / name, overrides, inputs + TAGGED)


@pytest.mark.parametrize("to", ["jsonl", "brackets", "conllu", "table", "html"])
def test_parse_writes_the_same_when_allennlp_builds_the_model(run, to):
    command = "parse", "--model", run / "model.tar.gz", "--text", "Kim sold it.", "--to", to
    bare, built = allennlp(*command), allennlp(*command, "--overrides", "{/* Jsonnet */}")
    assert bare.status == 0 and bare.out == built.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--overrides", {"model.tree_decoder.treshold": 0.1}], "did you mean 'threshold'"),
        (["--overrides", {"model.tree_decoder.threshold": 2}], "a probability under 1"),
        (["--overrides", {"model.tree_decoder.max_width": []}], "max_width"),
        (["--tasks", "frames"], "no task 'frames', only trees"),
        (["--frames", "Motion"], "no task for frames"),
    ],
)
def test_parse_refuses_what_a_grammar_cannot_do(run, options, message):
    assert message in allennlp("parse", "--model", run, "--text", "Hi", *options).refusal()


def test_recovery_skips_finished_cycles_and_ends_the_same(run, tmp_path):
    again = shutil.copytree(run, tmp_path / "run")
    for name in ("metrics_grammar_1_cycle_2.json", "model.tar.gz", "best.th"):
        (again / name).unlink()
    result = train("sample", again, {}, "--recover")
    assert "cycle 1: recovered" in result.err and "cycle 2: recovered" not in result.err
    assert figures(again, "metrics_grammar_1_cycle_2") == figures(run, "metrics_grammar_1_cycle_2")
    stored = (
        archived(own / "model.tar.gz", "vocabulary/grammars.safetensors") for own in (run, again)
    )
    assert len(set(stored)) == 1


@pytest.mark.parametrize("name", ["treebank", "split_merge", "product"])
def test_a_shipped_config(name, tmp_path):
    result = train(name, tmp_path / "run", {"trainer.cycles": 1} if name == "product" else {})
    assert result.status == 0, result.err
    assert figures(tmp_path / "run")["validation_trees_f1"] > 0.7


@pytest.mark.parametrize("is_random", [False, True])
def test_inside_outside(run, tmp_path, is_random):
    text = allennlp(
        "convert", VARIABLES["TREEBANK_TRAIN"], "--from", "brackets", "--to", "tokens"
    ).out
    overrides = {"trainer.steps": 2} | ({} if is_random else {"model.tree_decoder.grammar": run})
    folder = tmp_path / "run"
    result = train("inside_outside", folder, overrides, SENTENCES=save(tmp_path / "text", text))
    assert result.status == 0, result.err
    assert figures(folder)["log_likelihood"] > figures(folder, "metrics_step_1")["log_likelihood"]
    (output,) = predictions(
        folder / "model.tar.gz", stdin=json.dumps({"sentence": text.splitlines()[0]})
    )
    assert "tree_fallback" not in output["sentences"][0]
    assert ("(T" in output["sentences"][0]["tree"][1:]) or not is_random


def test_import_predict_export_and_show(tmp_path):
    source, archive = save(tmp_path / "english.pcfg", ENGLISH), tmp_path / "english.tar.gz"
    assert allennlp("grammar", "import", source, "--output", archive).status == 0
    stdin = '{"text": "I prefer"}\n{"tokens": ["the", "(", "I"], "pos": ["Det", "Noun", "Pronoun"]}'
    first, second = (output["sentences"][0] for output in predictions(archive, stdin=stdin))
    assert first["tree"] == "(TOP (S (NP (Pronoun I)) (VP (Verb prefer))))"
    assert "tree_fallback" not in first and "frames" not in first
    assert second["tree_fallback"] is True and "(Noun -LRB-)" in second["tree"]
    assert "S -> Aux NP VP [0.15]" in allennlp("grammar", "export", archive).out
    shown = allennlp("grammar", "show", archive, "Det", "--top", 2).out
    assert shown.splitlines()[1].split() == ["Det", "the", "0.6", "|", "a", "0.3"]
    assert "no symbol 'Q'" in allennlp("grammar", "show", archive, "Q").refusal()
    assert "is an input too" in allennlp("grammar", "import", source, "--output", source).refusal()


def test_a_latent_grammar_goes_out_and_in(run, tmp_path):
    assert allennlp("grammar", "export", run, "--output", tmp_path / "g").status == 0
    assert (
        allennlp("grammar", "import", tmp_path / "g", "--output", tmp_path / "in.tar.gz").status
        == 0
    )
    assert predictions(tmp_path / "in.tar.gz") == predictions(run)


def test_the_joint_model_takes_a_grammar(archive, tmp_path):
    source = save(tmp_path / "g.cfg", "S -> VP VBD\nVP -> NNP\nNNP -> 'Kim'\nVBD -> 'left'")
    assert allennlp("grammar", "import", source, "--output", tmp_path / "g.tar.gz").status == 0
    stdin = '{"tokens": ["Kim", "left"], "pos": ["NNP", "VBD"]}\n{"text": "Kim sold it."}'
    outputs = predictions(archive, {"model.tree_decoder.grammar": tmp_path / "g.tar.gz"}, stdin)
    first, second = (output["sentences"][0] for output in outputs)
    assert first["tree"] == "(TOP (S (VP (NNP Kim)) (VBD left)))" and first["frames"]
    assert second["tree_fallback"] and second["tree"].startswith("(TOP (S (NP (NNP Kim))")


def test_mistakes(archive, tmp_path):
    assert "has no grammar" in allennlp("grammar", "show", archive).refusal()
    assert (
        "trainer.cycles is out of range"
        in train("sample", tmp_path / "a", {"trainer.cycles": -1}).refusal()
    )
    overrides = {"model.tree_decoder.method": "best"}
    assert "max_rule or viterbi" in train("sample", tmp_path / "b", overrides).refusal()
