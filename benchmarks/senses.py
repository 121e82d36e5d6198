"""How often a model leaves a word alone when FrameNet lacks its sense, and finds a true sense.

    python -m benchmarks.senses tests/english/senses.jsonl [--model ARCHIVE]

Each line has a `text`, a `word` of it, and that word's `frame`, which is null if FrameNet knows the
word only in other senses. A frame counts as given if its confidence is at least a half.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import predictors
from predictors.joint_parser import JointPredictor
from semparse_models.archives.names import SHIPPED
from semparse_models.files import read_lines

_MIN_CONFIDENCE = 0.5


def _frame_of(word: str, analysis: dict[str, Any]) -> str | None:
    frames = (frame for sentence in analysis["sentences"] for frame in sentence["frames"])
    on_word = (frame["frame"] for frame in frames if word in frame["target"]["text"].split())
    return next(on_word, None)


def shares_right(
    predictor: JointPredictor, examples: Sequence[dict[str, Any]]
) -> tuple[float, float]:
    """The share of lacking senses that are left alone, and of true ones that get their frame."""
    texts = (example["text"] for example in examples)
    analyses = predictor.pipe(texts, tasks=["frames"], min_confidence=_MIN_CONFIDENCE)
    lacking: list[bool] = []
    known: list[bool] = []
    for example, analysis in zip(examples, analyses, strict=True):
        is_right = _frame_of(example["word"], analysis) == example["frame"]
        (known if example["frame"] else lacking).append(is_right)
    return mean(lacking), mean(known)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("--model", default=SHIPPED)
    args = parser.parse_args()
    examples = [json.loads(line) for _, line in read_lines(args.examples) if line.strip()]
    left_alone, kept = shares_right(predictors.load(args.model), examples)
    lacking = sum(example["frame"] is None for example in examples)
    print(f"Of {lacking} senses that FrameNet lacks, {left_alone:.0%} are left alone.")
    print(f"Of {len(examples) - lacking} senses that it has, {kept:.0%} get their frame.")


if __name__ == "__main__":
    main()
