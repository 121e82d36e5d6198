"""The task `propbank`, and the outputs that show it."""

import json
from dataclasses import replace

import pytest
import spacy
from allennlp.predictors import Predictor

from semparse_models.structures import Frame, Sentence
from semparse_models.structures.rolesets import Role, Roleset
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
    model([replace(one, partial_propositions=is_partial) for one in gold])["loss"].backward()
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


def test_a_role_that_the_roleset_lacks_is_doubted(archive):
    predictor = Predictor.from_path(archive)
    predictor._model.tasks["propbank"].rolesets.add(
        Roleset("sell.99", roles={"ARG1": Role("ware")})
    )

    def confidence_of_agent(roleset):
        given = [{"target": {"start": 4, "end": 8}, "frame": roleset}]
        request = {"text": "Kim sold the boat.", "propositions": given}
        sale = propositions(predictor, request)["sold"]
        return sum(entry["confidence"] for entry in sale["arguments"] if entry["role"] == "ARG0")

    assert confidence_of_agent("sell.99") < confidence_of_agent("sell.01")


@pytest.mark.parametrize("confidence", [None, 0.5])
def test_only_a_predicate_that_was_found_gains_its_particle(predictor, confidence):
    sentence = Sentence.from_words(["Lee", "gave", "the", "bike", "back", "."])
    with_predicate = replace(sentence, propositions=(Frame((1,), confidence=confidence),))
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
