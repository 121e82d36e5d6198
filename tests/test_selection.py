"""What the model itself rejects is in no output, unless it is asked for."""

import base64
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
import spacy
from fastapi.testclient import TestClient

import predictors
from predictors.selection import Selection
from predictors.server.app import make_app
from semparse_models.structures import Argument, Frame, Sentence
from semparse_models.structures.spans import Span, Spans
from tests.command_line import allennlp

QUESTION = Sentence.from_words(["Kim", "sold", "it"])
SURE = Frame((1,), "A", None, (Argument("X", 0, 1),), confidence=0.2, argument_confidences=(0.1,))
DOUBTED = Frame((2,), "B", confidence=0.19)
ANSWER = QUESTION.with_annotations({"frames": (SURE, DOUBTED), "propbank": (SURE, DOUBTED)})


@pytest.mark.parametrize(
    ("threshold", "kept"),
    [
        (None, (SURE,)),
        (0, (SURE, DOUBTED)),
        (0.2, (replace(SURE, arguments=(), argument_confidences=None),)),
        (0.5, ()),
    ],
)
def test_a_threshold_drops_what_the_model_found(threshold, kept):
    answer = Selection(min_confidence=threshold).filtered(ANSWER, QUESTION)
    assert answer.frames == answer.propositions == kept


@pytest.mark.parametrize("threshold", [None, 0.9])
def test_a_given_target_keeps_its_frame(threshold):
    question = QUESTION.with_annotation("frames", (Frame((1,)), Frame((2,))))
    answer = Selection(min_confidence=threshold).filtered(ANSWER, question)
    assert [frame.name for frame in answer.frames] == ["A", "B"]
    assert DOUBTED not in answer.propositions


def test_a_threshold_drops_spans_of_any_task():
    sure, doubted = Span("person", 0, 1, 0.6), Span("place", 2, 3, 0.4)
    answer = QUESTION.with_annotation("names", Spans((sure, doubted)))
    assert Selection().filtered(answer, QUESTION) == answer
    assert list(Selection(min_confidence=0.5).filtered(answer, QUESTION).annotation("names")) == [
        sure
    ]


#: FrameNet has only the crime for this noun, and the shipped model doubts it.
TEXT, REJECTED = "The battery lasts six hours.", "Offenses"


def with_downloads(page):
    return page + "".join(
        base64.b64decode(link).decode() for link in re.findall(',([^"]+)" down', page)
    )


@pytest.mark.parametrize(
    "command",
    [
        ["parse", "--to", "jsonl"],
        ["parse", "--to", "csv", "--frames", REJECTED],
        ["events", "--to", "csv", "--frames", REJECTED],
        ["events", "--to", "html"],
    ],
    ids=" ".join,
)
def test_no_command_shows_a_rejected_frame(command):
    by_default, everything = (
        with_downloads(allennlp(*command, "--text", TEXT, *flags).out)
        for flags in ([], ["--min-confidence", 0])
    )
    assert REJECTED not in by_default and REJECTED in everything


def test_nor_does_python_spacy_or_the_server():
    predictor, nlp = predictors.load(), spacy.blank("en")
    nlp.add_pipe("semparse")
    doc = nlp(TEXT)
    client, request = TestClient(make_app(predictor, 4)), {"text": TEXT}
    by_default = [
        predictor.predict_json(request),
        list(predictor.rows([TEXT])),
        [span.label_ for span in doc.spans["frames"]],
        client.post("/predict", json=request).text,
        with_downloads(client.post("/draw", json=TEXT).text),
    ]
    assert all("Measure_duration" in str(each) and REJECTED not in str(each) for each in by_default)
    assert REJECTED in client.post("/predict?min_confidence=0", json=request).text
    rows = client.post(f"/events?frames={REJECTED}&min_confidence=0", json=request).json()
    assert [row["target"] for row in rows] == ["battery"]


def test_all_lists_the_copula_too():
    flags = ["--text", "The soup is not hot.", "--to", "jsonl"]
    assert allennlp("events", *flags).json()["predicate"] == "hot"
    assert '"predicate": "be"' in allennlp("events", *flags, "--all").out


def test_any_task_may_take_a_search():
    search = SimpleNamespace(
        labels={"person"},
        may_match=lambda sentence: "Kim" in sentence.words,
        matches=lambda labels: [label for label in labels if label == "person"],
    )
    model = SimpleNamespace(tasks={"names": SimpleNamespace(search=lambda *_: search)})
    selection = Selection.checked(model, frames="person")
    assert (selection.tasks, selection.labels) == ({"names"}, {"names": {"person"}})
    assert not selection.skips(QUESTION)
    assert selection.skips(other := Sentence.from_words(["Go"]))
    assert selection.with_nothing_found(other).annotation("names") == ()
    answer = QUESTION.with_annotation("names", ["person", "thing"])
    assert selection.filtered(answer, QUESTION).annotation("names") == ["person"]
