"""What a user sends beside the text comes back, and replaces nothing of ours."""

import httpx
import pytest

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
