"""Which parts of an analysis are wanted."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import compress
from os import PathLike
from pathlib import Path

from semparse_models.errors import InputError
from semparse_models.formats.lexicon_file import checked_lexicon, read_lexicon
from semparse_models.structures import Frame, Ontology, Sentence
from semparse_models.structures.families import family_of
from semparse_models.text.user_lexicon import UserLexicon

#: A collection of names, or one string with commas between them.
Names = Collection[str] | str
#: Lexical units with their frames, or the path of a JSON file of those.
LexiconOrPath = Mapping[str, Collection[str]] | str | PathLike[str]


@dataclass(frozen=True)
class Selection:
    """`None` stands for all the tasks, or all the frames, that the model has."""

    tasks: Collection[str] | None = None
    frames: Collection[str] | None = None
    min_confidence: float = 0.0
    #: For each frame that was asked for through its family: the family's names for its roles.
    role_names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    lexicon: UserLexicon | None = None

    @classmethod
    def checked(
        cls,
        known_tasks: Collection[str],
        known_frames: Collection[str],
        tasks: Names | None = None,
        frames: Names | None = None,
        min_confidence: float = 0.0,
    ) -> "Selection":
        """Naming frames asks for no other task by default."""
        task_names, frame_names = listed(tasks), listed(frames)
        if frame_names is not None:
            task_names = ["frames", *(task_names or ())]
        for name in task_names or ():
            if name not in known_tasks:
                raise InputError(f"the model has no task {name!r}, only {', '.join(known_tasks)}")
        _check_frames(frame_names or (), known_frames)
        if not 0 <= min_confidence <= 1:
            raise InputError(f"a confidence is from 0 to 1, not {min_confidence}")
        return cls(task_names and set(task_names), frame_names and set(frame_names), min_confidence)

    def with_families(self, heads: Collection[str], ontology: Ontology) -> "Selection":
        """A frame that is in several of the families takes its roles' names from the first."""
        if not ontology.links:
            raise InputError("this model's frames have no relations, and so no families")
        role_names: dict[str, dict[str, str]] = {}
        for head in heads:
            role_names = family_of(head, ontology) | role_names
        return replace(self, frames={*(self.frames or ()), *role_names}, role_names=role_names)

    def with_lexicon(
        self, lexicon: LexiconOrPath, known_frames: Collection[str], language: str
    ) -> "Selection":
        if isinstance(lexicon, str | PathLike):
            evoked = read_lexicon(Path(lexicon).expanduser())
        else:
            evoked = checked_lexicon(lexicon)
        if not known_frames:
            raise InputError("a lexicon sends words to frames, and this model has none")
        _check_frames((frame for frames in evoked.values() for frame in frames), known_frames)
        return replace(self, lexicon=UserLexicon(evoked, language))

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

    def _with_family_roles(self, frame: Frame) -> Frame:
        """A role that the family lacks keeps its own name."""
        names = self.role_names.get(frame.name or "", {})
        arguments = (
            argument._replace(role=names.get(argument.role, argument.role))
            for argument in frame.arguments
        )
        return replace(frame, arguments=tuple(arguments))

    def filtered(self, sentence: Sentence) -> Sentence:
        if self.frames is not None and sentence.frames:
            wanted = (frame for frame in sentence.frames if frame.name in self.frames)
            sentence = replace(sentence, frames=tuple(map(self._with_family_roles, wanted)))
        if not self.min_confidence:
            return sentence
        frames, propositions = map(self._sure_ones, (sentence.frames, sentence.propositions))
        return replace(sentence, frames=frames, propositions=propositions)


def _check_frames(names: Iterable[str], known_frames: Collection[str]) -> None:
    for name in names:
        if name not in known_frames:
            close = " or ".join(get_close_matches(name.capitalize(), known_frames))
            remedy = f"did you mean {close}?" if close else "`allennlp frames WORD` finds names"
            raise InputError(f"the model knows no frame {name!r}; {remedy}")


def listed(names: Names | None) -> list[str] | None:
    """Each name once, in the order given."""
    if names is None:
        return None
    stripped = (name.strip() for name in (names.split(",") if isinstance(names, str) else names))
    if not (distinct := list(dict.fromkeys(filter(None, stripped)))):
        raise InputError("a list of tasks, frames or statuses cannot be empty")
    return distinct
