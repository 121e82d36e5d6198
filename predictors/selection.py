"""Which parts of an analysis are wanted."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from semparse_models.errors import InputError
from semparse_models.formats.lexicon_file import checked_lexicon, read_lexicon
from semparse_models.structures import Frame, Ontology, Sentence
from semparse_models.structures.families import family_of
from semparse_models.structures.records import FRAMES, PROPBANK
from semparse_models.text.user_lexicon import UserLexicon

if TYPE_CHECKING:
    from semparse_models.models.parser import Parser

#: A collection of names, or one string with commas between them.
Names = Collection[str] | str
#: Lexical units with their frames, or the path of a JSON file of those.
LexiconOrPath = Mapping[str, Collection[str]] | str | PathLike[str]

#: The model itself rejects a frame or a proposition that it found with less confidence than this.
DEFAULT_MIN_CONFIDENCE = 0.2


@dataclass(frozen=True)
class Selection:
    """`None` stands for all the tasks, or all the frames, that the model has.

    With no `min_confidence`, the default applies to the frames and propositions that the model
    finds, and no argument is dropped: an uncalibrated model's arguments all look doubtful.
    """

    tasks: Collection[str] | None = None
    frames: Collection[str] | None = None
    min_confidence: float | None = None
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
        min_confidence: float | None = None,
    ) -> "Selection":
        """Naming frames asks for no other task by default."""
        task_names, frame_names = listed(tasks), listed(frames)
        if frame_names is not None:
            task_names = ["frames", *(task_names or ())]
        for name in task_names or ():
            if name not in known_tasks:
                raise InputError(f"the model has no task {name!r}, only {', '.join(known_tasks)}")
        _check_frames(frame_names or (), known_frames)
        if min_confidence is not None and not 0 <= min_confidence <= 1:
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

    def _with_sure_arguments(self, frame: Frame) -> Frame:
        kept = [_reaches(each, self.min_confidence) for each in frame.argument_confidences or ()]
        if all(kept):
            return frame
        return replace(
            frame,
            arguments=tuple(compress(frame.arguments, kept)),
            argument_confidences=tuple(compress(frame.argument_confidences or (), kept)) or None,
            argument_descriptions=tuple(compress(frame.argument_descriptions or (), kept)) or None,
        )

    def _sure_ones(
        self, answers: tuple[Frame, ...] | None, given: tuple[Frame, ...] | None
    ) -> tuple[Frame, ...] | None:
        """A target that was `given` keeps its frame, however doubtful."""
        least = DEFAULT_MIN_CONFIDENCE if self.min_confidence is None else self.min_confidence
        sure = (frame for frame in answers or () if given or _reaches(frame.confidence, least))
        return answers and tuple(map(self._with_sure_arguments, sure))

    def _with_family_roles(self, frame: Frame) -> Frame:
        """A role that the family lacks keeps its own name."""
        names = self.role_names.get(frame.name or "", {})
        arguments = (
            argument._replace(role=names.get(argument.role, argument.role))
            for argument in frame.arguments
        )
        return replace(frame, arguments=tuple(arguments))

    def filtered(self, answer: Sentence, question: Sentence) -> Sentence:
        """`question` is the sentence as the model got it."""
        frames = self._sure_ones(answer.frames, question.frames)
        if self.frames is not None and frames:
            wanted = (frame for frame in frames if frame.name in self.frames)
            frames = tuple(map(self._with_family_roles, wanted))
        propositions = self._sure_ones(answer.propositions, question.propositions)
        return answer.with_annotations({FRAMES: frames, PROPBANK: propositions})


def select(
    model: "Parser",
    tasks: Names | None = None,
    frames: Names | None = None,
    min_confidence: float | None = None,
    family: Names | None = None,
    lexicon: LexiconOrPath | None = None,
) -> Selection:
    """The user's options, checked against what the model knows."""
    vocab, heads = model.vocab, listed(family)
    named_frames = [*(listed(frames) or ()), *(heads or ())] or None
    selection = Selection.checked(
        model.tasks, vocab.ontology.roles, tasks, named_frames, min_confidence
    )
    if heads:
        selection = selection.with_families(heads, vocab.ontology)
    if lexicon is not None:
        selection = selection.with_lexicon(lexicon, vocab.ontology.roles, vocab.language)
    return selection


def _reaches(confidence: float | None, least: float | None) -> bool:
    return confidence is None or least is None or confidence >= least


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
