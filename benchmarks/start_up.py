"""Times whole commands on a tiny input, against the import of torch."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import training_configs

_ALLENNLP = str(Path(sys.executable).with_name("allennlp"))
_CONFIGS = Path(training_configs.__file__).parent


def _seconds(*command: object, **variables: str) -> float:
    start, environment = time.perf_counter(), os.environ | {"OMP_NUM_THREADS": "1"} | variables
    result = subprocess.run(list(map(str, command)), capture_output=True, env=environment)
    if result.returncode:
        sys.exit(result.stderr.decode())
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    trees = _CONFIGS / "sample/trees/dev.mrg"
    commands: dict[str, Sequence[object]] = {
        "import torch": [sys.executable, "-c", "import torch"],
        "--help": [_ALLENNLP, "--help"],
        "score": [_ALLENNLP, "score", "brackets", trees, trees],
        "convert": [_ALLENNLP, "convert", trees, "--from", "brackets", "--to", "jsonl"],
        "parse --text": [_ALLENNLP, "parse", "--text", "Kim sold the car to Lee."],
    }
    rounds = [[_seconds(*command) for command in commands.values()] for _ in range(args.rounds)]
    medians = list(map(statistics.median, zip(*rounds, strict=True)))
    for name, seconds in zip(commands, medians, strict=True):
        print(f"{name:14}{seconds:6.2f} s, {seconds / medians[0]:.2f} times torch's")
    with tempfile.TemporaryDirectory() as empty_cache:
        first = _seconds(*commands["parse --text"], NUMBA_CACHE_DIR=empty_cache)
    print(f"With no compiled kernel, parse --text takes {first / medians[-1]:.2f} times as long.")


if __name__ == "__main__":
    main()
