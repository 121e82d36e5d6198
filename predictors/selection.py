"""Which parts of an analysis are wanted."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import compress

from semparse_models.errors import InputError
from semparse_models.structures import Frame, Sentence


@dataclass(frozen=True)
class Selection:
    """`None` stands for all the tasks, or all the frames, that the model has."""

    tasks: Collection[str] | None = None
    frames: Collection[str] | None = None
    min_confidence: float = 0.0

    @classmethod
    def checked(
        cls,
        known_tasks: Collection[str],
        known_frames: Collection[str],
        tasks: Collection[str] | str | None = None,
        frames: Collection[str] | str | None = None,
        min_confidence: float = 0.0,
    ) -> "Selection":
        """Names may be one string, with commas. Naming frames asks for no other task by default."""
        tasks, frames = _names(tasks), _names(frames)
        if frames is not None:
            tasks = {"frames", *(tasks or ())}
        for name in sorted(tasks or ()):
            if name not in known_tasks:
                raise InputError(f"the model has no task {name!r}, only {', '.join(known_tasks)}")
        for name in sorted(frames or ()):
            if name not in known_frames:
                close = " or ".join(get_close_matches(name.capitalize(), known_frames))
                remedy = f"did you mean {close}?" if close else "`allennlp frames WORD` finds names"
                raise InputError(f"the model knows no frame {name!r}; {remedy}")
        if not 0 <= min_confidence <= 1:
            raise InputError(f"a confidence is from 0 to 1, not {min_confidence}")
        return cls(tasks, frames, min_confidence)

    def _is_sure(self, confidence: float | None) -> bool:
        return confidence is None or confidence >= self.min_confidence

    def _with_sure_arguments(self, frame: Frame) -> Frame:
        if all(kept := list(map(self._is_sure, frame.argument_confidences or ()))):
            return frame
        return replace(
            frame,
            arguments=tuple(compress(frame.arguments, kept)),
            argument_confidences=tuple(compress(frame.argument_confidences or (), kept)) or None,
            argument_descriptions=tuple(compress(frame.argument_descriptions or (), kept)) or None,
        )

    def _sure_ones(self, frames: tuple[Frame, ...] | None) -> tuple[Frame, ...] | None:
        sure = (frame for frame in frames or () if self._is_sure(frame.confidence))
        return frames and tuple(map(self._with_sure_arguments, sure))

    def filtered(self, sentence: Sentence) -> Sentence:
        if self.frames is not None and sentence.frames:
            wanted = (frame for frame in sentence.frames if frame.name in self.frames)
            sentence = replace(sentence, frames=tuple(wanted))
        if not self.min_confidence:
            return sentence
        frames, propositions = map(self._sure_ones, (sentence.frames, sentence.propositions))
        return replace(sentence, frames=frames, propositions=propositions)


def _names(names: Collection[str] | str | None) -> set[str] | None:
    if names is None:
        return None
    listed = names.split(",") if isinstance(names, str) else names
    if not (stripped := {name.strip() for name in listed} - {""}):
        raise InputError("a list of tasks or of frames cannot be empty")
    return stripped
