"""Times a real grammar on real sentences: on the GPU, on all cores and on one core.

Each engine has parsed before it is timed. Times include look-ups, transfers and building trees.
Like `benchmarks.gpu`, it needs only numpy, numba and CuPy.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from semparse_models.formats.grammars import berkeley
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cuda.parser import CudaGrammarParser
from semparse_models.grammar.parser import GrammarParser, Search
from semparse_models.threads import core_count, limit_cores

#: One core gets one sentence in so many, unless it prunes.
_THINNING = 10

Engine = Callable[[Sequence[Problem]], Any]


def timed(engine: Engine, problems: Sequence[Problem], runs: int) -> tuple[Any, float]:
    """The answers, and the median of the sentences a second."""
    engine(problems[:32])
    rates = []
    for _ in range(runs):
        start = time.perf_counter()
        answers = engine(problems)
        rates.append(len(problems) / (time.perf_counter() - start))
    return answers, median(rates)


def _same_trees(found: Sequence[Any], expected: Sequence[Any]) -> str:
    same = sum(ours == theirs for ours, theirs in zip(found, expected, strict=True))
    return f"{same:,} of {len(expected):,} trees"


def _same_counts(found: Sequence[Any], expected: Sequence[Any]) -> str:
    pairs = zip(found, expected, strict=True)
    return "yes" if all(np.allclose(*pair, rtol=1e-4, atol=1e-9) for pair in pairs) else "NO"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", metavar="PREFIX", help="a Berkeley text grammar")
    parser.add_argument("text", type=Path, help="a sentence a line, with spaces between its tokens")
    args = parser.parse_args(arguments)
    grammars, cores = [berkeley.read(args.grammar)], core_count()
    lines = args.text.read_text("utf-8").splitlines()
    problems = [Problem(words) for line in lines if (words := line.split())]
    print(f"| sentences/s | GPU | {cores} cores | one core | as on the CPU |\n{'|---' * 5}|")

    def report(name: str, on_gpu: Engine, on_cpu: Engine, compare: Any, step: int) -> None:
        found, gpu_rate = timed(on_gpu, problems, runs=3)
        expected, cpu_rate = timed(on_cpu, problems, runs=3 if step == 1 else 1)
        limit_cores(1)
        _, core_rate = timed(on_cpu, problems[::step], runs=1)
        limit_cores(cores)
        rates = f"{gpu_rate:,.0f} | {cpu_rate:,.0f} | {core_rate:,.0f}"
        print(f"| {name} | {rates} | {compare(found, expected)} |", flush=True)

    for method, step in ("max_rule", 1), ("viterbi", _THINNING):
        gpu, cpu = (kind(grammars, Search(method)) for kind in (CudaGrammarParser, GrammarParser))
        report(f"`{method}`", gpu.parse, cpu.parse, _same_trees, step)
    counting = gpu.expectations.counts, cpu.expectations.counts
    report("Expected counts", *counting, _same_counts, _THINNING)


if __name__ == "__main__":
    main()
