"""Compares the speed of the shipped models, on every task.

    python -m benchmarks.shipped_models lines.txt

The models take turns on the same lines, so their ratio holds on any idle machine.
"""

import argparse
import time
from pathlib import Path

import torch
from more_itertools import chunked, consume

import predictors
from benchmarks.workload import even_sample, sentences_in, warm_up
from semparse_models.archives.names import SHIPPED, SHIPPED_NAMES

_LINES_IN_TURN = 256


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a sentence on each line")
    parser.add_argument("--lines", type=int, default=512, help="how many to time")
    args = parser.parse_args()
    lines = even_sample(sentences_in(args.text), args.lines)

    models = {name: predictors.load(name) for name in SHIPPED_NAMES}
    for model in models.values():
        warm_up(model)
    seconds = dict.fromkeys(models, 0.0)
    for turn in chunked(lines, _LINES_IN_TURN):
        for name, model in models.items():
            start = time.perf_counter()
            consume(model.pipe({"sentence": line} for line in turn))
            seconds[name] += time.perf_counter() - start

    words = sum(len(line.split()) for line in lines) / len(lines)
    print(f"{len(lines):,} lines of {words:.0f} words, on {torch.get_num_threads()} cores\n")
    print(f"| model | sentences/s | time over {SHIPPED}'s |\n|---|---|---|")
    for name, spent in seconds.items():
        print(f"| {name} | {len(lines) / spent:.0f} | {spent / seconds[SHIPPED]:.1f} |")


if __name__ == "__main__":
    main()
