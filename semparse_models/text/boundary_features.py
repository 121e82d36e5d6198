"""What the classifiers of sentence boundaries see of the gap before a run."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from semparse_models.text.layout import STOP, Line, Run
from semparse_models.text.words import CACHED_WORDS

_PARTS = re.compile(r"(\W*)(.*?)(\W*)", re.DOTALL)
_REPEATS = re.compile(r"(.)\1{2,}")
_LETTERS = re.compile(r"([aA0])\1+")
_FINITE_VERBS = {"VBD", "VBP", "VBZ", "MD"}
#: Such a word seldom ends a sentence, so a line that ends with one is likely to go on.
_LEADING_ON = {"CC", "DT", "IN", "MD", "PRP$", "TO", "WDT"}
#: Such a word has a capital only because it starts a sentence.
_NEVER_NAMES = {"CC", "DT", "EX", "IN", "PRP", "PRP$", "RB", "WDT", "WP", "WRB"}
_LONGEST_ABBREVIATION = 6
_LENGTHS = 1, 2, 3, 5, 9, 20
_WIDTHS = 15, 25, 40, 60, 85, 110
_FULLNESS = 0.4, 0.6, 0.75, 0.85, 0.95, 1.0
_SHARES = 0, 0.25, 0.5, 0.75, 0.99
#: How many lines on each side of a line break show how the text is laid out.
_NEARBY_LINES = 4
#: How many runs after a gap are searched for a verb.
_LOOK_AHEAD = 4


class Look(NamedTuple):
    """A run such as `("Late,` has the `opening` `("`, the `word` `late` and the `closing` `,`."""

    opening: str
    word: str
    closing: str
    shape: str
    case: str


def _character_class(char: str) -> str:
    return "A" if char.isupper() else "a" if char.isalpha() else "0" if char.isdigit() else char


@lru_cache(maxsize=CACHED_WORDS)
def _look(text: str) -> Look:
    parts = _PARTS.fullmatch(_REPEATS.sub(r"\1\1\1", text))
    assert parts
    opening, word, closing = parts.groups()
    if not word:
        closing = opening
    shape = _LETTERS.sub(r"\1\1", "".join(map(_character_class, word)))
    case = shape[:2] if shape.startswith("A") else shape[:1]
    return Look(opening[:3], word.lower(), closing[-3:], shape[:10], case)


_NOTHING = Look("", "", "|", "|", "|")


def may_end_sentence(before: Run, after: Run) -> bool:
    """Most gaps are between a bare word and one in lower case, and are not worth classifying."""
    return not (after.text[0].islower() and (before.text[-1].isalpha() or before.text[-1] == ","))


class Gaps:
    """The gaps of one paragraph. `tags` has the commonest Penn tag of each common word."""

    def __init__(self, runs: Sequence[Run], lines: Sequence[Line], tags: Mapping[str, str]) -> None:
        self._runs, self._lines = runs, lines
        self._line_numbers = {line.first_run: number for number, line in enumerate(lines)}
        # The padding at the end also serves the indices below zero.
        self._looks = [*(_look(run.text) for run in runs), *[_NOTHING] * 3]
        self._tags = [tags.get(look.word, "?") for look in self._looks]
        self._verbs_before = [0, *accumulate(tag in _FINITE_VERBS for tag in self._tags)]
        self._depths = [0, *accumulate(run.text.count("(") - run.text.count(")") for run in runs)]

    def _has_verb(self, start: int, end: int) -> bool:
        return self._verbs_before[min(end, len(self._runs))] > self._verbs_before[start]

    def _kind(self, index: int) -> str:
        return f"{self._looks[index].case}/{self._tags[index]}"

    def is_capitalised_function_word(self, index: int) -> bool:
        look = self._looks[index]
        return look.case == "Aa" and look.closing in ("", ",") and self._tags[index] in _NEVER_NAMES

    def is_plain_full_stop(self, index: int) -> bool:
        """Whether a word that is no abbreviation, a stop and a capital come in turn at this gap."""
        last, first = self._looks[index - 1], self._looks[index]
        is_word = len(last.word) > _LONGEST_ABBREVIATION or self._tags[index - 1] != "?"
        if not (is_word and last.word[1:].isalpha()) or self._runs[index - 1].last_word != ".":
            return False
        return last.closing == "." and first.case == "Aa"

    def leads_on(self, index: int) -> bool:
        look = self._looks[index]
        return look.case == "a" and not look.closing and self._tags[index] in _LEADING_ON

    def features(self, index: int, sentence_start: int) -> list[str]:
        """The features of the gap before the run `index`, in a sentence that began earlier."""
        features = self._word_features(index, sentence_start)
        if self._runs[index].starts_line:
            features += self._line_features(index)
        return features

    def _word_features(self, index: int, sentence_start: int) -> list[str]:
        earlier, last, first, later = (self._looks[index + step] for step in (-2, -1, 0, 1))
        is_abbreviation = self._runs[index - 1].ends_with_abbreviation
        mark = "abbreviation" if is_abbreviation else last.closing
        gap = f"{mark} {first.opening[:1]}{first.case}"
        length = bisect_left(_LENGTHS, index - sentence_start)
        has_verb = self._has_verb(sentence_start, index)
        verb_follows = self._has_verb(index, index + _LOOK_AHEAD)
        in_brackets = self._depths[index] > self._depths[sentence_start]
        opener = self._looks[sentence_start]
        last_kind, first_kind = self._kind(index - 1), self._kind(index)
        return [
            "bias",
            f"mark {mark}",
            f"stop {bool(STOP.search(last.closing))} {is_abbreviation} {first.case[:1]}",
            f"end {last.closing[-1:]} {first.opening[:1]}",
            f"gap {gap}",
            f"function word {self.is_capitalised_function_word(index)} {mark}",
            f"last {last.word}",
            f"last+mark {last.word} {mark}",
            f"last+case {last.word} {mark} {first.case}",
            f"last shape {last.opening[:1]}{last.shape} {mark}",
            f"last size {min(len(last.word), 5)} {last.case} {self._tags[index - 1] == '?'} {gap}",
            f"last ending {last.word[-3:]} {mark}",
            f"last kind {last_kind} {mark}",
            f"last kind+case {last_kind} {mark} {first.case}",
            f"first {first.case} {first.word}",
            f"first+mark {mark} {first.case} {first.word}",
            f"first beginning {first.word[:4]} {first.case}",
            f"first shape {first.opening}{first.shape}{first.closing}",
            f"first shape+mark {mark} {first.opening}{first.shape}",
            f"first kind {first.opening[:1]}{first_kind}",
            f"first kind+mark {mark} {first_kind}",
            f"shapes {last.shape} {mark} {first.opening[:1]}{first.shape}",
            f"kinds {last_kind} {mark} {first_kind}",
            f"two before {earlier.word} {last.word} {mark}",
            f"earlier {earlier.word} {mark}",
            f"earlier shapes {earlier.shape}{earlier.closing} {last.shape} {mark}",
            f"earlier kinds {self._kind(index - 2)} {last_kind} {mark}",
            f"later {first.case} {later.word}",
            f"later shapes {first.shape}{first.closing} {later.shape}{later.closing}",
            f"later kinds {first_kind}{first.closing} {self._kind(index + 1)}",
            f"cases {earlier.case}{earlier.closing} {last.case} {gap}{first.closing} {later.case}",
            f"third {mark} {first.case} {later.case} {self._looks[index + 2].shape}",
            f"length {length} {gap}",
            f"length+last {length} {last.shape} {mark}",
            f"opener {opener.word} {min(length, 3)} {mark}",
            f"opener case {opener.opening[:1]}{opener.case} {gap}",
            f"brackets {in_brackets} {gap}",
            f"verbs {has_verb} {verb_follows} {gap}",
            f"verb+first {has_verb} {bool(mark)} {first_kind}",
        ]

    def _line_features(self, index: int) -> list[str]:
        """Wrapped prose has full lines that often start in lower case, and stops inside them."""
        number = self._line_numbers[index]
        above, below = self._lines[number - 1], self._lines[number]
        nearby = self._lines[max(number - _NEARBY_LINES, 0) : number + _NEARBY_LINES]
        widest = max(line.width for line in nearby)
        fullness = bisect_left(_FULLNESS, (above.width + 1 + len(below.runs[0].text)) / widest)
        in_lower_case = [line.starts_in_lower_case for line in nearby]
        lower_case = bisect_left(_SHARES, sum(in_lower_case) / len(nearby))
        stops = bisect_left(_SHARES, sum(line.ends_with_stop for line in nearby) / len(nearby))
        has_inner_stop = any(run.last_word == "." for line in nearby for run in line.runs[:-1])
        is_title = all(not run.text[0].islower() for run in above.runs if len(run.text) > 3)
        # The line above is the first under a headline.
        opens_story = number > 1 and self._lines[number - 2].is_in_capitals
        width, count = bisect_left(_WIDTHS, widest), min(len(nearby), 5)
        gap = f"{above.ends_with_stop} {self._looks[index].case[:1]}"
        return [
            f"fullness {fullness} {gap}",
            f"fullness+width {fullness} {width} {gap}",
            f"fullness+lower {fullness} {lower_case} {gap}",
            f"line width {bisect_left(_WIDTHS, above.width)} {gap}",
            f"lower case {lower_case} {count} {gap}",
            f"stops {stops} {has_inner_stop} {gap}",
            f"stops+lower {bool(stops)} {has_inner_stop} {lower_case} {gap}",
            f"above {above.starts_in_lower_case} {below.ends_with_stop} {gap}",
            f"title {is_title} {fullness} {gap}",
            f"narrow {width} {count} {bool(stops)} {gap}",
            f"under capitals {opens_story} {above.is_in_capitals} {below.is_in_capitals} {gap}",
            f"leads on {self.leads_on(index - 1)} {bool(stops)} {count}",
        ]
