"""Makes new exemplars, by putting another word in the place of a target.

Most words have one frame, so a model can name an exemplar's frame from its target alone, and never
learns what the frame's contexts are like. In "Kim peeled the boat to Lee for $500", marked
`Commerce_sell`, only the context gives the answer.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from semparse_models.structures import Frame, Sentence
from semparse_models.text.lexicon import suffix_of

#: A substitute shares the target's inflection, as far as these endings show it.
_ENDINGS = ("ing", "ed", "s")


class _TargetWord(NamedTuple):
    word: str
    task: str
    frame: Frame

    @property
    def form(self) -> tuple[str, ...]:
        """The task, part of speech and ending. Words of one form can replace each other."""
        ending = next(filter(self.word.endswith, _ENDINGS), "")
        return self.task, suffix_of(self.frame.lexical_unit or ""), ending


def _only_target(sentence: Sentence) -> _TargetWord | None:
    """`None` unless some task marks just one target, of one word and a known lexical unit."""
    for task, frames in sentence.frames_by_task().items():
        if len(frames) == 1 and len(frames[0].target) == 1 and frames[0].lexical_unit:
            return _TargetWord(sentence.words[frames[0].target[0]], task, frames[0])
    return None


class TargetSubstitution:
    """With the given chance, swaps a sentence's target for that of another in the same corpus."""

    def __init__(self, corpus: Iterable[Sentence], chance: float) -> None:
        self._chance = chance
        self._substitutes: dict[tuple[str, ...], list[_TargetWord]] = defaultdict(list)
        for target in filter(None, map(_only_target, corpus)):
            self._substitutes[target.form].append(target)

    def apply(self, sentence: Sentence, random: np.random.Generator) -> Sentence:
        """The frame and its arguments stay. Other annotations would be wrong, and are dropped."""
        target = _only_target(sentence)
        if target is None or random.random() >= self._chance:
            return sentence
        substitutes = self._substitutes[target.form]
        substitute = substitutes[random.integers(len(substitutes))]
        # The frames of the substitute's own lexical unit become rivals of the annotated frame.
        frame = replace(target.frame, lexical_unit=substitute.frame.lexical_unit)
        words = list(sentence.words)
        words[frame.target[0]] = substitute.word
        swapped = Sentence.from_words(words).with_annotation(target.task, (frame,))
        return swapped.marked_partial(target.task)
