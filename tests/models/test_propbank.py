"""The task `propbank`, and the outputs that show it."""

import json
from dataclasses import replace

import numpy as np
import pytest
import spacy
from allennlp.predictors import Predictor
from scipy.special import expit

from semparse_models.structures import Frame, Sentence
from semparse_models.structures.rolesets import Role, Roleset
from semparse_models.tasks.propbank.numbered_roles import UNDEFINED_ROLE_COST
from semparse_models.tasks.roles.calibrator import Calibrator
from tests.command_line import allennlp
from tests.support import CONFIGS, SAMPLE, assert_same, save, sentences

ALONE = f"""
local sample = import '{CONFIGS}/sample.jsonnet';
sample {{
  train_data_path: {{ propbank: sample.train_data_path.propbank }},
  validation_data_path: {{ propbank: sample.validation_data_path.propbank }},
  model+: {{ frames:: null, dm:: null, trees:: null, sieve:: null }},
  trainer+: {{ num_epochs: 8, optimizer+: {{ lr: 0.01 }} }},
}}
"""


def propositions(predictor, request):
    (sentence,) = predictor.predict_json(request)["sentences"]
    return {entry["target"]["text"]: entry for entry in sentence["propositions"]}


def roles(proposition):
    return {argument["role"]: argument["text"] for argument in proposition["arguments"]}


@pytest.mark.parametrize("loss", ["latent_hinge", "marginal"])
def test_it_learns_alone_under_either_loss(tmp_path, loss):
    config = save(tmp_path / "alone.jsonnet", ALONE)
    result = allennlp("train", config, "-s", tmp_path / "run", "-o", {"model.loss.type": loss})
    assert result.status == 0, result.err
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert metrics["validation_propbank_f1"] > 0.6
    assert metrics["validation_propbank_predicate_f1"] > 0.8
    (sale,) = propositions(Predictor.from_path(tmp_path / "run"), {"text": "Kim sold it."}).values()
    assert "factuality" not in sale


@pytest.mark.parametrize("is_partial", [False, True])
def test_partial_propositions_teach_roles_but_not_which_words_are_predicates(archive, is_partial):
    model = Predictor.from_path(archive, overrides={"model.loss.type": "marginal"})._model.train()
    gold = sentences(SAMPLE / "propbank/dev.gold_conll", "propbank")
    model([one.marked_partial("propbank", is_partial) for one in gold])["loss"].backward()
    task = model.tasks["propbank"]
    learning = [
        any(weights.grad is not None for weights in scorer.parameters())
        for scorer in (task.sense_scorer, task.argument_scorer, task.predicate_scorer)
    ]
    assert learning == [True, True, not is_partial]


def test_a_negated_event_has_a_low_factuality(predictor):
    sold = propositions(predictor, {"text": "Kim sold the boat."})["sold"]
    not_sold = propositions(predictor, {"text": "Kim did not sell the boat."})["sell"]
    assert sold["factuality"] > 1 and not_sold["factuality"] < -1
    assert roles(not_sold) == {"ARG0": "Kim", "ARGM-NEG": "not", "ARG1": "the boat"}
    assert (sold["frame"], sold["arguments"][0]["description"]) == ("sell.01", "Seller")


def test_given_predicates_and_rolesets_are_kept(predictor):
    given = [{"target": {"start": 12, "end": 16}, "frame": "give.01"}]
    found = propositions(predictor, {"text": "Kim did not sell the boat.", "propositions": given})
    assert [(entry["frame"], entry["confidence"]) for entry in found.values()] == [("give.01", 1)]


def with_fixed_agents(archive, spans):
    """An uncalibrated predictor in which only these spans can be arguments: ARG0, scoring 5."""
    predictor = Predictor.from_path(archive, overrides={"model.sieve.threshold": 0})
    task = predictor._model.tasks["propbank"]
    score_arguments = task._score_arguments

    def fixed(parts):
        scores = np.full_like(parts.argument_scores, -50)
        scores[[span in spans for span in parts.spans.tolist()], task._roles.index("ARG0")] = 5
        return replace(parts, argument_scores=scores)

    task._score_arguments = lambda *arguments: list(map(fixed, score_arguments(*arguments)))
    task.argument_calibrator = Calibrator()
    return predictor


def sale_as(roleset):
    given = [{"target": {"text": "sold"}, "frame": roleset}]
    return {"text": "Kim sold the boat.", "propositions": given}


