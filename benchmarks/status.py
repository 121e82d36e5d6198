"""How often the rows of `events` have the right status, by a corpus of marked events.

    python -m benchmarks.status "$STATUS_DIR"/dev/*.txt [--model ARCHIVE] [--errors]

The model gets each sentence's tokens. A status is judged wherever a marked event has a row, by
default or under `--all`. The last two columns judge which words get a row by default.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from predictors.joint_parser import JointPredictor
from predictors.loading import open_predictor
from semparse_models.archives.names import SHIPPED
from semparse_models.formats.corpora import marked_events
from semparse_models.formats.source import Report, Source
from semparse_models.formats.statuses import statuses_by_token
from semparse_models.metrics.status import StatusScore
from semparse_models.metrics.tally import Tally
from semparse_models.structures import Document
from semparse_models.structures.statuses import EventStatus

_FIGURES = ("accuracy", "unasserted_accuracy", "modality_accuracy", "cue_accuracy")


def _cells(predictor: JointPredictor, path: Path, shows_errors: bool) -> Iterator[str]:
    gold: Sequence[Document] = list(marked_events.read(Source(path), Report()))
    query, score, listed, judged, marked = predictor.event_query(), StatusScore(), Tally(), 0, 0
    every_predicate = replace(query.table, every_predicate=True)
    for document, answer in zip(gold, predictor.stream(gold, 256, query.selection), strict=True):
        assert isinstance(answer, Document)
        (sentence,), expected = answer.sentences, statuses_by_token(*document.sentences)
        events = query.table.events(sentence)
        rows = {row.word: row for row in [*every_predicate.events(sentence), *events]}
        for token, wanted in expected.items():
            marked += wanted.is_event
            if wanted.is_event and (row := rows.get(token)):
                judged += 1
                score.add_pairs(
                    [(wanted, EventStatus(token, 1, row.status, row.modality, row.cue))]
                )
                if shows_errors and row.status != wanted.status:
                    word = sentence.words[token]
                    print(f"{word}: {row.status}, not {wanted.status}: {sentence.text}")
        happenings = (token for token in expected if expected[token].is_event)
        listed.add(happenings, expected.keys() & {event.word for event in events})
    results = score.results() | listed.results()
    yield from (path.stem, f"{judged:,} of {marked:,}")
    yield from (f"{results.get(name, 0):.1%}" for name in (*_FIGURES, "precision", "recall"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="files or folders")
    parser.add_argument("--model", default=SHIPPED)
    parser.add_argument("--errors", action="store_true", help="also list each wrong status")
    args = parser.parse_args()
    predictor = open_predictor(args.model)
    rows = [" | ".join(_cells(predictor, path, args.errors)) for path in args.corpora]
    print("| | events with a row | status | not asserted | modality | cue | rows: P | R |")
    print("|---" * 8 + "|", *(f"| {row} |" for row in rows), sep="\n")


if __name__ == "__main__":
    main()
