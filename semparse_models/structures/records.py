"""Sentences and their analyses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate, compress
from operator import attrgetter
from typing import Any, NamedTuple

from semparse_models.structures.tree import Tree

MAX_SENTENCE_LENGTH = 500
MAX_TEXT_LENGTH = 1_000_000
#: An event that surely happened has this factuality, and one that surely did not has its negative.
MAX_FACTUALITY = 3

Column = tuple[str | None, ...]

#: The usual names of the tasks that formats and events know, which `Sentence` has properties for.
FRAMES, PROPBANK, DM, TREES = "frames", "propbank", "dm", "trees"
_TASKS_BY_PROPERTY = {"frames": FRAMES, "propositions": PROPBANK, "graph": DM, "tree": TREES}


class Argument(NamedTuple):
    """A role over the tokens from `start` to `end`. A role in pieces is one argument a piece."""

    role: str
    start: int
    end: int


class Arc(NamedTuple):
    head: int
    dependent: int
    label: str


class MultiwordToken(NamedTuple):
    """The tokens from `start` to `end` are written as one `form`, as French `de le` is `du`."""

    start: int
    end: int
    form: str


class Position(NamedTuple):
    """The number of a sentence's document, and the sentence's number in that document."""

    document: int
    sentence: int


@dataclass(frozen=True, slots=True)
class Frame:
    """A target's tokens, with the frame that it evokes. `name` is `None` until it is parsed.

    A PropBank proposition is the same record. Its `name` is a roleset such as `sell.01`, and its
    `target` is the predicate's token followed by those of any particles. A target's tokens are
    always in the order of the sentence.
    """

    target: tuple[int, ...]
    name: str | None = None
    lexical_unit: str | None = None
    arguments: tuple[Argument, ...] = ()
    latent_arcs: tuple[Arc, ...] | None = None
    confidence: float | None = None
    argument_confidences: tuple[float | None, ...] | None = None
    #: Whether a proposition's event happened, from -3 (surely not) to 3 (surely).
    factuality: float | None = None
    #: What each argument's role means in a proposition's roleset, such as "Seller" for `ARG0`.
    argument_descriptions: tuple[str | None, ...] | None = None
    #: One of the `STATUSES`, and for an uncertain proposition one of the `MODALITIES`.
    status: str | None = None
    modality: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Parsing in several processes pickles every frame, and the default way is slower."""
        return Frame, attrgetter(*self.__slots__)(self)

    def rated_arguments(self) -> list[tuple[Argument, float | None]]:
        """Each with its confidence, if it has one."""
        confidences = self.argument_confidences or (None,) * len(self.arguments)
        return list(zip(self.arguments, confidences, strict=True))

    def described_arguments(self) -> list[tuple[Argument, float | None, str | None]]:
        """Each with its confidence and the description of its role, where it has them."""
        confidences = self.argument_confidences or (None,) * len(self.arguments)
        descriptions = self.argument_descriptions or (None,) * len(self.arguments)
        return list(zip(self.arguments, confidences, descriptions, strict=True))

    def reaches(self, min_confidence: float) -> bool:
        """A frame with no confidence, such as a gold one, reaches any threshold."""
        return self.confidence is None or self.confidence >= min_confidence

    def with_arguments_reaching(self, min_confidence: float) -> "Frame":
        kept = [each is None or each >= min_confidence for each in self.argument_confidences or ()]
        if all(kept):
            return self
        return replace(
            self,
            arguments=tuple(compress(self.arguments, kept)),
            argument_confidences=tuple(compress(self.argument_confidences or (), kept)) or None,
            argument_descriptions=tuple(compress(self.argument_descriptions or (), kept)) or None,
        )

    def target_runs(self) -> list[tuple[int, int]]:
        """The start and end of each unbroken run of the target's tokens."""
        starts = [token for token in self.target if token - 1 not in self.target]
        ends = [token + 1 for token in self.target if token + 1 not in self.target]
        return list(zip(starts, ends, strict=True))


