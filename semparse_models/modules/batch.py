"""Sentences with their vectors, as tasks get them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeVar

from more_itertools import split_when
from torch import Tensor

from semparse_models.modules.target import Target
from semparse_models.structures import Frame, Sentence
from semparse_models.structures.documents import starts_document
from semparse_models.structures.needs import EVERYTHING, Needs
from semparse_models.structures.parts import Flags
from semparse_models.text.user_lexicon import UserLexicon

Item = TypeVar("Item")
Result = TypeVar("Result")

#: How many spans or pairs of tokens are scored at once, which bounds memory.
_MAX_PARTS = 60_000


class PlacedSentence(NamedTuple):
    """A sentence whose vectors begin at the row `start` of its batch's `tokens`."""

    sentence: Sentence
    start: int

    def target(self, frame: Frame) -> Target:
        return Target(self.start, len(self.sentence), frame.target[0], frame.target[-1])


class Pruning:
    """Which parts of a batch are worth scoring. `None` keeps them all, as this base class does."""

    def arguments(self, targets: Sequence[Target], max_width: int) -> Sequence[Flags | None]:
        """For each target, a flag for each of `all_spans` up to that width."""
        return [None] * len(targets)

    def arcs(self, sentences: Sequence[PlacedSentence]) -> Sequence[Flags | None]:
        """For each sentence, (heads, dependents)."""
        return [None] * len(sentences)

    def constituents(self, sentences: Sequence[PlacedSentence]) -> Sequence[Flags | None]:
        """For each sentence, a flag for each of `all_spans`."""
        return [None] * len(sentences)


@dataclass(frozen=True)
class EncodedBatch:
    """The tokens of all its sentences lie end to end in `tokens`, so nothing is padded."""

    tokens: Tensor  # (tokens, dim)
    placed: Sequence[PlacedSentence]
    pruning: Pruning = field(default_factory=Pruning)
    #: By a task's name: the only labels that the user wants of it, such as some of the frames.
    wanted_labels: Mapping[str, Collection[str]] = field(default_factory=dict)
    #: The user's own list of which words evoke which frames, if there is one.
    lexicon: UserLexicon | None = None
    needs: Needs = EVERYTHING

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for sentence, _ in self.placed]

    @property
    def vectors(self) -> list[Tensor]:
        """For each sentence, (its tokens, dim)."""
        return [self.tokens[start : start + len(sentence)] for sentence, start in self.placed]

    def where(self, test: Callable[[Sentence], bool]) -> Self:
        return replace(self, placed=[placed for placed in self.placed if test(placed.sentence)])

    def with_sentences(self, sentences: Sequence[Sentence]) -> Self:
        """The same batch, with other records of the same sentences."""
        starts = [start for _, start in self.placed]
        return replace(self, placed=list(map(PlacedSentence, sentences, starts)))

    def documents(self) -> list[Self]:
        """A batch for each document, with its sentences in order."""
        groups = split_when(self.placed, lambda a, b: starts_document(b.sentence, a.sentence))
        return [replace(self, placed=group) for group in groups]

    def cropped(self) -> Self:
        """Without the rows of `tokens` before its first sentence and after its last."""
        (_, first), (last, start) = self.placed[0], self.placed[-1]
        placed = [PlacedSentence(sentence, row - first) for sentence, row in self.placed]
        return replace(self._with_rows(slice(first, start + len(last))), placed=placed)

    def with_tokens(self, by_member: Sequence[Tensor]) -> Self:
        """With other vectors of the same tokens, as `by_member` gives them."""
        return replace(self, tokens=by_member[0])

    def _with_rows(self, rows: slice) -> Self:
        return replace(self, tokens=self.tokens[rows])

    def in_chunks(self, count_parts: Callable[[Sentence], int]) -> Iterator[Self]:
        """Runs of its sentences that are small enough to score together."""
        for chunk in chunks(self.placed, lambda placed: count_parts(placed.sentence)):
            yield replace(self, placed=chunk)

    def scores(self, method: Callable[..., Result], *arguments: Any) -> Result:
        """What a module's scoring method gives for this batch and these further arguments.

        Parsing gets every score this way, so that an ensemble can answer with its members' mean.
        """
        return method(self, *arguments)

    def by_member(self, method: Callable[..., Result], *arguments: Any) -> list[Result]:
        """The same for each member of an ensemble, in place of their mean."""
        return [method(self, *arguments)]


def chunks(items: Sequence[Item], count_parts: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Runs of items that are small enough to score together."""
    chunk: list[Item] = []
    size = 0
    for item in items:
        if chunk and size + count_parts(item) > _MAX_PARTS:
            yield chunk
            chunk, size = [], 0
        chunk.append(item)
        size += count_parts(item)
    if chunk:
        yield chunk
