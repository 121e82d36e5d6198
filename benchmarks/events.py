"""Times `allennlp events` on a text, with one core and with all of them, beside spaCy."""

import argparse
import os
import sys
from pathlib import Path

from benchmarks.commands import ALLENNLP, Reader, report

#: The whole pipeline reads the paragraphs, with its default settings.
_SPACY_PROGRAM = r"""
import re, sys, spacy
paragraphs = re.split(r"\n\s*\n", open(sys.argv[2], encoding="utf-8").read())
for _ in spacy.load(sys.argv[1]).pipe(paragraphs):
    pass
"""


def _events(model: str, cores: int) -> Reader:
    return Reader(model, cores, lambda text: [ALLENNLP, "events", text, "--model", model])


def _spacy(pipeline: str) -> Reader:
    return Reader("spaCy", 1, lambda text: [sys.executable, "-c", _SPACY_PROGRAM, pipeline, text])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="prose, with blank lines between its paragraphs")
    parser.add_argument("--models", nargs="+", default=["english", "english-large"])
    parser.add_argument("--spacy", metavar="PIPELINE", help="a name, or an absolute path")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    counts = sorted({1, os.cpu_count() or 1})
    readers = [_events(model, cores) for model in args.models for cores in counts]
    if args.spacy:
        readers.append(_spacy(args.spacy))
    else:
        print("spaCy is not timed, as --spacy names no pipeline.")
    report(readers, args.text, args.rounds)


if __name__ == "__main__":
    main()
