"""Expectation maximisation on sentences that have no trees (Baker, 1979)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.cky.expectations import Counts
from semparse_models.grammar.grammar import Grammar, Production
from semparse_models.grammar.learning.estimation import normalised, state_totals
from semparse_models.grammar.lexicon import Lexicon
from semparse_models.structures.parts import Doubles
from semparse_models.structures.tree import ROOT


def _pcfg_from_counts(grammar: Grammar, counts: Sequence[Doubles]) -> Grammar:
    return grammar.reweighted(normalised(grammar, counts, state_totals(grammar, counts), None))


def random_grammar(
    problems: Sequence[Problem], phrases: int, tags: int, random: np.random.Generator
) -> Grammar:
    """Every rule over the phrases `P0`, `P1`, … and the tags `T0`, `T1`, …, with random weights."""
    parents = [(f"P{number}", 0) for number in range(phrases)]
    states = parents + [(f"T{number}", 0) for number in range(tags)]
    words = sorted({word for problem in problems for word in problem.words})
    rules = [Production((ROOT, 0), (state,), 1) for state in states]
    rules += [
        Production(parent, (left, right), 1)
        for parent, left, right in product(parents, states, states)
    ]
    rules += [Production(tag, word, 1) for tag, word in product(states[phrases:], words)]
    grammar = Grammar.from_productions(ROOT, rules)
    return _pcfg_from_counts(
        grammar, [random.exponential(size=len(table.weights)) for table in grammar.tables]
    )


def with_words_of(grammar: Grammar, problems: Sequence[Problem]) -> Grammar:
    """A PCFG whose lexicon includes the sentences' words, weighted as the grammar weighs them.

    It has no signatures, so that each step of EM re-estimates the same model that gave the counts.
    """
    lexicon, sentences = grammar.lexicon, [problem.words for problem in problems]
    tokens = (word for words in sentences for word in lexicon.respell(words))
    # The words that the sentences lack keep their own rows, and have no signature.
    empty = len(lexicon.words) + len(lexicon.signatures)
    rows = {word: (row, empty) for row, word in enumerate(lexicon.words)}
    rows |= dict(zip(tokens, map(tuple, lexicon.look_up(sentences)), strict=True))
    weights = lexicon.weights(np.array(list(rows.values())))
    row, state = np.nonzero(weights)
    known = Lexicon.from_entries(list(rows), [], grammar.sizes, (row, state), weights[row, state])
    grammar = replace(grammar, lexicon=known)
    return _pcfg_from_counts(grammar, [rules.weights for rules in grammar.tables])


def reestimated(grammar: Grammar, counts: Counts, start: Grammar, prior: float) -> Grammar:
    """One M step. The weights of `start` are a prior, worth `prior` counts for each state."""
    words = counts.words[grammar.lexicon.places]
    # A state that no sentence uses keeps the weights that it started with.
    weight = max(prior, 1e-12)
    expected = zip((counts.binary, counts.unary, words), start.tables, strict=True)
    return _pcfg_from_counts(
        grammar, [table_counts + weight * rules.weights for table_counts, rules in expected]
    )
