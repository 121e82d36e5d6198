"""One client can neither exhaust the server's memory nor shut the others out."""

import json
import socket
import time
from contextlib import ExitStack
from dataclasses import replace
from http.client import IncompleteRead

import httpx
import pytest

from predictors.server import replies
from predictors.server.admission import Uploads
from predictors.server.app import make_app
from predictors.server.connections import ImpatientProtocol
from semparse_models.formats.corpora.brackets import parse_tree
from semparse_models.structures import Argument, Frame
from tests.server.test_api import SOLD, begun, health, post
from tests.serving import served_in_a_thread

SALE = "Kim sold boats."
SALES = f"{SALE} " * 5000
LARGE = "x" * 50_000
#: A sentence of 20,000 characters, all of which each of its 40 targets spans.
WIDE_TARGETS = {
    "sentence": "Kim sold" + " " * 20_000 + "boats.",
    "targets": [{"start": 4, "end": 20_013}] * 40,
}


def with_sales(sentence):
    """The analysis of `SALE`, with a frame for each target that was given."""
    seller = (Argument("Seller", 0, 1),)
    return replace(sentence, tags=("NNP", "VBD", "NNS", ".")).with_annotations(
        {
            "frames": tuple(
                Frame(frame.target, "Commerce_sell", "sell.v", seller, confidence=1.0)
                for frame in sentence.frames or [Frame((1,))]
            ),
            "trees": parse_tree("(TOP (S (NP (NNP Kim)) (VP (VBD sold) (NP (NNS boats))) (. .)))"),
        }
    )


@pytest.fixture
def parsed():
    """The sentences that `server` has parsed."""
    return []


@pytest.fixture
def server(predictor, parsed, monkeypatch):
    """The address of a server in this process, whose model takes every sentence for `SALE`."""

    def analyse(documents, _):
        parsed.extend(sentence for document in documents for sentence in document.sentences)
        return [
            replace(document, sentences=tuple(map(with_sales, document.sentences)))
            for document in documents
        ]

    monkeypatch.setattr(predictor, "parse_sentences", analyse)
    with served_in_a_thread(make_app(predictor, 2)) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("events", {"text": SALES, "id": LARGE}),
        ("events", {"text": SALES, "meta": {"note": LARGE}}),
        ("events", [{"text": SALES, "meta": {LARGE: None}}]),
        ("events", [{"tokens": [LARGE * 12, "sold", "boats", "."]}, {"text": SALES}]),
        ("predict_batch", [WIDE_TARGETS, {"text": SALES}]),
        (
            "predict",
            {"text": WIDE_TARGETS["sentence"] + "\n\n" + SALES, "targets": WIDE_TARGETS["targets"]},
        ),
    ],
    ids=["id", "meta", "key of meta", "sentence", "targets in a batch", "targets"],
)
def test_a_reply_that_repeats_too_much_is_refused_early(server, parsed, monkeypatch, route, body):
    monkeypatch.setattr(replies, "MAX_REPEATED", 2**19)
    response = post(f"{server}/{route}", body)
    assert response.status_code == 413 and "would be over the limit" in response.json()["error"]
    assert len(parsed) < 500
    assert post(f"{server}/{route}", {"text": SALE} if route == "predict" else []).is_success


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("predict", {"text": SALE}),
        ("predict_batch", [{"text": SALE, "id": "é"}, 0]),
        ("events", [{"text": SALE, "id": "é"}, 0]),
        ("draw", json.dumps(SALE).encode()),
    ],
)
def test_the_limit_is_on_the_bytes_of_the_whole_reply(server, monkeypatch, route, body):
    size = len(post(f"{server}/{route}", body).content)
    for limit, status in (size, 200), (size - 1, 413):
        monkeypatch.setattr(replies, "MAX_REPLY", limit)
        assert post(f"{server}/{route}", body).status_code == status


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ([0] * 100_001, "100,000 inputs"),
        ([{"text": SALE, "targets": [{"text": "sold"}] * 1001}], "1,000 targets"),
        ([{"text": SALE, "propositions": [{"target": {"text": "sold"}}] * 1001}], "1,000 targets"),
        ([WIDE_TARGETS | {"targets": WIDE_TARGETS["targets"] * 2}], "1,000,000 characters"),
    ],
)
def test_too_many_inputs_or_targets_are_refused_unparsed(server, parsed, body, cause):
    response = post(f"{server}/predict_batch", body)
    assert response.status_code == 413 and cause in response.json()["error"]
    assert not parsed


def test_stalled_uploads_take_no_place_in_the_queue(address):
    body = json.dumps(SOLD).encode()
    with ExitStack() as stack:
        stalled = [
            stack.enter_context(begun(address, Content_Length=len(body))) for _ in range(140)
        ]
        assert post(f"{address}/predict", SOLD).status_code == 200
        stalled[0].send(body)
        assert stalled[0].getresponse().status == 200


@pytest.mark.parametrize(("limit", "value"), [("max_count", 2), ("max_bytes", 2010)])
def test_the_upload_that_was_silent_longest_makes_room(server, monkeypatch, limit, value):
    monkeypatch.setattr(Uploads, limit, value)
    body = json.dumps({"text": SALE}).encode().ljust(1005)
    with (
        begun(server, Content_Length=len(body)) as slow,
        begun(server, Content_Length=len(body)) as stalled,
    ):
        for connection in stalled, slow:
            connection.send(body[:1000])
            health(server)  # By its answer, the server has read those bytes.
        assert post(f"{server}/predict", {"text": SALE}).status_code == 200
        stalled.sock.settimeout(10)
        assert stalled.getresponse().status == 408
        slow.send(body[1000:])
        assert slow.getresponse().status == 200


@pytest.mark.parametrize("is_reading", [True, False])
def test_a_reply_is_dropped_only_if_its_client_stops_reading(server, monkeypatch, is_reading):
    monkeypatch.setattr(ImpatientProtocol, "patience", 1)
    body = json.dumps({"text": f"{SALE} " * 600, "id": LARGE}).encode()
    with begun(server, "/events", Content_Length=len(body)) as connection:
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
        connection.send(body)
        response = connection.getresponse()
        if is_reading:
            pieces = []
            while piece := response.read(2**20):
                pieces.append(piece)
                time.sleep(0.1)
            assert len(json.loads(b"".join(pieces))) == 600
        else:
            time.sleep(4)
            with pytest.raises((IncompleteRead, ConnectionResetError)):
                response.read()


@pytest.mark.parametrize("route", ["predict", "predict_batch", "events", "draw", "health"])
def test_every_route_of_the_api_refuses_an_unknown_option(address, route):
    method = "GET" if route == "health" else "POST"
    response = httpx.request(method, f"{address}/{route}?frame=Giving", json=SOLD, trust_env=False)
    problem = response.json()["error"]
    assert response.status_code == 422 and f"/{route} has no option 'frame'" in problem
    taken = {"events": "frames, ", "draw": "none", "health": "none"}.get(route, "min_confidence")
    assert f"it takes {taken}" in problem


def test_a_link_to_the_page_may_have_parameters(address):
    assert httpx.get(f"{address}/?utm_source=mail", trust_env=False).status_code == 200