@dataclass(frozen=True, slots=True)
class Graph:
    arcs: tuple[Arc, ...]
    tops: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    """Tokens, as columns, and each task's annotation under the task's name.

    `starts` holds each word's offset in `text`, and `offset` is that of `text` in its document.
    """

    text: str
    words: tuple[str, ...]
    starts: tuple[int, ...]
    offset: int = 0
    lemmas: Column | None = None
    tags: Column | None = None
    senses: Column | None = None
    #: Each is a JSON value, or one of the records above. A task that is not annotated has no key.
    annotations: Mapping[str, Any] = field(default_factory=dict, hash=False)
    #: The tasks that are only partly annotated here. An exemplar, say, marks one target of many.
    partial_tasks: frozenset[str] = frozenset()
    #: These three are kept from CoNLL-U. The last says whether a space follows the sentence.
    sent_id: Any = None
    multiword_tokens: tuple[MultiwordToken, ...] = ()
    space_after: bool = True
    #: Where it is among the sentences that are read together, for the tasks that see documents.
    position: Position | None = field(default=None, compare=False)

    @classmethod
    def from_words(cls, words: Iterable[str], **fields: Any) -> "Sentence":
        """The sentence whose text is the words, joined by single spaces.

        `fields` may include `frames`, `propositions`, `graph` and `tree`.
        """
        words = tuple(words)
        starts = tuple(accumulate((len(word) + 1 for word in words), initial=0))[:-1]
        given = {
            task: fields.pop(name) for name, task in _TASKS_BY_PROPERTY.items() if name in fields
        }
        sentence = cls(" ".join(words), words, starts, **fields)
        return sentence.with_annotations(given) if given else sentence

    def __len__(self) -> int:
        return len(self.words)

    @property
    def frames(self) -> tuple[Frame, ...] | None:
        return self.annotations.get(FRAMES)

    @property
    def propositions(self) -> tuple[Frame, ...] | None:
        """PropBank's predicates with their arguments, or the events that a corpus rates."""
        return self.annotations.get(PROPBANK)

    @property
    def graph(self) -> Graph | None:
        return self.annotations.get(DM)

    @property
    def tree(self) -> Tree | None:
        return self.annotations.get(TREES)

    @property
    def partial(self) -> bool:
        return FRAMES in self.partial_tasks

    @property
    def partial_propositions(self) -> bool:
        return PROPBANK in self.partial_tasks

    def annotation(self, task: str) -> Any:
        """What the sentence holds under a task's name, or `None`."""
        return self.annotations.get(task)

    def with_annotation(self, task: str, value: Any) -> "Sentence":
        """A value of `None` removes the task's annotation."""
        return self.with_annotations({task: value})

    def with_annotations(self, by_task: Mapping[str, Any]) -> "Sentence":
        merged = {**self.annotations, **by_task}.items()
        return replace(self, annotations={task: each for task, each in merged if each is not None})

    def marked_partial(self, task: str, is_partial: bool = True) -> "Sentence":
        others = self.partial_tasks - {task}
        return replace(self, partial_tasks=others | {task} if is_partial else others)

    def frames_by_task(self) -> dict[str, tuple[Frame, ...]]:
        """The annotations of the tasks that label roles."""
        return {
            task: annotation
            for task, annotation in self.annotations.items()
            if isinstance(annotation, tuple) and all(isinstance(each, Frame) for each in annotation)
        }

    def is_fully_annotated(self, task: str) -> bool:
        """Whether the sentence has the task's annotation, and that annotation is not partial."""
        return task in self.annotations and task not in self.partial_tasks

    def with_only(self, *tasks: str) -> "Sentence":
        """The sentence without the annotations of other tasks."""
        others = self.annotations.keys() - tasks
        return self.with_annotations(dict.fromkeys(others)) if others else self

    def without_answers(self) -> "Sentence":
        """The gold-target setting: the tokens, and any targets with their lexical units."""
        targets = {
            task: tuple(Frame(frame.target, None, frame.lexical_unit) for frame in frames)
            for task, frames in self.frames_by_task().items()
        }
        bare = replace(self, lemmas=None, tags=None, senses=None)
        return replace(bare, annotations=targets, partial_tasks=frozenset())

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in `text` of the tokens from `start` to `end`."""
        return self.starts[start], self.starts[end - 1] + len(self.words[end - 1])

    def target_characters(self, frame: Frame) -> list[tuple[int, int]]:
        """The offsets in `text` of each unbroken run of a target's tokens."""
        return [self.characters(start, end) for start, end in frame.target_runs()]


@dataclass(frozen=True, slots=True)
class Document:
    """One input or one corpus entry. `id` and `meta` are the user's, and are passed through."""

    text: str
    sentences: tuple[Sentence, ...]
    id: Any = None
    meta: Any = None
    #: The file that it was read from, in a run that reads several.
    file: str | None = None
    #: Its number, from 0, if it is one part of a longer text, as a paragraph of a file is.
    part: int | None = None

    def continues(self, previous: "Document") -> bool:
        """Whether it is the next part of the same text."""
        return previous.part is not None and self.part == previous.part + 1

    @classmethod
    def of(cls, sentence: Sentence, id: Any = None, meta: Any = None) -> "Document":
        """The document that is just this sentence."""
        at_the_start = replace(sentence, offset=0) if sentence.offset else sentence
        return cls(sentence.text, (at_the_start,), id, meta)
