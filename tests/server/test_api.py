import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from predictors.server.app import make_app
from predictors.server.batching import Batcher
from predictors.server.connections import ImpatientProtocol
from tests.command_line import allennlp
from tests.serving import served_in_a_thread, serving
from tests.support import SAMPLE, assert_same, save
from tests.test_predictor import AWKWARD, RUN_ON

SOLD = {"text": "Kim sold the boat to Sam."}
LONG = {"text": "Lee ate an apple in the kitchen on Monday. " * 1500}


def post(address, value):
    content = value if isinstance(value, bytes) else json.dumps(value)
    return httpx.post(address, content=content, timeout=120, trust_env=False)


def health(address):
    return httpx.get(f"{address}/health", trust_env=False).json()


def wait_for_requests(address, count):
    deadline = time.monotonic() + 60
    while health(address)["requests"] != count:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def begun(address, route="/predict", **headers):
    """A request whose headers are sent, and none of its body."""
    connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
    connection.putrequest("POST", route)
    for name, value in headers.items():
        connection.putheader(name.replace("_", "-"), value)
    connection.endheaders()
    return closing(connection)


def test_concurrent_clients_get_the_answers_of_predict(address, predictor):
    inputs = [{"id": number, "text": text} for number, text in enumerate(AWKWARD)]
    expected = predictor.predict_batch_json(inputs)
    sent = [{"text": RUN_ON}, *inputs]
    with ThreadPoolExecutor(len(sent)) as pool:
        run_on, *found = pool.map(lambda own: post(f"{address}/predict", own).json(), sent)
    assert_same(found, expected)
    assert [len(own["tokens"]) for own in run_on["sentences"]] == [500, 102]
    mixed = [SOLD, {"id": "x", "text": 1}, None, expected[4]]
    assert_same(post(f"{address}/predict_batch", mixed).json(), predictor.predict_batch_json(mixed))
    assert post(f"{address}/predict_batch", []).json() == []


def test_events_are_the_predictors_rows_with_errors_in_place(address, predictor):
    inputs = [{"text": "Lee ate an apple."}, {"id": "bad", "text": 1}, SOLD | {"meta": {"day": 3}}]
    rows = post(f"{address}/events", inputs).json()
    assert_same(rows, list(predictor.events(inputs)))
    assert [(row["id"], row.get("predicate"), "error" in row) for row in rows] == [
        (0, "eat", False),
        ("bad", None, True),
        (2, "sell", False),
    ]
    (row,) = post(f"{address}/events", SOLD).json()
    assert (row["agent"], row["patient"], row["status"]) == ("Kim", "the boat", "asserted")


def test_the_options_of_events_choose_rows_and_columns(address):
    inputs = [{"text": "Lee ate an apple."}, SOLD]
    (row,) = post(f"{address}/events?frames=Giving&frames=Commerce_sell", inputs).json()
    assert (row["id"], row["Seller"], row["Goods_head"]) == (1, "Kim", "boat")
    assert post(f"{address}/events?status=negated,uncertain", inputs).json() == []


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("predict", b"", 400, "not JSON"),
        ("predict", b'{"text": "caf\xe9"}', 400, "not UTF-8"),
        ("predict", b'{"text": "", "id": 1e999}', 400, "too large"),
        (
            "predict",
            b'{"text": "", "id": %s}' % (b"[" * 901 + b"]" * 901),
            400,
            "nested too deeply",
        ),
        ("predict", {"txet": "a"}, 422, "exactly one of"),
        ("predict", b'{"id": %s}' % (b"[" * 899 + b"]" * 899), 422, "exactly one of"),
        ("predict", [SOLD], 422, "expected a JSON object"),
        ("predict_batch", SOLD, 422, "expected a JSON list"),
        ("events", {"txet": "a"}, 422, "exactly one of"),
        ("events?frames=Selling", SOLD, 422, "no frame 'Selling'"),
        ("events?status=true", SOLD, 422, "a status is asserted"),
        ("events?min_confidence=2", SOLD, 422, "less than or equal to 1"),
        ("events?min_confidence=high", SOLD, 422, "min_confidence: "),
        ("elsewhere", SOLD, 404, "Not Found"),
    ],
    ids=range(14),
)
def test_bad_input_is_refused_with_its_cause(address, route, body, status, cause):
    response = post(f"{address}/{route}", body)
    assert response.status_code == status and cause in response.json()["error"]


def test_a_large_body_is_refused_before_its_end(address):
    with begun(address, Content_Length=2**21 + 1) as connection:
        assert connection.getresponse().status == 413
    with begun(address, Transfer_Encoding="chunked") as connection:
        connection.send(b"%x\r\n%s\r\n" % (2**21 + 1, b" " * (2**21 + 1)))
        assert connection.getresponse().status == 413
    assert post(f"{address}/predict", json.dumps(SOLD).ljust(2**21).encode()).status_code == 200


def test_a_long_request_holds_up_neither_health_nor_a_short_one(address):
    body = json.dumps({"text": LONG["text"] * 10}).encode()
    with begun(address, Content_Length=len(body)) as connection:
        connection.send(body)
        wait_for_requests(address, 1)
        assert post(f"{address}/predict", SOLD).status_code == 200
        assert health(address)["requests"] == 1
    wait_for_requests(address, 0)


