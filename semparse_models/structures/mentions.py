"""Coreference: a sentence's mentions and quotations, and the entities of their document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from semparse_models.structures.records import Sentence

#: The name of the task.
COREFERENCE = "coreference"

PERSON, ORGANIZATION, PLACE, THING = LABELS = ("person", "organization", "place", "thing")
#: The forms of a mention. A group is "Kim and Lee", and `OTHER` is a clause or an adverb.
NAME, NOUN, PRONOUN, GROUP, OTHER = FORMS = ("name", "noun", "pronoun", "group", "other")


def coarse_label(label: str) -> str:
    """One of the `LABELS`. A corpus's finer labels, such as `event`, are all things."""
    return label if label in LABELS else THING


class Entity(NamedTuple):
    """`number` is unique in its document. `type` is one of the `LABELS`, and `None` for a thing."""

    number: int
    name: str | None = None
    type: str | None = None


class Mention(NamedTuple):
    """The tokens from `start` to `end`. A corpus may leave its `form` and its `head` unknown."""

    start: int
    end: int
    entity: Entity
    label: str
    form: str | None = None
    #: The start and end of the words to count it by: a whole name, or else one word.
    head: tuple[int, int] | None = None
    #: The probability that it refers to what its entity's name does.
    confidence: float | None = None

    def contains(self, other: "Mention") -> bool:
        return self.start <= other.start and other.end <= self.end


class Quotation(NamedTuple):
    """The part of a quotation that lies in one sentence."""

    start: int
    end: int
    speaker: Entity | None
    #: The probability that the speaker's name is right.
    confidence: float | None = None
    #: Whether it began in an earlier sentence.
    is_continued: bool = False


@dataclass(frozen=True, slots=True)
class Mentions:
    """A sentence's mentions: from left to right, and outer before inner."""

    mentions: tuple[Mention, ...] = ()
    #: `None` if the corpus does not say who speaks.
    quotations: tuple[Quotation, ...] | None = None
    #: The labels whose every mention is marked. Corpora differ in what they mark.
    marked_labels: tuple[str, ...] = LABELS

    @classmethod
    def of(
        cls,
        mentions: Iterable[Mention],
        quotations: Iterable[Quotation] | None = None,
        marked_labels: tuple[str, ...] = LABELS,
    ) -> "Mentions":
        """Sorts the mentions, and keeps one of any that have the same tokens."""
        by_tokens = {(mention.start, -mention.end): mention for mention in mentions}
        in_order = tuple(by_tokens[tokens] for tokens in sorted(by_tokens))
        return cls(in_order, None if quotations is None else tuple(quotations), marked_labels)

    def __iter__(self) -> Iterator[Mention]:
        return iter(self.mentions)

    def entities(self) -> list[Entity]:
        """Those that are mentioned or that speak, with repeats."""
        speakers = (quotation.speaker for quotation in self.quotations or ())
        return [*(mention.entity for mention in self), *filter(None, speakers)]

    def outermost(self, start: int, end: int) -> list[Mention]:
        """The mentions between these tokens that lie in no other mention between them."""
        found: list[Mention] = []
        for mention in self:
            is_inside = start <= mention.start and mention.end <= end
            if is_inside and not (found and found[-1].contains(mention)):
                found.append(mention)
        return found

    def members(self, group: Mention) -> list[Mention]:
        """The outermost mentions inside another."""
        inner = Mentions(tuple(each for each in self if each is not group))
        return inner.outermost(group.start, group.end)


def mentions_of(sentence: Sentence) -> Mentions | None:
    """A plugin's task of this name has JSON values, which are not ours to read."""
    annotation = sentence.annotation(COREFERENCE)
    return annotation if isinstance(annotation, Mentions) else None
