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
from semparse_models.archives.names import SHIPPED, SHIPPED_NAMES
from semparse_models.files import read_lines
from semparse_models.inference.interpreting import stop_interpreting

_LINES_IN_TURN = 256


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a sentence on each line")
    parser.add_argument("--lines", type=int, default=512, help="how many to time")
    args = parser.parse_args()
    all_lines = [line for _, line in read_lines(args.text) if line.strip()]
    lines = all_lines[:: max(len(all_lines) // args.lines, 1)][: args.lines]

    models = {name: predictors.load(name) for name in SHIPPED_NAMES}
    stop_interpreting()
    for model in models.values():
        consume(model.pipe(["The first sentence loads the kernels that he bought."]))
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
