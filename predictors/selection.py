"""Which parts of an analysis are wanted."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from semparse_models.errors import InputError
from semparse_models.formats.lexicon_file import checked_lexicon, read_lexicon
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.needs import EVERYTHING, Needs
from semparse_models.structures.spans import Spans
from semparse_models.text.user_lexicon import UserLexicon

if TYPE_CHECKING:
    from semparse_models.models.parser import Parser
    from semparse_models.tasks.task import Search

#: A collection of names, or one string with commas between them.
Names = Collection[str] | str
#: Lexical units with their frames, or the path of a JSON file of those.
LexiconOrPath = Mapping[str, Collection[str]] | str | PathLike[str]

#: The model itself rejects a frame or a proposition that it found with less confidence than this.
DEFAULT_MIN_CONFIDENCE = 0.2


@dataclass(frozen=True)
class Selection:
    """`None` stands for all the tasks that the model has.

    With no `min_confidence`, the default applies to the frames and propositions that the model
    finds, and not to arguments or spans.
    """

    tasks: Collection[str] | None = None
    min_confidence: float | None = None
    #: By the name of the task whose answers each one narrows.
    searches: Mapping[str, "Search"] = field(default_factory=dict)
    lexicon: UserLexicon | None = None
    #: The model that parses, if it is not the predictor's own.
    model: "Parser | None" = None
    needs: Needs = EVERYTHING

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
        task_names, labels, families = listed(tasks), listed(frames) or (), listed(family) or ()
        for name in task_names or ():
            if name not in model.tasks:
                raise InputError(f"the model has no task {name!r}, only {', '.join(model.tasks)}")
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise InputError(f"a confidence is from 0 to 1, not {min_confidence}")
        words = None if lexicon is None else _user_lexicon(lexicon, model.vocab.language)
        searches = {
            name: search
            for name, task in model.tasks.items()
            if (search := task.search(labels, families, words))
        }
        if not (labels or families):
            if words and not searches:
                raise InputError("a lexicon sends words to frames, and this model has none")
            return cls(task_names and set(task_names), min_confidence, lexicon=words)
        if not searches:
            raise InputError(f"the model has no task for frames, only {', '.join(model.tasks)}")
        return cls({*searches, *(task_names or ())}, min_confidence, searches, words)

    @property
    def labels(self) -> dict[str, Collection[str]]:
        """By a task's name: the only labels that are wanted of it."""
        return {task: search.labels for task, search in self.searches.items()}

    def skips(self, sentence: Sentence) -> bool:
        """Whether there are searches, and none can find anything in the sentence."""
        searches = self.searches.values()
        return bool(searches) and not any(each.may_match(sentence) for each in searches)

    def with_nothing_found(self, sentence: Sentence) -> Sentence:
        return sentence.with_annotations(dict.fromkeys(self.searches, ()))

    def _confident(self, frames: tuple[Frame, ...], were_given: bool) -> tuple[Frame, ...]:
        """A target that the input gave keeps its frame, however doubtful."""
        least = DEFAULT_MIN_CONFIDENCE if self.min_confidence is None else self.min_confidence
        return tuple(
            frame.with_arguments_reaching(self.min_confidence or 0)
            for frame in frames
            if were_given or frame.reaches(least)
        )

    def filtered(self, answer: Sentence, question: Sentence) -> Sentence:
        """`question` is the sentence as the model got it."""
        kept = {
            task: self._confident(frames, were_given=bool(question.annotation(task)))
            for task, frames in answer.frames_by_task().items()
        }
        spans = {
            task: annotation.reaching(self.min_confidence)
            for task, annotation in answer.annotations.items()
            if self.min_confidence and isinstance(annotation, Spans)
        }
        annotations = {**answer.annotations, **kept, **spans}
        for task in self.searches.keys() & annotations.keys():
            annotations[task] = self.searches[task].matches(annotations[task])
        return answer.with_annotations(annotations)


def _user_lexicon(lexicon: LexiconOrPath, language: str) -> UserLexicon:
    if isinstance(lexicon, str | PathLike):
        return UserLexicon(read_lexicon(Path(lexicon).expanduser()), language)
    return UserLexicon(checked_lexicon(lexicon), language)


def listed(names: Names | None) -> list[str] | None:
    """Each name once, in the order given."""
    if names is None:
        return None
    stripped = (name.strip() for name in (names.split(",") if isinstance(names, str) else names))
    if not (distinct := list(dict.fromkeys(filter(None, stripped)))):
        raise InputError("a list of tasks, frames or statuses cannot be empty")
    return distinct
