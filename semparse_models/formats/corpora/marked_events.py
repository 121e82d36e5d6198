"""Events marked with their status, one sentence a line: `Kim did not [sell|N|not] the boat.`

A mark is `[word|LABEL]` or `[word|LABEL|cue]`. A line that starts with `# ` is a comment. After the
line `# complete`, each sentence marks all its events, so that its other words are no events. A
backslash makes the next character plain text.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from semparse_models.errors import InputError, located
from semparse_models.files import read_lines
from semparse_models.formats import statuses
from semparse_models.formats.source import Report, Source
from semparse_models.structures import Document, Sentence
from semparse_models.structures.statuses import (
    ASSERTED,
    MODALITIES,
    NEGATED,
    STATUS,
    STATUSES,
    UNCERTAIN,
    EventStatus,
)
from semparse_models.text.segmentation import as_one_sentence
from semparse_models.text.tokens import tokens_under
from semparse_models.text.words import ENGLISH, normalize

COMPLETE = "# complete"
#: The label of a word that is no event.
_THING = "thing"
#: Each label in lower case, with its status and modality.
_LABELS: dict[str, tuple[str | None, str | None]] = {
    "a": (ASSERTED, None),
    "n": (NEGATED, None),
    **{status: (status, None) for status in STATUSES},
    **{modality: (UNCERTAIN, modality) for modality in MODALITIES},
    _THING: (None, None),
}
_PIECE = re.compile(
    r"""
    \[ (?P<word>[^][|]+) \| (?P<label>[^][|]+) (?: \| (?P<cue>[^][|]+) )? \]
    | (?P<stray>[][])
    | \\(?P<escaped>.)
    | (?P<plain>[^][\\]+|\\)
    """,
    re.VERBOSE,
)
_REMEDY = r"mark an event as [word|LABEL], and write \[ or \] for a plain bracket"


class _Mark(NamedTuple):
    start: int
    end: int
    label: str
    cue: str


def _text_and_marks(line: str) -> tuple[str, list[_Mark]]:
    text, marks = "", []
    for piece in _PIECE.finditer(line):
        if piece["stray"]:
            raise InputError(f"the bracket at column {piece.start() + 1} marks nothing; {_REMEDY}")
        start = len(text)
        text += piece["word"] or piece["escaped"] or piece["plain"]
        if piece["word"]:
            marks.append(_Mark(start, len(text), piece["label"].strip(), piece["cue"] or ""))
    return text, marks


def _spelling(text: str) -> str:
    return "".join(normalize(text).lower().split())


def _cue_tokens(cue: str, event: int, sentence: Sentence) -> tuple[int, ...]:
    """The occurrence that is nearest to the event. Whole tokens come before parts of tokens."""
    wanted, words = _spelling(cue), list(map(_spelling, sentence.words))
    runs = [
        range(start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + len(wanted), len(words)) + 1)
        if "".join(words[start:end]) == wanted
    ]
    runs = runs or [range(token, token + 1) for token, word in enumerate(words) if wanted in word]
    if not runs:
        raise InputError(f"the cue {cue[:60]!r} is not in the sentence")
    return tuple(min(runs, key=lambda run: min(abs(token - event) for token in run)))


def _event_status(mark: _Mark, sentence: Sentence) -> EventStatus:
    """A word of several tokens, such as "fine-tuned", has its label on the longest."""
    if mark.label.lower() not in _LABELS:
        known = ", ".join(["A", "N", UNCERTAIN, *MODALITIES, _THING])
        raise InputError(f"a label is one of {known}, and not {mark.label[:60]!r}")
    tokens = tokens_under(sentence, mark.start - sentence.offset, mark.end - sentence.offset)
    if not tokens:
        raise InputError(f"the mark {mark.label} holds no word")
    token = max(tokens, key=lambda each: len(sentence.words[each]))
    status, modality = _LABELS[mark.label.lower()]
    if mark.cue.strip() and status in (ASSERTED, None):
        raise InputError(f"only a negated or uncertain event has a cue, and this is {mark.label}")
    cue = _cue_tokens(mark.cue, token, sentence) if mark.cue.strip() else ()
    return EventStatus(token, float(status is not None), status, modality, cue)


def _sentence(line: str, is_complete: bool, task: str, language: str) -> Sentence:
    text, marks = _text_and_marks(line)
    if not (sentences := as_one_sentence(text, language)):
        raise InputError("the line has no word")
    (sentence,) = sentences
    by_token = {token: EventStatus(token, 0.0) for token in range(len(sentence)) if is_complete}
    by_token |= {each.token: each for each in (_event_status(mark, sentence) for mark in marks)}
    return sentence.with_annotation(task, statuses.to_json(by_token.values()) or None)


def _read_file(path: Path, encoding: str | None, task: str, language: str) -> Iterator[Document]:
    is_complete = False
    for number, line in read_lines(path, encoding):
        line = line.strip()
        is_complete |= line == COMPLETE
        if line and not line.startswith("# "):
            with located(path, number):
                sentence = _sentence(line, is_complete, task, language)
            yield Document.of(sentence, f"{path.name}:{number}")


def read(
    source: Source, report: Report, task: str = STATUS, language: str = ENGLISH
) -> Iterator[Document]:
    """A file, or the `.txt` files of a folder."""
    source.allow_selectors()
    for path in source.files_with_suffix(".txt"):
        yield from _read_file(path, source.encoding, task, language)
