"""Times `allennlp serve` under concurrent clients against `parse`.

Each client sends one sentence a request. They run here, on the server's own cores.
"""

import argparse
import asyncio
import io
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from select import select

import numpy as np
from more_itertools import chunked

from benchmarks.workload import even_sample, sentences_in, warm_up
from predictors.loading import open_for_whole_process
from semparse_models.formats import jsonl
from semparse_models.structures import Document

_WINDOW = 256
#: Each request's status, and its seconds.
Log = list[tuple[int, float]]


async def _client(port: int, lines: Iterator[str], log: Log) -> None:
    """It speaks HTTP itself, since a library's client would take a tenth of the server's time."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for line in lines:
        body, start = json.dumps({"sentence": line}).encode(), time.perf_counter()
        head = f"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        writer.write(head.encode() + body)
        headers = (await reader.readuntil(b"\r\n\r\n")).decode()
        await reader.readexactly(int(re.findall(r"content-length: (\d+)", headers)[0]))
        log.append((int(headers.split()[1]), time.perf_counter() - start))
    writer.close()


def load(port: int, lines: Sequence[str], clients: int) -> Log:
    async def run() -> None:
        shared = iter(lines)
        await asyncio.gather(*(_client(port, shared, log) for _ in range(clients)))

    log: Log = []
    asyncio.run(run())
    return log


def report_speed(archive: str, port: int, lines: Sequence[str], clients: int) -> None:
    """The two take turns on the same lines."""
    predictor, log, parsing, serving = open_for_whole_process(archive), Log(), 0.0, 0.0
    warm_up(predictor)
    for window in chunked(lines, _WINDOW):
        start = time.perf_counter()
        answers = predictor.stream(({"sentence": line} for line in window), _WINDOW)
        jsonl.write((answer for answer in answers if isinstance(answer, Document)), io.StringIO())
        middle = time.perf_counter()
        log += load(port, window, clients)
        parsing, serving = parsing + middle - start, serving + time.perf_counter() - middle
    median, worst = np.quantile([seconds for _, seconds in log], [0.5, 0.99]) * 1000
    print(f"parse: {len(lines) / parsing:.0f} sentences/s")
    print(f"{clients} clients: {len(lines) / serving:.0f} sentences/s, or {parsing / serving:.0%}")
    print(f"Latency: median {median:.0f} ms, 99th percentile {worst:.0f} ms")
    print(f"Failed: {sum(status != 200 for status, _ in log)} of {len(log)}\n")


def _log_lines(size: int) -> str:
    """Text with no sentence ends, and so with sentences as long as the parser allows."""
    random, text = np.random.default_rng(0), ""
    while len(text) < size:
        host, job, took = random.integers(1000, size=3)
        text += f"12:{job % 60:02}:07 worker-{host} started job {job} retry=0 in {took} ms\n"
    return text


def report_fairness(port: int) -> None:
    """A short request on its own, and while another client's log lines are being parsed."""

    def median_seconds() -> float:
        log = load(port, ["Kim sold the old boat to Sam on Monday."] * 30, 1)
        return float(np.median([seconds for _, seconds in log]))

    alone = median_seconds()
    with closing(HTTPConnection("127.0.0.1", port)) as other:
        other.request("POST", "/predict", json.dumps({"text": _log_lines(100_000)}))
        beside = [median_seconds() for _ in range(3)]
        if select([other.sock], [], [], 0)[0]:
            sys.exit("The log lines were parsed before the short requests had been timed.")
    print(f"A short request takes {alone * 1000:.0f} ms alone. Beside 100 kB of log lines,")
    print(f"it takes {', '.join(f'{seconds / alone:.1f}' for seconds in beside)} times as long.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("text", type=Path, help="a sentence on each line")
    parser.add_argument("--lines", type=int, default=1024, help="how many to time")
    parser.add_argument("--clients", type=int, default=32)
    args = parser.parse_args()
    lines = even_sample(sentences_in(args.text), args.lines)
    command = [
        str(Path(sys.executable).with_name("allennlp")),
        "serve",
        args.archive,
        "--port",
        "0",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            announcement = server.stderr.readline()
            if not (found := re.search(r"127\.0\.0\.1:(\d+)", announcement)):
                sys.exit(announcement)
            report_speed(args.archive, int(found[1]), lines, args.clients)
            report_fairness(int(found[1]))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
