"""Scores the sentence boundaries that are found inside paragraphs, beside a spaCy pipeline's.

python -m benchmarks.sentences dev.prose.jsonl --spacy en_core_web_lg
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import spacy

from semparse_models.text.segmentation import split_sentences
from semparse_models.training.boundaries import (
    Passage,
    on_one_line,
    one_a_line,
    read_paragraphs,
    without_stops,
    wrapped,
)

#: From a text to the offset of each of its sentences.
Splitter = Callable[[str], list[int]]


def ours(text: str) -> list[int]:
    return [sentence.offset for sentence in split_sentences(text)]


def of_spacy(pipeline: str) -> Splitter:
    nlp = spacy.load(pipeline, enable=["tok2vec", "parser"])
    return lambda text: [
        sentence.end_char - len(sentence.text.lstrip())
        for sentence in nlp(text).sents
        if sentence.text.strip()
    ]


def scores(split: Splitter, passages: Sequence[Passage]) -> str:
    """A paragraph's own start and end are not counted."""
    right = found = gold = 0
    for passage in passages:
        starts = set(split(passage.text)[1:])
        right += len(starts & passage.starts)
        found += len(starts)
        gold += len(passage.starts)
    shares = right / max(found, 1), right / gold, 2 * right / (found + gold)
    return " | ".join([f"{gold:,}", *(f"{100 * share:.1f}" for share in shares)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paragraphs", type=Path, help="JSON Lines, each with `sentences`")
    parser.add_argument("--spacy", metavar="PIPELINE", help="its name or its folder")
    args = parser.parse_args()
    paragraphs, random = read_paragraphs(args.paragraphs), Random(0)
    texts = {
        "paragraphs": list(map(on_one_line, paragraphs)),
        "wrapped at 72": [wrapped(sentences, 72, 0, random) for sentences in paragraphs],
        "one a line, no stops": [one_a_line(without_stops(sentences)) for sentences in paragraphs],
    }
    splitters = {"ours": ours} | ({"spaCy": of_spacy(args.spacy)} if args.spacy else {})
    print("| text | system | boundaries | P | R | F1 |\n" + "|---" * 6 + "|")
    for text, passages in texts.items():
        for system, split in splitters.items():
            print(f"| {text} | {system} | {scores(split, passages)} |", flush=True)


if __name__ == "__main__":
    main()
