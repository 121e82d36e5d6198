"""The task `status`, and the events of a model that has only that task."""

import random
import re

import pytest
import torch
from fastapi.testclient import TestClient
from sklearn.metrics import accuracy_score, f1_score

import predictors
from predictors.events import SUPPLIED_TASKS
from predictors.server.app import make_app
from semparse_models.archives.names import SHIPPED
from semparse_models.errors import InputError
from semparse_models.formats import jsonl
from semparse_models.metrics.status import StatusScore
from semparse_models.structures import Sentence
from semparse_models.structures.statuses import STATUSES, EventStatus
from semparse_models.tasks.status.scorer import LABELS, StatusScorer, StatusScores
from tests.command_line import allennlp
from tests.support import CONFIGS, examples, json_lines, save

PATTERNS = [
    "{} [sold|A] the {}.",
    "{} never [sold|N|never] the {}.",
    "{} may [sell|possible|may] the {}.",
    "{} is going to [sell|future|going to] the {}.",
    "{} [cancelled|A] the [sale|N|cancelled] of the {}.",
    "{} [wanted|A] a share of the {}.",
]
CONFIG = """
(import '%s/lib/experiment.libsonnet')({status: 'train.txt'}, {status: 'dev.txt'}) {
  vocabulary+: {word_features: true},
  data_loader+: {batch_size: 8},
  model+: {
    encoder: {type: 'lstm', word_dim: 16, lemma_dim: 8, tag_dim: 8, hidden_dim: 24, num_layers: 1},
    tasks: {status: {type: 'status', hidden_dim: 32}},
  },
  trainer+: {num_epochs: 15, validation_metric: '-loss', optimizer: {type: 'adam', lr: 0.01}},
}
"""


def corpus(names, things):
    lines = (each.format(name, thing) for each in PATTERNS for name in names for thing in things)
    return "# complete\n" + "\n".join(lines)


@pytest.fixture(scope="module")
def status_archive(made_once):
    def train(folder):
        save(folder / "train.txt", corpus(["Kim", "Lee", "Sam"], ["boat", "mill", "farm"]))
        save(folder / "dev.txt", corpus(["Kim", "Lee"], ["car"]))
        save(folder / "status.jsonnet", CONFIG % CONFIGS.as_posix())
        result = allennlp("train", "status.jsonnet", "-s", "run", cwd=folder)
        assert result.status == 0, result.err

    return made_once("status run", train) / "run/model.tar.gz"


@pytest.fixture(scope="module")
def model(status_archive):
    return predictors.load(status_archive)


def test_the_shipped_model_supplies_the_other_tasks_of_events(model):
    texts = [
        "Sam never sold the farm.",
        "Lee is going to sell the mill.",
        "Kim cancelled the sale of the boat.",
        "Kim wanted a share of the farm.",
    ]
    columns = "agent_head", "predicate", "status", "modality", "cue"
    assert [tuple(map(row.get, columns)) for row in model.events(texts)] == [
        ("Sam", "sell", "negated", None, "never"),
        ("Lee", "sell", "uncertain", "future", "going to"),
        ("Kim", "cancel", "asserted", None, None),
        (None, "sale", "negated", None, "cancelled"),
        ("Kim", "want", "asserted", None, None),
    ]


def test_the_supplied_tasks_are_all_that_the_shipped_model_has_for_events():
    assert set(predictors.load(SHIPPED).event_query().selection.tasks) == set(SUPPLIED_TASKS)


def test_modality_filters_the_rows(status_archive):
    text = "Kim may sell the boat. Lee is going to sell the mill. Sam sold the farm."
    options = "--text", text, "--modality", "possible", "--to", "jsonl"
    (row,) = json_lines(allennlp("events", "--model", status_archive, *options).out)
    assert (row["agent"], row["frame"]) == ("Kim", "Commerce_sell")


def test_a_modality_must_be_known_and_computed(model, predictor):
    with pytest.raises(InputError, match="a modality is future, possible"):
        model.event_query(modality="perhaps")
    with pytest.raises(InputError, match="the task status, which this run lacks"):
        predictor.event_query(modality="future", tasks="propbank,trees")


def test_a_proposition_has_its_status_in_json(model):
    (answer,) = model.stream([{"text": "Kim may sell the boat."}], 1, model.event_query().selection)
    (proposition,) = jsonl.to_json(answer)["sentences"][0]["propositions"]
    assert (proposition["status"], proposition["modality"]) == ("uncertain", "possible")
    assert jsonl.from_json(jsonl.to_json(answer)).sentences[0].propositions[0].status == "uncertain"


def test_factuality_never_contradicts_the_status(model):
    torch.manual_seed(0)
    shapes = (300,), (300, len(LABELS)), (300, 300), (300, 4)
    scores = StatusScores(*(4 * torch.randn(shape) for shape in shapes))
    answers = list(model._model.tasks["status"]._statuses(scores, range(300)))
    assert {each.status for each in answers} == set(STATUSES)
    limits = {"asserted": (0, 3), "negated": (-3, 0), "uncertain": (-1.5, 1.5)}
    for each in answers:
        assert limits[each.status][0] <= each.factuality <= limits[each.status][1]
        assert bool(each.modality) == (each.status == "uncertain")
        assert bool(each.cue) == (each.status != "asserted") and max(each.cue, default=0) < 300


