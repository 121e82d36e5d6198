"""What the reader of an analysis will use, so that a parser can skip the rest."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field

from semparse_models.structures.records import Sentence

NeededTokens = Callable[[Sentence], Set[int]]


def every_token(sentence: Sentence) -> Set[int]:
    return set(range(len(sentence)))


@dataclass(frozen=True)
class Needs:
    """By default, everything."""

    #: By a task's name: the tokens of a sentence whose targets are needed. That task parses after
    #: the others, so the function sees their answers.
    targets: Mapping[str, NeededTokens] = field(default_factory=dict)
    argument_confidences: bool = True


EVERYTHING = Needs()
