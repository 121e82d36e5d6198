"""Times unpruned Viterbi on one core: its rate of operations, and its time by a sentence's length.

An operation is one add and one maximum, for one span. Those of padding lanes are not counted. The
bare loop does nothing but apply rules to vectors that are already in the first-level cache.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from typing import Any

import numba
import numpy as np

from benchmarks.operations import operations
from semparse_models import lanes
from semparse_models.formats.codecs import read_documents
from semparse_models.formats.grammars import berkeley
from semparse_models.formats.source import Source
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cky.inside import run_total, store
from semparse_models.grammar.cky.semirings import Maxima
from semparse_models.grammar.cky.tables import LANES, Runs
from semparse_models.grammar.parser import GrammarParser, Search
from semparse_models.threads import limit_cores

LENGTHS = [10, 20, 30, 50, 100, 200, 300]
MAX_WIDTH = 10


def seconds(work: Callable[[], Any]) -> float:
    times = []
    for _ in range(2):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@numba.njit
def _bare(ring: Maxima, runs: Runs, vectors: Any, result: Any, turns: int) -> None:
    for _ in range(turns):
        store(result, 0, run_total(ring, runs, 0, vectors))


def bare_rate() -> float:
    rules, turns, random = 1024, 200_000, np.random.default_rng(0)
    ends, none = np.array([0, rules]), np.zeros(0, np.int64)
    sources = random.integers(0, 64, rules, np.int32) * LANES
    runs = Runs(ends, ends, none, none, sources, random.random(rules, np.float32), none)
    vectors, result = (lanes.aligned((64, LANES), np.float32, 0) for _ in range(2))
    return rules * turns * LANES / seconds(lambda: _bare(Maxima(), runs, vectors, result, turns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", metavar="PREFIX", help="a Berkeley text grammar")
    parser.add_argument("treebank", help="its words are cut into sentences of each length")
    args = parser.parse_args()
    limit_cores(1)
    grammars = [berkeley.read(args.grammar)]
    documents = read_documents(Source.parse(args.treebank), "brackets")
    words = cycle(
        [
            word
            for document in documents
            for sentence in document.sentences
            for word in sentence.words
        ]
    )
    whole, bounded = (
        GrammarParser(grammars, Search("viterbi", max_width=w)) for w in (None, MAX_WIDTH)
    )
    bare = bare_rate()
    print(f"The bare loop: {bare / 1e9:.1f} G operations/s\n")
    print(f"| words | ms a sentence | G operations/s | of the bare loop | ms, width {MAX_WIDTH} |")
    print("|---" * 5 + "|")
    for length in LENGTHS:
        problems = [Problem(list(islice(words, length))) for _ in range(max(1, 1200 // length))]
        full, linear = (
            seconds(partial(p.parse, problems)) / len(problems) for p in (whole, bounded)
        )
        rate = operations(whole.viterbi.charts.tables, length) / full
        rates = f"{rate / 1e9:.1f} | {rate / bare:.0%}"
        print(f"| {length} | {1000 * full:.1f} | {rates} | {1000 * linear:.1f} |")


if __name__ == "__main__":
    main()
