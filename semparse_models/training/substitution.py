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

from semparse_models.structures import Sentence
from semparse_models.structures.records import FRAMES
from semparse_models.text.lexicon import suffix_of

#: A substitute shares the target's inflection, as far as these endings show it.
_ENDINGS = ("ing", "ed", "s")


class _TargetWord(NamedTuple):
    word: str
    lexical_unit: str

    @property
    def form(self) -> tuple[str, str]:
        """The part of speech and the ending. Words of one form can stand in each other's place."""
        return suffix_of(self.lexical_unit), next(filter(self.word.endswith, _ENDINGS), "")


def _only_target(sentence: Sentence) -> _TargetWord | None:
    """`None` unless the sentence marks just one target, of one word and a known lexical unit."""
    if not sentence.frames or len(sentence.frames) > 1:
        return None
    frame = sentence.frames[0]
    if len(frame.target) > 1 or not frame.lexical_unit:
        return None
    return _TargetWord(sentence.words[frame.target[0]], frame.lexical_unit)


class TargetSubstitution:
    """With the given chance, swaps a sentence's target for that of another in the same corpus."""

    def __init__(self, corpus: Iterable[Sentence], chance: float) -> None:
        self._chance = chance
        self._substitutes: dict[tuple[str, str], list[_TargetWord]] = defaultdict(list)
        for target in filter(None, map(_only_target, corpus)):
            self._substitutes[target.form].append(target)

    def apply(self, sentence: Sentence, random: np.random.Generator) -> Sentence:
        """The frame and its arguments stay. Other annotations would be wrong, and are dropped."""
        target = _only_target(sentence)
        if target is None or random.random() >= self._chance:
            return sentence
        substitutes = self._substitutes[target.form]
        substitute = substitutes[random.integers(len(substitutes))]
        assert sentence.frames
        # The frames of the substitute's own lexical unit become rivals of the annotated frame.
        frame = replace(sentence.frames[0], lexical_unit=substitute.lexical_unit)
        words = list(sentence.words)
        words[frame.target[0]] = substitute.word
        return Sentence.from_words(words, frames=(frame,)).marked_partial(FRAMES)
