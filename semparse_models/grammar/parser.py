"""Parses sentences into trees, with one grammar or a product of several."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from semparse_models.errors import InputError
from semparse_models.grammar.chains import best_paths, closure
from semparse_models.grammar.cky.batches import Derivation, Problem
from semparse_models.grammar.cky.best import Viterbi
from semparse_models.grammar.cky.expectations import Expectations
from semparse_models.grammar.cky.max_rule import MaxRule
from semparse_models.grammar.grammar import Grammar
from semparse_models.structures import Sentence, Tree
from semparse_models.structures.records import TREES
from semparse_models.structures.tree import ROOTS

#: The tag of a word for which the grammar has none.
NO_TAG = "X"


@dataclass(frozen=True)
class Search:
    """The settings of the search for a tree, which docs/grammars.md describes."""

    method: str = "max_rule"
    threshold: float = 2e-5
    max_width: int | None = None
    memory_mb: int = 1024

    def __post_init__(self) -> None:
        if self.method not in ("max_rule", "viterbi"):
            raise InputError(f"the method is max_rule or viterbi, not {self.method!r}")
        if not 0 <= self.threshold < 1:
            raise InputError(f"the threshold is a probability under 1, not {self.threshold}")
        if min(self.memory_mb, 1 if self.max_width is None else self.max_width) < 1:
            raise InputError("max_width and memory_mb must be 1 or more")

    @property
    def memory(self) -> int:
        return self.memory_mb * 2**20


class Parse(NamedTuple):
    """A sentence's tree.

    If the grammar derives none, `tree` holds the best sequence of phrases, and `is_whole` is false.
    """

    tree: Tree
    is_whole: bool


class GrammarParser:
    """Max-rule decoding uses the product of all the grammars. Other methods use only the first."""

    def __init__(self, grammars: Sequence[Grammar], search: Search | None = None) -> None:
        self.grammars, self.search = grammars, search or Search()
        self.paths = best_paths(grammars[0])
        labels = grammars[0].labels
        self._tags = [labels[path[-1]] or NO_TAG for path in self.paths]
        shown = [[labels[symbol] or "" for symbol in path] for path in self.paths]
        self._over_words, self._over_phrases = (
            [" ".join(label for label in chain[:end] if label not in ROOTS) for chain in shown]
            for end in (-1, None)
        )

    @cached_property
    def viterbi(self) -> Viterbi:
        chains = closure(self.grammars[0], self.paths, best=True)
        return Viterbi(self.grammars[0], chains, self.search.max_width, self.search.memory)

    @cached_property
    def max_rule(self) -> MaxRule:
        return MaxRule(self.grammars, self.paths, self.search.threshold, self.search.memory)

    @cached_property
    def expectations(self) -> Expectations:
        chains = closure(self.grammars[0], self.paths, best=False)
        return Expectations(self.grammars[0], chains, self.search.memory)

    def parse(self, problems: Sequence[Problem]) -> list[Parse]:
        """Parses sentences, which must not be empty. Trees keep the words and any given tags."""
        found: list[Derivation | None] = [None] * len(problems)
        if self.search.method == "max_rule" and self.search.max_width is None:
            found = self.max_rule(problems)
        # Viterbi parses whatever max-rule decoding did not.
        pairs = list(zip(problems, found, strict=True))
        unparsed = [problem for problem, derivation in pairs if derivation is None]
        rest = iter(self.viterbi(unparsed) if unparsed else ())
        return [self._parse(problem, derivation or next(rest)) for problem, derivation in pairs]

    def annotate(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The sentences with their trees and tags."""
        parses = self.parse([Problem(sentence.words, sentence.tags) for sentence in sentences])
        return [
            replace(sentence, tags=tree.tags).with_annotation(
                TREES, replace(tree, is_fallback=not is_whole)
            )
            for sentence, (tree, is_whole) in zip(sentences, parses, strict=True)
        ]

    def _parse(self, problem: Problem, derivation: Derivation) -> Parse:
        tags, chains = [NO_TAG] * len(problem.words), {}
        for start, end, chain in derivation.spans.tolist():
            if end - start == 1:
                tags[start] = self._tags[chain]
            if label := (self._over_words if end - start == 1 else self._over_phrases)[chain]:
                chains[start, end] = label
        if problem.tags:
            tags = [given or tag for given, tag in zip(problem.tags, tags, strict=True)]
        tree = Tree.from_chains(chains, tuple(tags), tuple(problem.words))
        return Parse(tree, derivation.is_whole)
