"""The CKY engine's inputs and outputs, and how it divides sentences among charts and cores."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from semparse_models.grammar.grammar import Grammar
from semparse_models.structures.parts import Doubles, Floats, Indices
from semparse_models.structures.records import Column
from semparse_models.threads import core_count, parallel_map

Answer = TypeVar("Answer")

#: How many bytes the charts of all cores may take together, unless one sentence needs more.
MEMORY = 2**30
#: A chart holds about this many words in all, so that it fits in the CPU's cache.
_WORDS = 400


class Problem(NamedTuple):
    """A sentence to parse. If a word has a tag that the grammar knows, it must take that tag."""

    words: Sequence[str]
    tags: Column | None = None
    span_scores: Floats | None = None  # (all_spans, labels), in log space


class Derivation(NamedTuple):
    """`spans` has a row for each span, in any order: its start, its end and its chain."""

    spans: Indices
    score: float
    #: True for one tree from the start symbol, and false for the best sequence of smaller trees.
    is_whole: bool = True


def word_weights(
    grammar: Grammar, problems: Sequence[Problem], rows: Indices | None = None
) -> Doubles:
    """(tokens, states): the weight of each word under each state, for all the problems in turn.

    `rows` are the words' rows in the lexicon, if they have been looked up already.
    """
    if rows is None:
        rows = grammar.lexicon.look_up([problem.words for problem in problems])
    weights, token = grammar.lexicon.weights(rows), 0
    for problem in problems:
        for token_weights, tag in zip(weights[token:], problem.tags or (), strict=False):
            if (allowed := grammar.tag_states.get(tag or "")) is not None:
                if token_weights[allowed].any():
                    token_weights *= allowed
                else:
                    token_weights[:] = allowed
        token += len(problem.words)
    return weights


def groups(
    problems: Sequence[Problem], size: Callable[[int], int], memory: int
) -> Iterator[list[int]]:
    """Yields the indices of sentences of similar length that are to share a chart.

    `size` gives the bytes that a sentence needs, from its length.
    """
    order = np.argsort([-len(problem.words) for problem in problems], kind="stable").tolist()
    group: list[int] = []
    longest = 0
    for index in order:
        length, count = len(problems[index].words), len(group) + 1
        is_alike = (longest - length) * len(group) <= _WORDS // 8
        fits = is_alike and count * longest <= _WORDS and count * size(longest) <= memory
        if group and not fits:
            yield group
            group = []
        longest = longest if group else length
        group.append(index)
    if group:
        yield group


def in_groups(
    work: Callable[[list[Problem]], Sequence[Answer]],
    problems: Sequence[Problem],
    size: Callable[[int], int],
    memory: int,
) -> list[Answer]:
    """Runs `work` on groups that share a chart, and returns the answers in the problems' order."""
    planned = list(groups(problems, size, memory // core_count()))
    answers = parallel_map(lambda group: work([problems[index] for index in group]), planned)
    found: dict[int, Answer] = {}
    for group, group_answers in zip(planned, answers, strict=True):
        found.update(zip(group, group_answers, strict=True))
    return [found[index] for index in range(len(problems))]
