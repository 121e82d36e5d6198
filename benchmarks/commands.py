"""Times whole commands that read a text.

Each command also reads a single sentence, which takes the time of its start-up. The commands take
turns, and each figure is the median over the rounds.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

ALLENNLP = Path(sys.executable).with_name("allennlp")


class Reader(NamedTuple):
    name: str
    cores: int
    #: The command for a text. It runs in an empty folder.
    command: Callable[[Path], Sequence[str | Path]]

    def seconds(self, text: Path) -> float:
        command, variables = self.command(text), os.environ | {"OMP_NUM_THREADS": str(self.cores)}
        with TemporaryDirectory() as folder:
            start = time.perf_counter()
            subprocess.run(
                command, env=variables, cwd=folder, stdout=subprocess.DEVNULL, check=True
            )
            return time.perf_counter() - start


def report(readers: Sequence[Reader], text: Path, rounds: int) -> None:
    with TemporaryDirectory() as folder:
        (sentence := Path(folder, "sentence.txt")).write_text("Kim sold the car to Lee.")
        timings = [
            [(reader.seconds(sentence), reader.seconds(text.resolve())) for reader in readers]
            for _ in range(rounds)
        ]
    words = len(text.read_text("utf-8").split())
    print(f"{words:,} words\n")
    print("| work | cores | one sentence, s | the text, s | words a second, once started |")
    print("|---|---|---|---|---|")
    for reader, *times in zip(readers, *timings, strict=True):
        start_up, whole = map(median, zip(*times, strict=True))
        figures = f"{start_up:.1f} | {whole:.1f} | {words / (whole - start_up):,.0f}"
        print(f"| {reader.name} | {reader.cores} | {figures} |")
