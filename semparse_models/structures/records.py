"""Sentences and their analyses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, NamedTuple

from semparse_models.structures.tree import Tree

MAX_SENTENCE_LENGTH = 500
MAX_TEXT_LENGTH = 1_000_000
#: An event that surely happened has this factuality, and one that surely did not has its negative.
MAX_FACTUALITY = 3

Column = tuple[str | None, ...]

#: The names of the tasks whose annotation is a field of `Sentence`, with that field.
STANDARD_FIELDS = {"frames": "frames", "dm": "graph", "trees": "tree", "propbank": "propositions"}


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

    def rated_arguments(self) -> list[tuple[Argument, float | None]]:
        """Each with its confidence, if it has one."""
        confidences = self.argument_confidences or (None,) * len(self.arguments)
        return list(zip(self.arguments, confidences, strict=True))

    def described_arguments(self) -> list[tuple[Argument, float | None, str | None]]:
        """Each with its confidence and the description of its role, where it has them."""
        confidences = self.argument_confidences or (None,) * len(self.arguments)
        descriptions = self.argument_descriptions or (None,) * len(self.arguments)
        return list(zip(self.arguments, confidences, descriptions, strict=True))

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
    """Tokens, as columns, and analyses. An analysis that is `None` is not annotated.

    `starts` holds each word's offset in `text`, and `offset` is that of `text` in its document.
    """

    text: str
    words: tuple[str, ...]
    starts: tuple[int, ...]
    offset: int = 0
    lemmas: Column | None = None
    tags: Column | None = None
    senses: Column | None = None
    frames: tuple[Frame, ...] | None = None
    graph: Graph | None = None
    tree: Tree | None = None
    #: Whether the tree is a stand-in for one that the grammar could not derive.
    tree_fallback: bool = False
    #: Whether `frames` may leave targets out, as an exemplar's does.
    partial: bool = False
    #: The annotations that have no field above, each as a JSON value under its task's name.
    annotations: Mapping[str, Any] = field(default_factory=dict, hash=False)
    #: PropBank's predicates with their arguments, or the events that a factuality corpus rates.
    propositions: tuple[Frame, ...] | None = None
    #: These three are kept from CoNLL-U. The last says whether a space follows the sentence.
    sent_id: Any = None
    multiword_tokens: tuple[MultiwordToken, ...] = ()
    space_after: bool = True
    #: Whether `propositions` may leave predicates out, as those that a model has taught do.
    partial_propositions: bool = False

    @classmethod
    def from_words(cls, words: Iterable[str], **fields: Any) -> "Sentence":
        """The sentence whose text is the words, joined by single spaces."""
        words = tuple(words)
        starts = tuple(accumulate((len(word) + 1 for word in words), initial=0))[:-1]
        return cls(" ".join(words), words, starts, **fields)

    def __len__(self) -> int:
        return len(self.words)

    def annotation(self, task: str) -> Any:
        """What the sentence holds under a task's name, or `None`."""
        if task in STANDARD_FIELDS:
            return getattr(self, STANDARD_FIELDS[task])
        return self.annotations.get(task)

    def with_annotation(self, task: str, value: Any) -> "Sentence":
        if task in STANDARD_FIELDS:
            return replace(self, **{STANDARD_FIELDS[task]: value})
        return replace(self, annotations={**self.annotations, task: value})

    def annotated_tasks(self) -> list[str]:
        """The names under which the sentence has an annotation."""
        names = [*STANDARD_FIELDS, *self.annotations]
        return [name for name in names if self.annotation(name) is not None]

    def is_fully_annotated(self, task: str) -> bool:
        """Whether the sentence has the task's annotation, and that annotation is not partial."""
        is_partial = {"frames": self.partial, "propbank": self.partial_propositions}
        return self.annotation(task) is not None and not is_partial.get(task)

    def with_only(self, task: str) -> "Sentence":
        """The sentence without the annotations of other tasks."""
        if self.annotated_tasks() in ([], [task]):
            return self
        nothing: dict[str, Any] = dict.fromkeys(STANDARD_FIELDS.values())
        return replace(self, annotations={}, **nothing).with_annotation(task, self.annotation(task))

    def without_answers(self) -> "Sentence":
        """The gold-target setting: the tokens, and the targets of any frames and propositions.

        The target of a frame keeps its lexical unit.
        """
        frames = self.frames and tuple(
            Frame(frame.target, None, frame.lexical_unit) for frame in self.frames
        )
        propositions = self.propositions and tuple(
            Frame(proposition.target) for proposition in self.propositions
        )
        return Sentence(
            self.text,
            self.words,
            self.starts,
            self.offset,
            frames=frames,
            propositions=propositions,
            sent_id=self.sent_id,
            multiword_tokens=self.multiword_tokens,
            space_after=self.space_after,
        )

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

    @classmethod
    def of(cls, sentence: Sentence, id: Any = None, meta: Any = None) -> "Document":
        """The document that is just this sentence."""
        at_the_start = replace(sentence, offset=0) if sentence.offset else sentence
        return cls(sentence.text, (at_the_start,), id, meta)
