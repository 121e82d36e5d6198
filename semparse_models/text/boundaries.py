"""Decides where the sentences of a paragraph start.

English has two logistic classifiers, one for spaces and one for line breaks, whose weights are in
boundaries.json. Other languages have rules.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from semparse_models.text.boundary_features import Gaps, may_end_sentence
from semparse_models.text.layout import STOP, Line, Run, lines_of, list_markers, runs_of
from semparse_models.text.tokenizer import Span
from semparse_models.text.words import ENGLISH

MODEL_FILE = Path(__file__).with_name("boundaries.json")

#: Abbreviations that stand before a number. The corpora have too few of most to learn them from.
_BEFORE_NUMBER = re.compile(
    r"\W*(approx|art|ca?|ch|chap|eqs?|est|ext|figs?|nos?|para|pp?|pt|refs?|sect?|tel|vols?)\.",
    re.IGNORECASE,
)

#: From the index of a run, and of its sentence's first run so far, to whether it starts another.
_Judge = Callable[[int, int], bool]


class BoundaryModel(NamedTuple):
    credit: str
    tags: dict[str, str]
    at_spaces: dict[str, float]
    at_line_breaks: dict[str, float]


@cache
def english_model() -> BoundaryModel:
    return BoundaryModel(**json.loads(MODEL_FILE.read_bytes()))


def _judge_by_model(runs: Sequence[Run], lines: Sequence[Line]) -> _Judge:
    model = english_model()
    gaps = Gaps(runs, lines, model.tags)

    def starts_sentence(index: int, sentence_start: int) -> bool:
        before, run = runs[index - 1], runs[index]
        if not run.starts_line and not may_end_sentence(before, run):
            return False
        if run.text[0].isdigit() and _BEFORE_NUMBER.fullmatch(before.text):
            return False
        weights = model.at_line_breaks if run.starts_line else model.at_spaces
        return sum(weights.get(name, 0) for name in gaps.features(index, sentence_start)) > 0

    return starts_sentence


def _judge_by_rules(runs: Sequence[Run], lines: Sequence[Line]) -> _Judge:
    """A stop ends a sentence. So does a line break, where few lines look like wrapped prose."""
    like_prose = sum(
        line.runs[0].text[0].islower() or any(STOP.search(run.text) for run in line.runs)
        for line in lines
    )
    is_list = like_prose < len(lines) / 4

    def starts_sentence(index: int, _: int) -> bool:
        before, run = runs[index - 1], runs[index]
        if run.starts_line and is_list:
            return True
        is_abbreviation = before.last_word[0].isalnum()
        if is_abbreviation or not STOP.search(before.text) or run.text[0] in ".,;:!?":
            return False
        # A sentence goes on after the quotation in `"Why?" she asked`.
        return not run.text[0].islower() or before.last_word in (".", "!", "?")

    return starts_sentence


def sentence_starts(text: str, spans: Sequence[Span], language: str) -> Iterator[int]:
    """The index of each sentence's first token, among those of one paragraph."""
    runs = list(runs_of(text, spans))
    lines = lines_of(text, runs)
    markers = list_markers(runs, lines)
    judge = (_judge_by_model if language == ENGLISH else _judge_by_rules)(runs, lines)
    yield (sentence_start := 0)
    for index in range(1, len(runs)):
        if index - 1 in markers:
            continue
        if index in markers or "。" in runs[index - 1].text[-2:] or judge(index, sentence_start):
            sentence_start = index
            yield runs[index].first_token
