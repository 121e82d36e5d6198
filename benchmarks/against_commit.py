"""Times parsing here against another checkout, each with its own English model.

    python -m benchmarks.against_commit lines.txt OTHER/.venv/bin/python

Both parse the same lines from text to JSON, for frames, graphs and trees, in turns.
"""

import argparse
import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from more_itertools import chunked

from benchmarks.workload import even_sample, sentences_in

#: For each list of lines that it reads, it prints the seconds that parsing them took.
_PROGRAM = """
import gc, json, sys, time, predictors
predictor = predictors.load()
gc.freeze()
for request in sys.stdin:
    lines, start = [{"sentence": line} for line in json.loads(request)], time.perf_counter()
    for analysis in predictor.pipe(lines, tasks=["frames", "dm", "trees"]):
        json.dumps(analysis)
    print(time.perf_counter() - start, flush=True)
"""
_WINDOW = 256


def _seconds(parser: "subprocess.Popen[str]", lines: list[str]) -> float:
    assert parser.stdin and parser.stdout
    print(json.dumps(lines), file=parser.stdin, flush=True)
    return float(parser.stdout.readline())


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("text", type=Path, help="a sentence on each line")
    options.add_argument("python", help="an interpreter that has the other checkout installed")
    options.add_argument("--lines", type=int, default=1024, help="how many to time")
    args = options.parse_args()
    lines = even_sample(sentences_in(args.text), args.lines + _WINDOW)
    warm_up, *windows = chunked(lines, _WINDOW)

    with ExitStack() as stack:
        # With -P, an interpreter does not import from the current folder.
        commands = ([python, "-P", "-c", _PROGRAM] for python in (sys.executable, args.python))
        parsers = [
            stack.enter_context(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            )
            for command in commands
        ]
        _, *turns = ([_seconds(each, turn) for each in parsers] for turn in [warm_up, *windows])
    ours, theirs = (sum(map(len, windows)) / sum(seconds) for seconds in zip(*turns, strict=True))
    print(f"{ours:.0f} sentences/s against {theirs:.0f}: {ours / theirs:.2f} times as fast")


if __name__ == "__main__":
    main()
