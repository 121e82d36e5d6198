"""What a user sends beside the text comes back, and replaces nothing of ours."""

import httpx
import pytest

from semparse_models.formats import jsonl
from semparse_models.formats.tables.input_columns import InputColumns
from semparse_models.structures import Document

SOLD = "Kim sold the boat to Sam."
INPUT = {"id": 1, "text": SOLD, "day": 2, "meta": {"id": 3, "frame": 4, "error": 5}}
CELLS = {"id": 1, "input_id": 3, "input_frame": 4, "input_error": 5, "day": 2}


@pytest.mark.parametrize(
    ("given", "meta"),
    [
        ({"meta": [1]}, [1]),
        ({"day": 2}, {"day": 2}),
        ({"day": 2, "meta": {"by": "Ana"}}, {"by": "Ana", "day": 2}),
        ({"day": 2, "meta": {"day": 3}}, {"meta": {"day": 3}, "day": 2}),
        ({"day": 2, "meta": "note"}, {"meta": "note", "day": 2}),
    ],
)
def test_other_keys_join_meta(predictor, given, meta):
    analysis = predictor.predict_json({"text": SOLD} | given)
    assert analysis["meta"] == meta
    bare = {key: analysis[key] for key in ("text", "sentences")}
    assert predictor.predict_json(bare | given)["meta"] == meta


@pytest.mark.parametrize("method", ["rows", "events"])
def test_no_key_of_meta_replaces_one_of_ours(predictor, method):
    first, *_, last = getattr(predictor, method)([INPUT, {"text": SOLD, "meta": {"id": "x"}}])
    assert first.items() >= CELLS.items() and "error" not in first
    assert first["frame"] == "Commerce_sell"
    assert (last["id"], last["input_id"]) == (1, "x")


def test_nor_in_the_servers_rows(address):
    (row,) = httpx.post(f"{address}/events", json=INPUT, timeout=60).json()
    assert row.items() >= CELLS.items()


def test_nor_in_a_converted_table():
    document = Document("", (), 1, {"id": 3})
    columns = InputColumns.of([document])
    assert (columns.header([]), columns.cells(document)) == (["id", "input_id"], [1, 3])


@pytest.mark.parametrize(
    "given",
    [
        {"coreference": [[0, 1]], "mentions": ["@kim"], "document_part": "intro"},
        {"coreference": [{"entity": 1, "note": "a"}], "document_part": -1},
        {"coreference": [], "document_part": True},
    ],
)
def test_keys_that_are_named_as_those_of_coreference_are_still_the_users(predictor, given):
    analysis = predictor.predict_json({"text": SOLD} | given)
    assert analysis["meta"] == given
    bare = {key: analysis[key] for key in ("text", "sentences")}
    assert predictor.predict_json(bare | given)["meta"] == given


def test_a_document_part_that_is_a_number_is_not_lost(predictor):
    analysis = predictor.predict_json({"text": SOLD, "document_part": 3})
    assert analysis.pop("meta") == {"document_part": 3} and "document_part" not in analysis
    assert predictor.predict_json(analysis | {"document_part": 3})["document_part"] == 3


@pytest.mark.parametrize("others", [{}, {"coreference": []}, {"coreference": "none"}])
@pytest.mark.parametrize("mentions", [["@kim"], [{"user": "kim"}], 2])
def test_a_sentences_own_mentions_are_kept(predictor, others, mentions):
    analysis = predictor.predict_json({"text": SOLD})
    analysis["sentences"][0]["mentions"] = mentions
    assert jsonl.to_json(jsonl.from_json(analysis | others)) == analysis
    assert predictor.predict_json(analysis | others).get("meta", {}) == others