@pytest.mark.parametrize(
    ("roleset", "score"), [("sell.01", 5), ("sell.99", 5 - UNDEFINED_ROLE_COST)]
)
def test_a_role_that_the_roleset_lacks_is_doubted(archive, roleset, score):
    predictor = with_fixed_agents(archive, [[0, 1]])
    predictor._model.tasks["propbank"].rolesets.add(
        Roleset("sell.99", roles={"ARG1": Role("ware")})
    )
    (agent,) = propositions(predictor, sale_as(roleset))["sold"]["arguments"]
    assert (agent["role"], agent["confidence"]) == ("ARG0", pytest.approx(expit(score), abs=1e-4))


@pytest.mark.parametrize(("agents", "share"), [([[0, 1]], 0), ([[0, 1], [2, 4]], 1)])
def test_only_an_answer_that_gave_up_a_repeated_role_counts_as_inexact(archive, agents, share):
    predictor = with_fixed_agents(archive, agents)
    list(predictor.pipe([sale_as("sell.01")], tasks=["propbank"]))
    assert predictor._model.get_metrics()["inexact_share"] == share


@pytest.mark.parametrize("confidence", [None, 0.5])
def test_only_a_predicate_that_was_found_gains_its_particle(predictor, confidence):
    sentence = Sentence.from_words(["Lee", "gave", "the", "bike", "back", "."])
    with_predicate = sentence.with_annotation("propbank", (Frame((1,), confidence=confidence),))
    found, given = predictor._model.parse([sentence, with_predicate], ["propbank"])
    assert [proposition.target for proposition in found.propositions] == [(1, 4)]
    assert [proposition.target for proposition in given.propositions] == [(1,)]


def test_a_verb_that_the_frame_files_lack_gets_its_first_sense(predictor):
    given = [{"target": {"start": 4, "end": 11}}]
    found = propositions(predictor, {"text": "Kim emailed Lee.", "propositions": given})
    assert found["emailed"]["frame"] == "email.01"


def test_an_ensemble_of_one_model_twice_gives_its_propositions(archive, predictor, tmp_path):
    result = allennlp("ensemble", archive, archive, "--output", tmp_path / "both.tar.gz")
    assert result.status == 0, result.err
    request = {"text": "Lee did not give the bike back."}
    together = propositions(Predictor.from_path(tmp_path / "both.tar.gz"), request)
    assert_same(together, propositions(predictor, request))


def test_its_metrics_are_those_of_the_scorer(archive, tmp_path):
    gold = SAMPLE / "propbank/dev.gold_conll"
    output = tmp_path / "system.jsonl"
    parsed = allennlp("parse", gold, "--from", "propbank", "--model", archive, "--output", output)
    assert parsed.status == 0, parsed.err
    metrics = allennlp("evaluate", archive, {"propbank": gold}).json()
    scores = allennlp("score", "propbank", gold, output, "--json").json()
    assert 0 < scores["f1"] == pytest.approx(metrics["propbank_f1"])


def test_the_old_labellers_calls_agree(archive):
    labeller = Predictor.from_path(archive, "semantic_role_labeling")
    words = ["Lee", "gave", "the", "bike", "back", "."]
    answer = labeller.predict_tokenized(words)
    assert answer == labeller.predict(sentence="Lee gave the bike back.")
    assert answer["verbs"] == [
        {
            "verb": "gave",
            "description": "[ARG0: Lee] [V: gave] [ARG1: the bike] [C-V: back] .",
            "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "B-C-V", "O"],
        }
    ]
    good, bad = labeller.predict_batch_json([{"tokens": words}, {"sentence": 1}])
    assert (good, list(bad)) == (answer, ["error"])


def test_spacy_gets_the_propositions(archive):
    nlp = spacy.blank("en")
    nlp.add_pipe("semparse", config={"model": str(archive)})
    doc = nlp("Kim sold the boat.")
    spans = doc.spans
    assert [(span.text, span.label_) for span in spans["propositions"]] == [("sold", "sell.01")]
    assert spans["propositions"].attrs["factuality"][0] > 0
    assert [span.text for span in spans["proposition_arguments"]] == ["Kim", "the boat"]
    assert spans["proposition_arguments"].attrs["descriptions"][0] == "Seller"


def test_frames_looks_up_rolesets(archive):
    shown = " ".join(allennlp("frames", "sold", "--model", archive).out.split())
    assert "sell.01" in shown and "ARG0 Seller" in shown
