"""Which parts of an analysis are wanted."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semparse_models.errors import InputError
from semparse_models.formats.lexicon_file import checked_lexicon, read_lexicon
from semparse_models.structures import Frame, Ontology, Sentence
from semparse_models.structures.families import family_of
from semparse_models.structures.records import FRAMES
from semparse_models.structures.spans import Spans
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
    finds, and not to arguments or spans.
    """

    tasks: Collection[str] | None = None
    frames: Collection[str] | None = None
    min_confidence: float | None = None
    #: For each frame that was asked for through its family: the family's names for its roles.
    role_names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    lexicon: UserLexicon | None = None
    #: The model that parses, if it is not the predictor's own.
    model: "Parser | None" = None

    @classmethod
    def checked(
        cls,
        model: "Parser",
        tasks: Names | None = None,
        frames: Names | None = None,
        min_confidence: float | None = None,
        family: Names | None = None,
        lexicon: LexiconOrPath | None = None,
    ) -> "Selection":
        """The user's options, checked against the model. Naming frames asks for no other task."""
        task_names, heads, vocab = listed(tasks), listed(family), model.vocab
        if frame_names := [*(listed(frames) or ()), *(heads or ())]:
            task_names = [FRAMES, *(task_names or ())]
        for name in task_names or ():
            if name not in model.tasks:
                raise InputError(f"the model has no task {name!r}, only {', '.join(model.tasks)}")
        _check_frames(frame_names, vocab.ontology.roles)
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise InputError(f"a confidence is from 0 to 1, not {min_confidence}")
        selection = cls(task_names and set(task_names), set(frame_names) or None, min_confidence)
        if heads:
            selection = selection.with_families(heads, vocab.ontology)
        if lexicon is not None:
            selection = selection.with_lexicon(lexicon, vocab.ontology.roles, vocab.language)
        return selection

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

    @property
    def labels(self) -> dict[str, Collection[str]]:
        """By a task's name: the only labels that are wanted of it."""
        return {FRAMES: self.frames} if self.frames else {}

    def skipped(self, sentence: Sentence, model: "Parser") -> Sentence | None:
        """The answer for a sentence whose words cannot evoke a wanted frame, or else `None`."""
        sources: list[Any] = [model.tasks.get(FRAMES), self.lexicon]
        if not self.frames or any(
            each and each.may_evoke(sentence, self.frames) for each in sources
        ):
            return None
        return sentence.with_annotation(FRAMES, ())

    def _confident(self, frames: tuple[Frame, ...], were_given: bool) -> tuple[Frame, ...]:
        """A target that the input gave keeps its frame, however doubtful."""
        least = DEFAULT_MIN_CONFIDENCE if self.min_confidence is None else self.min_confidence
        return tuple(
            frame.with_arguments_reaching(self.min_confidence or 0)
            for frame in frames
            if were_given or frame.reaches(least)
        )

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
        kept = {
            task: self._confident(frames, were_given=bool(question.annotation(task)))
            for task, frames in answer.frames_by_task().items()
        }
        if self.frames and FRAMES in kept:
            wanted = (frame for frame in kept[FRAMES] if frame.name in self.frames)
            kept[FRAMES] = tuple(map(self._with_family_roles, wanted))
        spans = {
            task: annotation.reaching(self.min_confidence)
            for task, annotation in answer.annotations.items()
            if self.min_confidence and isinstance(annotation, Spans)
        }
        return answer.with_annotations(kept | spans)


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
