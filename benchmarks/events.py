"""Times `allennlp events` on a text, with one core and with all of them, beside spaCy.

Each command also reads a single sentence, which takes the time of its start-up. The commands take
turns, and each figure is from the fastest round.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

_ALLENNLP = Path(sys.executable).with_name("allennlp")
#: The whole pipeline reads the paragraphs, with its default settings.
_SPACY_PROGRAM = """
import re, sys, spacy
paragraphs = re.split(r"\\n\\s*\\n", open(sys.argv[2], encoding="utf-8").read())
for _ in spacy.load(sys.argv[1]).pipe(paragraphs):
    pass
"""


class Reader(NamedTuple):
    name: str
    cores: int
    command: Callable[[Path], Sequence[str | Path]]

    def seconds(self, text: Path) -> float:
        start, variables = time.perf_counter(), os.environ | {"OMP_NUM_THREADS": str(self.cores)}
        subprocess.run(self.command(text), env=variables, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start


def _events(model: str, cores: int) -> Reader:
    return Reader(model, cores, lambda text: [_ALLENNLP, "events", text, "--model", model])


def _spacy(pipeline: str) -> Reader:
    return Reader("spaCy", 1, lambda text: [sys.executable, "-c", _SPACY_PROGRAM, pipeline, text])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("text", type=Path, help="prose, with blank lines between its paragraphs")
    parser.add_argument("--models", nargs="+", default=["english", "english-large"])
    parser.add_argument("--spacy", metavar="PIPELINE", help="such as en_core_web_lg, or its path")
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()
    counts = sorted({1, os.cpu_count() or 1})
    readers = [_events(model, cores) for model in args.models for cores in counts]
    if args.spacy:
        readers.append(_spacy(args.spacy))
    else:
        print("spaCy is not timed, as --spacy names no pipeline.")
    with TemporaryDirectory() as folder:
        (sentence := Path(folder, "sentence.txt")).write_text("Kim sold the car to Lee.")
        rounds = [
            [(reader.seconds(sentence), reader.seconds(args.text)) for reader in readers]
            for _ in range(args.rounds)
        ]
    words = len(args.text.read_text("utf-8").split())
    print(f"{words:,} words\n")
    print("| reader | cores | start-up, seconds | whole command | words a second, once started |")
    print("|---|---|---|---|---|")
    for reader, *times in zip(readers, *rounds, strict=True):
        start_up, whole = map(min, zip(*times, strict=True))
        figures = f"{start_up:.1f} | {whole:.1f} | {words / (whole - start_up):,.0f}"
        print(f"| {reader.name} | {reader.cores} | {figures} |")


if __name__ == "__main__":
    main()
