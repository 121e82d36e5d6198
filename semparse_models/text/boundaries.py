"""Decides where the sentences of a paragraph start.

English has two logistic classifiers, one for spaces and one for line breaks, whose weights are in
boundaries.json, and a few conventions that overrule them. Other languages have rules.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from semparse_models.text.boundary_features import Gaps, may_end_sentence
from semparse_models.text.indents import starts_shown_by_indents
from semparse_models.text.layout import STOP, Line, Run, lines_of, list_markers, runs_of
from semparse_models.text.tokenizer import ADDRESS, Span
from semparse_models.text.words import ENGLISH, is_company_suffix

MODEL_FILE = Path(__file__).with_name("boundaries.json")

#: Abbreviations that stand before a number, as in `Fig. 3` and `et al. (2004)`.
_BEFORE_NUMBER = re.compile(
    r"\W*(al|approx|art|ca?|ch|chap|eqs?|est|ext|figs?|nos?|para|pp?|pt|refs?|sect?|tel|vols?)\.",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[(\[$£€]?\d")
#: Abbreviations that introduce what follows them, whatever its case.
_INTRODUCING = re.compile(r"\W*(cf|e\.g|i\.e|viz|vs?)\.", re.IGNORECASE)

#: Whether a run starts a sentence, given its index and the index of the last sentence's first run.
_BoundaryTest = Callable[[int, int], bool]


class BoundaryModel(NamedTuple):
    credit: str
    tags: dict[str, str]
    at_spaces: dict[str, float]
    at_line_breaks: dict[str, float]


@cache
def english_model() -> BoundaryModel:
    return BoundaryModel(**json.loads(MODEL_FILE.read_bytes()))


def _is_list(lines: Sequence[Line]) -> bool:
    """Wrapped prose has a stop every few lines, and many of its lines start in lower case."""
    with_stop = sum(any(STOP.search(run.text) for run in line.runs) for line in lines)
    in_lower_case = sum(line.starts_in_lower_case for line in lines)
    if with_stop + in_lower_case < len(lines) / 4:
        return True
    return len(lines) > 2 and with_stop < len(lines) / 20


def _continues_by_convention(before: Run, run: Run) -> bool:
    """The web text that the classifiers learned from has too little edited prose to teach this."""
    if _INTRODUCING.fullmatch(before.text):
        return True
    if _BEFORE_NUMBER.fullmatch(before.text) and _NUMBER.match(run.text):
        return True
    if run.starts_line:  # A firm's name may be wrapped before its legal form.
        ends_in_name = before.text.istitle() and before.text[-1].isalpha()
        return ends_in_name and is_company_suffix(run.text.rstrip(","))
    if before.text[-1] == ":":
        return not run.text[0].isdigit()  # A number may open a list.
    return before.text[-1].isalnum() and bool(ADDRESS.search(run.text))


def _length_of_headline(lines: Sequence[Line]) -> int:
    """The number of runs in a first line in capitals, if ordinary prose starts on the next."""
    if len(lines) < 2 or not lines[0].is_in_capitals or lines[1].is_in_capitals:
        return 0
    return 0 if lines[1].starts_in_lower_case else len(lines[0].runs)


def _test_by_model(runs: Sequence[Run], lines: Sequence[Line]) -> _BoundaryTest:
    model = english_model()
    gaps = Gaps(runs, lines, model.tags)
    is_list, end_of_headline = _is_list(lines), _length_of_headline(lines)
    shown = starts_shown_by_indents(lines)

    def starts_sentence(index: int, sentence_start: int) -> bool:
        before, run = runs[index - 1], runs[index]
        if index in shown and not _continues_by_convention(before, run):
            return shown[index]
        if index == end_of_headline:
            return True
        if index < end_of_headline and not STOP.search(before.text):
            return False
        if not run.starts_line and not may_end_sentence(before, run):
            return False
        if run.starts_line and not is_list and gaps.leads_on(index - 1):
            return False
        if _continues_by_convention(before, run):
            return False
        if gaps.is_plain_full_stop(index):
            return True
        if before.ends_with_abbreviation and gaps.is_capitalised_function_word(index):
            return True
        weights = model.at_line_breaks if run.starts_line else model.at_spaces
        return sum(weights.get(name, 0) for name in gaps.features(index, sentence_start)) > 0

    return starts_sentence


def _test_by_rules(runs: Sequence[Run], lines: Sequence[Line]) -> _BoundaryTest:
    """A stop ends a sentence, and so do a line break in a list and an indented paragraph."""
    is_list, shown = _is_list(lines), starts_shown_by_indents(lines)

    def starts_sentence(index: int, _: int) -> bool:
        before, run = runs[index - 1], runs[index]
        if index in shown:
            return shown[index]
        if run.starts_line and is_list:
            return True
        # The tokenizer leaves its stop on an abbreviation, and on an ordinal such as German `3.`.
        if before.last_word[0].isalnum() or not STOP.search(before.text) or run.text[0] in ".,;:!?":
            return False
        # A sentence goes on after the quotation in `"Why?" she asked`.
        return not run.text[0].islower() or before.last_word in (".", "!", "?")

    return starts_sentence


def sentence_starts(text: str, spans: Sequence[Span], language: str) -> Iterator[int]:
    """The index of each sentence's first token, among the tokens of one paragraph."""
    runs = list(runs_of(text, spans))
    lines = lines_of(text, runs)
    markers = list_markers(runs, lines)
    is_start = (_test_by_model if language == ENGLISH else _test_by_rules)(runs, lines)
    yield (sentence_start := 0)
    for index in range(1, len(runs)):
        if index - 1 in markers:
            continue
        starts = index in markers or is_start(index, sentence_start)
        if starts or "。" in runs[index - 1].text[-2:]:
            sentence_start = index
            yield runs[index].first_token