def test_a_full_queue_refuses_and_sigterm_finishes_what_it_holds(archive):
    body = json.dumps({"text": LONG["text"] * 2}).encode()
    with (
        serving(archive, "--queue", 1) as (process, address),
        begun(address, Content_Length=len(body)) as connection,
    ):
        connection.send(body)
        wait_for_requests(address, 1)
        refused = post(f"{address}/predict", SOLD)
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        process.terminate()
        assert len(json.load(connection.getresponse())["sentences"]) == 3000
        process.join()
        assert process.exitcode == 0


def test_waiting_requests_share_a_batch_and_not_their_faults(predictor, monkeypatch):
    sizes, release, encode = [], threading.Event(), predictor._model.encode

    def watched(sentences):
        sizes.append(len(sentences))
        release.wait()
        if any(own.text == "Fault" for own in sentences):
            raise MemoryError
        return encode(sentences)

    monkeypatch.setattr(predictor._model, "encode", watched)
    batcher = Batcher(predictor)
    first = batcher.submit([SOLD], len)
    while not sizes:
        time.sleep(0.01)
    dropped, bad, *good = (
        batcher.submit([{"text": text}], len) for text in ("Go", "Fault", "A", "B")
    )
    dropped.cancel()
    release.set()
    assert [own.result(60) for own in (first, *good)] == [1, 1, 1]
    assert isinstance(bad.exception(60), MemoryError) and sizes[:2] == [1, 3]


def test_requests_share_a_round_by_cost_and_not_by_words(predictor, monkeypatch):
    """The two have as many words, and the first has them in far costlier sentences."""
    release, rounds = threading.Event(), []

    def counted(documents, _):
        release.wait()
        rounds.append([sum(map(len, document.sentences)) for document in documents])
        return documents

    monkeypatch.setattr(predictor, "parse_sentences", counted)
    batcher = Batcher(predictor)
    inputs = [[{"tokens": ["a"] * length}] * (5000 // length) for length in (5000 // 10, 10)]
    futures = [batcher.submit(values, len) for values in inputs]
    release.set()
    assert [future.result(60) for future in futures] == [10, 500]
    costly, cheap = map(sum, zip(*(words for words in rounds if len(words) == 2), strict=True))
    assert cheap == 5000 and 0 < costly <= cheap / 4


def test_a_short_request_does_not_wait_for_a_long_sentence(predictor, monkeypatch):
    started, release, analyse = threading.Event(), threading.Event(), predictor.parse_sentences

    def stuck_on_long_sentences(documents, wanted):
        if any(len(sentence) > 100 for document in documents for sentence in document.sentences):
            started.set()
            release.wait()
        return analyse(documents, wanted)

    monkeypatch.setattr(predictor, "parse_sentences", stuck_on_long_sentences)
    with served_in_a_thread(make_app(predictor, 2)) as port, ThreadPoolExecutor(1) as pool:
        route = f"http://127.0.0.1:{port}/predict"
        long = pool.submit(post, route, {"tokens": ["boat"] * 150})
        try:
            assert started.wait(60) and post(route, SOLD).status_code == 200
        finally:
            release.set()
        assert long.result().status_code == 200


def test_only_a_connection_that_sends_no_whole_request_is_closed(predictor, monkeypatch):
    monkeypatch.setattr(ImpatientProtocol, "patience", 0.3)
    with served_in_a_thread(make_app(predictor, 2)) as port:
        body, request = json.dumps(SOLD).encode(), b"GET /health HTTP/1.1\r\nHost: a\r\n\r\n"
        with begun(f"127.0.0.1:{port}", Content_Length=len(body)) as slow:
            for sent in b"", b"GET /hea", request + b"GET /hea":
                with socket.create_connection(("127.0.0.1", port), timeout=4) as idle:
                    idle.sendall(sent)
                    assert idle.makefile("rb").read().count(b"200 OK") == sent.count(request)
            slow.send(body)
            assert slow.getresponse().status == 200


@pytest.mark.parametrize("route", ["/predict", "/predict_batch"])
@pytest.mark.parametrize(
    ("mode", "count"),  # Negative cases are slow to draw.
    [(schemathesis.GenerationMode.POSITIVE, 10), (schemathesis.GenerationMode.NEGATIVE, 5)],
)
def test_requests_from_the_schema_get_answers_that_fit_it(address, route, mode, count):
    operation, statuses = (
        schemathesis.openapi.from_url(f"{address}/openapi.json")[route]["POST"],
        set(),
    )
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    # Many negative cases are random bytes, which are refused before they meet the schema.
    cases = operation.as_strategy(generation_mode=mode)
    cases_in_json = cases.filter(lambda case: not isinstance(case.body, bytes))

    @settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases_in_json)
    def check(case):
        response = case.call()
        case.validate_response(response, checks=checks)
        statuses.add(response.status_code)

    check()
    assert statuses & {200, 422}


def test_a_grammar_alone_is_served(tmp_path):
    grammar = save(tmp_path / "toy.pcfg", "S -> A A [1.0]\nA -> 'a' [1.0]\n")
    assert allennlp("grammar", "import", grammar, "--output", tmp_path / "g.tar.gz").status == 0
    with serving(tmp_path / "g.tar.gz") as (_, address):
        assert health(address)["tasks"] == ["trees"]
        (sentence,) = post(f"{address}/predict", {"text": "a a"}).json()["sentences"]
        assert sentence["tree"] == "(TOP (S (A a) (A a)))"
        assert "Phrase structure" in post(f"{address}/draw", "a a").text


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = allennlp("serve", SAMPLE, "--port", taken.getsockname()[1])
    assert "choose another --host or --port" in result.refusal()
