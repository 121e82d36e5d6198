"""Decoders, constraints, losses, pruners, ensembles and plugins, as a user reaches them."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from allennlp.models import load_archive
from safetensors.torch import load

from semparse_models.modules.batch import Pruning
from semparse_models.structures import Frame, Sentence
from tests.command_line import allennlp
from tests.commands.test_train import train
from tests.support import SAMPLE, archived, assert_same, json_lines, save

DEV = {
    "frames": f"{SAMPLE}/framenet#dev",
    "dm": SAMPLE / "dm/dev.sdp",
    "trees": SAMPLE / "trees/dev.mrg",
}


def predictions(archive, overrides=None, stdin=None, **options):
    source = "-" if stdin else SAMPLE / "inputs.jsonl"
    result = allennlp(
        "predict", archive, source, "--overrides", overrides or {}, stdin=stdin or "", **options
    )
    assert result.status == 0, result.err
    return json_lines(result.out)


def trained(folder, overrides):
    result = train(folder, overrides)
    assert result.status == 0, result.err
    return folder / "run/model.tar.gz"


@pytest.fixture(scope="module")
def pruned(made_once):
    """A second model of the sample, with all that the first lacks."""
    overrides = {
        "trainer.num_epochs": 8,
        "model.loss": {"type": "marginal"},
        "model.pruner": {"interactions": True, "arc_threshold": 0.02},
        "model.frames.cross_penalty": 0.1,
        "model.frames.cross_threshold": 0.05,
    }
    return made_once("pruned", lambda folder: trained(folder, overrides)) / "run/model.tar.gz"


def test_one_archive_predicts_alike_with_either_decoder(archive):
    assert_same(predictions(archive, {"model.decoder.type": "ad3"}), predictions(archive))


def test_training_with_ad3_and_every_constraint(tmp_path):
    decoder = {"type": "ad3", "constraints": ["unique_core_roles", "requires", "excludes"]}
    archive = trained(tmp_path, {"model.decoder": decoder, "trainer.num_epochs": 6})
    assert allennlp("evaluate", archive, DEV).json()["frames_f1"] > 0.6


def test_constraints_change_the_parse(run_folder, tmp_path):
    run = shutil.copytree(run_folder, tmp_path / "run")
    ontology = json.loads((run / "vocabulary/ontology.json").read_text())
    relations = {"requires": [["Seller", "Time"]], "excludes": [["Goods", "Buyer"]]}
    ontology["frames"]["Commerce_sell"] |= relations
    save(run / "vocabulary/ontology.json", json.dumps(ontology))

    def roles(*constraints):
        overrides = {"model.decoder": {"type": "ad3", "constraints": constraints}}
        (output,) = predictions(run, overrides, '{"text": "Kim sold the boat to Sam."}')
        return {argument["role"] for argument in output["sentences"][0]["frames"][0]["arguments"]}

    assert roles() == {"Seller", "Goods", "Buyer"}
    assert not roles("excludes") >= {"Goods", "Buyer"}
    assert roles("requires") & {"Seller", "Time"} != {"Seller"}


def test_the_marginal_loss_learns_with_a_pruner_and_a_penalty(pruned):
    figures = allennlp("evaluate", pruned, DEV).json()
    assert min(figures[f"{task}_f1"] for task in DEV) > 0.7
    assert min(figures["pruner_span_recall"], figures["pruner_arc_recall"]) > 0.85
    assert figures["pruner_spans_per_token"] < 2 and figures["pruner_arcs_per_token"] < 4
    assert figures["frames_cross_kept_share"] < 0.9


@pytest.mark.parametrize("decoder", ["dp", "ad3"])
def test_with_every_part_pruned_frames_and_tops_are_left(pruned, decoder):
    overrides = {"model.pruner.span_threshold": 1e9, "model.pruner.arc_threshold": 2}
    stdin = '{"text": "Kim sold it"}\n{"text": "sold"}'
    for output in predictions(pruned, overrides | {"model.decoder.type": decoder}, stdin):
        ((frame,),) = (sentence["frames"] for sentence in output["sentences"])
        assert frame["arguments"] == frame["latent_arcs"] == []
        assert output["sentences"][0]["dependencies"] == []


def test_a_frozen_pruner_stays_as_it_was_and_travels_in_the_archive(pruned, tmp_path):
    source = shutil.copy(pruned, tmp_path / "pruner.tar.gz")
    archive = trained(tmp_path, {"model.pruner": {"archive": source, "arc_threshold": 0.02}})
    source.unlink()
    before, after = (load(archived(path, "weights.safetensors")) for path in (pruned, archive))
    assert after["pruner.encoder.words.weight"].equal(before["encoder.words.weight"])
    assert after["pruner.arcs.arc.weight"].equal(before["pruner.arcs.arc.weight"])
    theirs, ours = (allennlp("evaluate", path, DEV).json() for path in (pruned, archive))
    for figure in ("pruner_spans_per_token", "pruner_arcs_per_token"):
        assert ours[figure] == theirs[figure]


def test_an_ensemble_averages_scores_and_needs_its_members_no_more(archive, pruned, tmp_path):
    copies = [
        shutil.copy(path, tmp_path / f"{i}.tar.gz") for i, path in enumerate((archive, pruned))
    ]
    both = tmp_path / "both.tar.gz"
    result = allennlp("ensemble", *copies, "--output", both, "--calibrate-on", DEV["frames"])
    assert result.status == 0, result.err
    for copy in copies:
        copy.unlink()
    assert min(allennlp("evaluate", both, DEV).json()[f"{task}_f1"] for task in DEV) > 0.8
    assert_same(predictions(both, {"model.decoder.type": "ad3"}), predictions(both))

    def scores(path):
        model = load_archive(path).model.eval()
        batch = model.encode([Sentence.from_words(["Kim", "got", "it"], frames=(Frame((1,)),))])
        batch = replace(batch, pruning=Pruning())
        ((_, (parts,)),) = model.tasks["frames"].scored_problems(batch)
        ((graph,),) = model.tasks["dm"].scored_problems(batch)
        arrays = parts.frame_scores, parts.argument_scores, parts.cross_scores, graph.label_scores
        return np.concatenate(arrays, axis=None)

    assert scores(both) == pytest.approx((scores(archive) + scores(pruned)) / 2, abs=1e-4)


def test_any_task_of_an_average_can_be_calibrated(archive, tmp_path):
    def calibration(path, task):
        return load_archive(path).model.tasks[task].argument_calibrator.state_dict()

    mean, data = tmp_path / "mean.tar.gz", {"propbank": SAMPLE / "propbank/train.gold_conll"}
    options = "--average-weights", "--output", mean, "--calibrate-on", data
    assert allennlp("ensemble", archive, archive, *options).status == 0
    torch.testing.assert_close(calibration(mean, "frames"), calibration(archive, "frames"))
    with pytest.raises(AssertionError):
        torch.testing.assert_close(calibration(mean, "propbank"), calibration(archive, "propbank"))


def test_an_ensemble_refuses_what_it_cannot_average(archive, tmp_path):
    other, output = trained(tmp_path, {"model.trees": None}), tmp_path / "both.tar.gz"
    assert "its tasks differ" in allennlp("ensemble", archive, other, "--output", output).refusal()
    assert "two or more" in allennlp("ensemble", archive, "--output", output).refusal()
    assert "is an input too" in allennlp("ensemble", archive, other, "--output", other).refusal()
    assert not output.exists()


def test_a_bias_trades_precision_for_recall(archive):
    def parts(bias):
        overrides = {f"model.{task}.bias": bias for task in ("frames", "dm", "trees")}
        overrides["model.sieve.threshold"] = 0
        (output,) = predictions(archive, overrides, '{"text": "Kim sold the boat to Sam."}')
        (own,) = output["sentences"]
        return len(own["frames"][0]["arguments"]), len(own["dependencies"]), own["tree"].count("(")

    assert all(
        few < usual < many for few, usual, many in zip(*map(parts, (-50, 0, 50)), strict=True)
    )
