"""Times each way of running `english` on one text. benchmarks.serve times the server."""

import argparse
import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import ALLENNLP, Reader, report

_SPACY_PROGRAM = r"""
import json, sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("semparse")
for _ in nlp.pipe(json.loads(line)["text"] for line in open(sys.argv[1])):
    pass
"""


def _command(name: str, *flags: str, cores: int = 1) -> Reader:
    return Reader(" ".join([name, *flags]), cores, lambda text: [ALLENNLP, name, text, *flags])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="prose, with blank lines between its paragraphs")
    parser.add_argument("--rounds", type=int, default=1)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:

        def as_json(text: Path) -> Path:
            paragraphs = re.split(r"\n\s*\n", text.read_text("utf-8"))
            lines = (json.dumps({"text": paragraph}) + "\n" for paragraph in paragraphs)
            (path := Path(folder, "inputs.jsonl")).write_text("".join(lines))
            return path

        readers = [
            _command("events"),
            _command("events", "--to", "html"),
            _command("parse"),
            _command("parse", "--workers", "2", "--output", "shards", cores=2),
            _command("teach"),
            Reader("predict", 1, lambda text: [ALLENNLP, "predict", "english", as_json(text)]),
            Reader(
                "in spaCy", 1, lambda text: [sys.executable, "-c", _SPACY_PROGRAM, as_json(text)]
            ),
        ]
        report(readers, args.text, args.rounds)


if __name__ == "__main__":
    main()