def test_a_sentence_has_the_same_scores_in_any_batch():
    torch.manual_seed(0)
    scorer, sentences = StatusScorer(6, 8), [torch.randn(length, 6) for length in (1, 9, 4)]
    for sentence, together in zip(sentences, scorer(sentences), strict=True):
        torch.testing.assert_close(together, scorer([sentence])[0])


def test_the_scores_agree_with_scikit_learn():
    draw = random.Random(0)
    gold, system = (draw.choices(STATUSES, k=200) for _ in range(2))
    score = StatusScore()
    score.add_pairs(
        (EventStatus(0, status=first), EventStatus(0, status=second))
        for first, second in zip(gold, system, strict=True)
    )
    assert score.results()["accuracy"] == pytest.approx(accuracy_score(gold, system))
    expected = f1_score(gold, system, labels=STATUSES[1:], average="micro")
    assert score.results()["f1"] == pytest.approx(expected)


def test_the_guide_to_correcting_statuses(tmp_path, monkeypatch):
    for split, thing in {"train": "boat", "dev": "car", "test": "mill"}.items():
        save(tmp_path / f"status/{split}/sales.txt", corpus(["Kim"], [thing]))
    monkeypatch.setenv("STATUS_DIR", str(tmp_path / "status"))
    save(tmp_path / "clinic.txt", *examples("status.md", "text"))
    save(tmp_path / "clinic.jsonnet", *examples("status.md", "jsonnet"))
    quickly = {"trainer.learning_rate_scheduler.warmup_steps": 1, "data_loader.batch_words": 40}
    for command in (["init", "."], ["train", "clinic.jsonnet", "-s", "run", "-o", quickly]):
        result = allennlp(*command, cwd=tmp_path)
        assert result.status == 0, result.err
    rows = predictors.load(tmp_path / "run").events(["Fracture was ruled out on the X-ray."])
    assert {row["target"]: row["status"] for row in rows}["Fracture"] == "negated"


def test_parse_shows_each_events_status(status_archive):
    options = "--text", "Kim never sold the boat.", "--to", "table"
    _, heading, row = (
        allennlp("parse", "--model", status_archive, *options).out.strip().splitlines()
    )
    assert heading.strip() == "status" and re.fullmatch(r" +- negated +\d+% +sold \(never\)", row)


def test_the_server_supplies_the_other_tasks_only_for_events(model):
    request = {"text": "Kim may sell the boat."}
    with TestClient(make_app(model, 4)) as client:
        (row,) = client.post("/events?modality=possible", json=request).json()
        (sentence,) = client.post("/predict", json=request).json()["sentences"]
    assert (row["agent"], row["cue"]) == ("Kim", "may")
    assert "status" in sentence and "propositions" not in sentence


@pytest.mark.parametrize(("confidence", "judged"), [(None, [1]), (0.9, [0, 1, 2])])
def test_only_a_teachers_unlisted_words_are_learned_as_no_events(model, confidence, judged):
    task = model._model.tasks["status"]
    event = EventStatus(1, 1.0, "asserted", confidence=confidence)
    sentence = task.with_annotation(Sentence.from_words(["Kim", "sold", "it"]), [event])
    batch, outputs = model._model.encode([sentence]), []
    with task.scorer.event.register_forward_hook(lambda *call: outputs.append(call[-1])):
        loss = sum(term.value for term in task.losses(batch))
    (gradient,) = torch.autograd.grad(loss, outputs)
    assert gradient.flatten().nonzero()[:, 0].tolist() == judged


def test_the_large_config_teaches_a_corpus_that_trains(tmp_path, monkeypatch, tiny_transformer):
    for split, thing in {"train": "boat", "dev": "car", "test": "mill"}.items():
        save(tmp_path / f"{split}/sales.txt", corpus(["Kim"], [thing]))
    save(tmp_path / "text.txt", "Lee may sell the farm.")
    monkeypatch.setenv("STATUS_DIR", str(tmp_path))
    tiny = {"model.encoder.model_name": tiny_transformer, "model.start_from": None}
    monkeypatch.setenv("TAUGHT_STATUS", "taught.jsonl")
    for command in (
        ["train", CONFIGS / "status_large.jsonnet", "-s", "teacher", "-o", tiny],
        [
            "teach",
            "text.txt",
            "--model",
            "teacher",
            "--tasks",
            "status",
            "--output",
            "taught.jsonl",
        ],
        ["train", CONFIGS / "status_taught.jsonnet", "-s", "student", "-o", tiny],
    ):
        result = allennlp(*command, cwd=tmp_path)
        assert result.status == 0, result.err
    (lesson,) = json_lines((tmp_path / "taught.jsonl").read_text())
    assert all("confidence" in event for event in lesson["sentences"][0]["status"])
    assert (tmp_path / "student/model.tar.gz").exists()
