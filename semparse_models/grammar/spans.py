"""Trees from the scores of labelled spans, alone or multiplied with a grammar."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from semparse_models.grammar.chains import Chains, unweighted
from semparse_models.grammar.cky.batches import Derivation, Problem
from semparse_models.grammar.cky.best import Viterbi
from semparse_models.grammar.grammar import Grammar, Production
from semparse_models.grammar.rules import NONE
from semparse_models.structures.parts import TreeParts, TreeSolution, check_scores, span_index


@cache
def trivial_grammar() -> tuple[Grammar, Chains]:
    """A grammar with exactly one derivation for each set of spans that do not cross.

    Its one label stands for all labels. If a span could be split anywhere, a set of spans would
    have many derivations. So a span is always split after its first piece, which is a word or a
    labelled span.
    """
    rest, piece, content, word = ((name, 0) for name in ("rest", "piece", "content", "word"))
    pairs = [(top, bottom) for top in (rest, piece) for bottom in (content, word)]
    rules = [Production(content, (piece, rest), 1), Production(word, "", 1)]
    grammar = Grammar.from_productions(
        "rest", rules + [Production(top, (bottom,), 1) for top, bottom in pairs]
    )
    chains = [(pair, label) for pair in pairs for label in (NONE, 0)]
    chains.remove(((piece, content), NONE))
    paths = [tuple(map(grammar.states.index, pair)) for pair, _ in chains]
    weighted = unweighted(grammar.sizes, paths).reweighted(np.ones(len(paths)))
    return grammar, Chains(weighted, paths, np.array([label for _, label in chains]))


def _solution(chains: Chains, derivation: Derivation) -> TreeSolution:
    starts, ends, chosen = derivation.spans.T
    pairs = np.column_stack([span_index(starts, ends), chains.labels[chosen]])
    return TreeSolution(pairs[pairs[:, 1] != NONE], derivation.score)


def best_spans(viterbi: Viterbi, batch: Sequence[TreeParts]) -> list[TreeSolution]:
    """The best labelled spans that do not cross. `viterbi` has the trivial grammar.

    Ties go to no label, then to the first label, and to the leftmost split.
    """
    tops = [check_scores(parts.span_scores).max(axis=1, keepdims=True) for parts in batch]
    problems = [
        Problem([""] * parts.length, None, top) for parts, top in zip(batch, tops, strict=True)
    ]
    solutions = [_solution(viterbi.chains, derivation) for derivation in viterbi(problems)]
    for parts, solution in zip(batch, solutions, strict=True):
        if len(spans := solution.constituents[:, 0]):
            solution.constituents[:, 1] = parts.span_scores[spans].argmax(axis=1).tolist()
    return solutions


def best_products(viterbi: Viterbi, batch: Sequence[TreeParts]) -> list[TreeSolution | None]:
    """The trees with the best sum of span scores and log weight, or `None` where there is none."""
    problems = [
        Problem(parts.words or (), parts.tags, check_scores(parts.span_scores)) for parts in batch
    ]
    return [
        _solution(viterbi.chains, derivation) if derivation.is_whole else None
        for derivation in viterbi(problems)
    ]
