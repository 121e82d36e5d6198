"""A user's own word list, which overrides the frames that the model lets a word evoke."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from semparse_models.structures import Frame, Sentence
from semparse_models.text.lexicon import Lexicon, fits_tags, suffix_of
from semparse_models.text.words import ENGLISH


class UserLexicon:
    """`evoked` maps a lexical unit such as `acquire.v` to its frames. With none, it is silenced.

    A unit with no suffix stands for the word in any part of speech.
    """

    def __init__(self, evoked: Mapping[str, Sequence[str]], language: str = ENGLISH) -> None:
        self.evoked = evoked
        self._lexicon = Lexicon(evoked, language)

    def may_evoke(self, sentence: Sentence, frames: Collection[str]) -> bool:
        """Whether any of the words could be sent to one of the frames. It needs no tags."""
        matches = self._lexicon.matches(sentence.words, separated=True)
        return any(
            frame in frames
            for units in matches.values()
            for unit in units
            for frame in self.evoked[unit]
        )

    def _matches(self, sentence: Sentence) -> dict[tuple[int, ...], str]:
        """Each target that the tags allow, with its unit. With no tags, none may have a gap."""
        found = {}
        for target, units in self._lexicon.matches(sentence.words, bool(sentence.tags)).items():
            if fitting := [unit for unit in units if fits_tags(sentence, target, unit)]:
                found[target] = max(fitting, key=suffix_of)  # One that has a suffix is preferred.
        return found

    def unit_of(self, sentence: Sentence, frame: Frame) -> str | None:
        """The user's unit for a target, if there is one."""
        if frame.lexical_unit is None:
            return self._matches(sentence).get(frame.target)
        return frame.lexical_unit if frame.lexical_unit in self.evoked else None

    def revised(self, sentence: Sentence, found: Iterable[Frame]) -> list[Frame]:
        """The model's targets, with the user's targets replacing any on the same words.

        A longer target wins, so `take.v` does not break up "take place".
        """
        matches = self._matches(sentence)
        kept = [
            frame
            for frame in found
            if self.evoked.get(frame.lexical_unit or "", True)
            and not any(set(frame.target) <= set(target) for target in matches)
        ]
        targets = [*matches, *(frame.target for frame in kept)]
        added = [
            Frame(target, None, unit)
            for target, unit in matches.items()
            if self.evoked[unit] and not any(set(target) < set(other) for other in targets)
        ]
        return sorted([*kept, *added], key=lambda frame: frame.target)
