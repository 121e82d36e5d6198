"""Whole commands: how soon they start, how they grow with their data, and what a worker adds."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import training_configs
from semparse_models.files import read_lines

_ALLENNLP = str(Path(sys.executable).with_name("allennlp"))
_CONFIGS = Path(training_configs.__file__).parent


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def _cost(*command: object, **variables: str) -> Cost:
    start, environment = time.perf_counter(), os.environ | {"OMP_NUM_THREADS": "1"} | variables
    with tempfile.TemporaryFile() as log:
        words = list(map(str, command))
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=log, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode())
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def _sized(source: Path, count: int, folder: Path) -> Path:
    """The source's first lines, over again if it has too few."""
    lines = islice(cycle(line for _, line in read_lines(source)), count)
    (path := folder / f"{count}{source.suffix}").write_text("\n".join(lines), "utf-8")
    return path


def start_up(args: argparse.Namespace, folder: Path) -> None:
    trees = _CONFIGS / "sample/trees/dev.mrg"
    commands: dict[str, Sequence[object]] = {
        "import torch": [sys.executable, "-c", "import torch"],
        "--help": [_ALLENNLP, "--help"],
        "score": [_ALLENNLP, "score", "brackets", trees, trees],
        "convert": [_ALLENNLP, "convert", trees, "--from", "brackets", "--to", "jsonl"],
        "parse --text": [_ALLENNLP, "parse", "--text", "Kim sold the car to Lee."],
    }
    rounds = [
        [_cost(*command).seconds for command in commands.values()] for _ in range(args.rounds)
    ]
    medians = list(map(statistics.median, zip(*rounds, strict=True)))
    for name, seconds in zip(commands, medians, strict=True):
        print(f"{name:14}{seconds:6.2f} s, {seconds / medians[0]:.2f} times torch's")
    first = _cost(*commands["parse --text"], NUMBA_CACHE_DIR=str(folder)).seconds
    print(f"With no compiled kernel, parse --text takes {first / medians[-1]:.2f} times as long.")


def growth(args: argparse.Namespace, folder: Path) -> None:
    def train(path: Path) -> list[object]:
        changes = {"train_data_path": {"trees": str(path)}, "trainer.num_epochs": 1}
        changes |= {"model.frames": None, "model.dm": None, "data_loader.batch_size": None}
        run = "-s", folder / "run", "--force", "--overrides", json.dumps(changes)
        return ["train", _CONFIGS / "sample.jsonnet", *run]

    works: dict[str, tuple[Path, int, Callable[[Path], list[object]]]] = {
        "reading": (
            args.trees,
            5000,
            lambda p: ["convert", p, "--from", "brackets", "--to", "jsonl"],
        ),
        "training": (args.trees, 500, train),
        "parsing": (args.lines, 300, lambda path: ["parse", path, "--from", "lines"]),
    }
    for name, (source, count, command) in works.items():
        small, large = (
            _cost(_ALLENNLP, *command(_sized(source, n, folder))) for n in (count, 10 * count)
        )
        print(
            f"{name}, {count:,} and {10 * count:,} sentences: "
            f"{small.seconds:.1f} and {large.seconds:.1f} s, "
            f"{small.megabytes:.0f} and {large.megabytes:.0f} MB"
        )


def workers(args: argparse.Namespace, folder: Path) -> None:
    """Each worker gets as many lines. The steady rate starts when each has written a shard."""
    size, rates = 128, []
    for count in (1, 2):
        lines, out = _sized(args.lines, args.shards * size, folder), folder / f"out{count}"
        lines.write_text("\n".join([lines.read_text("utf-8")] * count), "utf-8")
        options = "--from", "lines", "--workers", count, "--shard-size", size, "--output", out
        whole = count * args.shards * size / _cost(_ALLENNLP, "parse", lines, *options).seconds
        ends = sorted(path.stat().st_mtime for path in out.glob("*.jsonl"))[count - 1 :]
        rates.append((whole, (len(ends) - 1) * size / (ends[-1] - ends[0])))
        print(f"{count}: {whole:.1f} sentences/s in all, and {rates[-1][1]:.1f} once started")
    whole, steady = (two / one for one, two in zip(*rates, strict=True))
    print(f"Two workers are {whole:.2f} times as fast in all, and {steady:.2f} once started.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = parser.add_subparsers(required=True)
    start, grow, many = map(kinds.add_parser, ("start-up", "growth", "workers"))
    start.add_argument("--rounds", type=int, default=5)
    many.add_argument("--shards", type=int, default=16, help="for each worker")
    for command in (grow, many):
        command.add_argument("lines", type=Path, help="a sentence a line")
    grow.add_argument("trees", type=Path, help="a tree a line")
    for command, run in (start, start_up), (grow, growth), (many, workers):
        command.set_defaults(run=run)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        args.run(args, Path(folder))


if __name__ == "__main__":
    main()
