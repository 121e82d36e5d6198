"""Max-rule decoding (Petrov and Klein, 2007), from coarse to fine.

The grammar with no substates fills a dense chart. Its likely edges form a forest, which finer
projections prune in turn. The answer is the tree whose edges have the highest product of
posteriors, with substates summed out; with several grammars, the highest product over them all.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from semparse_models.grammar.chains import Path, closure
from semparse_models.grammar.cky.bands import banded_rules
from semparse_models.grammar.cky.batches import MEMORY, Derivation, Problem, in_groups, word_weights
from semparse_models.grammar.cky.charts import Charts
from semparse_models.grammar.cky.forest import LEFT, PARENT, RIGHT, RULE, Forest, subforest
from semparse_models.grammar.cky.posteriors import Posteriors
from semparse_models.grammar.cky.pruning import likely_forest
from semparse_models.grammar.cky.semirings import Sums
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.rules import Rules, first_states
from semparse_models.lanes import kernel
from semparse_models.structures.parts import Doubles, Flags, Floats, Indices

#: If pruning leaves no tree, the threshold is multiplied by this for a retry, up to two times.
_WIDENING = 1e-3
#: A grammar with substates prunes at this many times the threshold, as its posteriors are nearer
#: to the final ones. A product does not, since there the first grammar prunes for all the others.
_FINER_FACTOR = 50
#: In a product, one grammar's posterior counts as at least this.
_FLOOR = 1e-30


class Level:
    """One grammar, whose `rules` are its binary rules and then its chains."""

    def __init__(self, grammar: Grammar, rules: Rules) -> None:
        self._grammar, self._posteriors = grammar, Posteriors(rules)

    def posteriors(
        self, forest: Forest, spans: Indices, problems: Sequence[Problem], rows: Indices | None
    ) -> tuple[Floats, Floats]:
        """The posteriors of the forest's edges and of its leaves."""
        words = word_weights(self._grammar, problems, rows)
        _, tokens, symbols = forest.leaves.T
        places = tokens * words.shape[1] + first_states(self._grammar.sizes)[symbols]
        return self._posteriors(forest, words.ravel(), places)


class MaxRule:
    """The max-rule decoder. The grammars must all have the same rules.

    An edge is pruned if its posterior under the coarsest grammar is below `threshold`.
    """

    _level: Any = Level

    def __init__(
        self,
        grammars: Sequence[Grammar],
        paths: Sequence[Path],
        threshold: float,
        memory: int = MEMORY,
    ) -> None:
        def level(grammar: Grammar) -> Any:
            return self._level(grammar, grammar.binary + closure(grammar, paths, best=False).rules)

        first = grammars[0]
        self._base, self._threshold, self._memory = first.projected(0), threshold, memory
        self._base_chains = closure(self._base, paths, best=False)
        self._charts = Charts(Sums(), self._base, self._base_chains, np.float32)
        self._rules = banded_rules(self._base, self._base_chains)
        self._pruning = [level(first.projected(cycles)) for cycles in range(2, first.cycles - 1, 2)]
        self._deciding = list(map(level, grammars))
        self._edge_size = 128 + 16 * max(int(grammar.sizes.max()) for grammar in grammars)

    def __call__(self, problems: Sequence[Problem]) -> list[Derivation | None]:
        """A sentence gets `None` if even the widest search finds no tree."""
        return in_groups(self._of_group, problems, self._charts.size, self._memory // 2)

    def _of_group(self, problems: Sequence[Problem]) -> list[Derivation | None]:
        """If pruning leaves a sentence with no tree, it is tried again at lower thresholds."""
        found: list[Derivation | None] = [None] * len(problems)
        for lowered in dict.fromkeys(self._threshold * _WIDENING**turn for turn in range(3)):
            if pending := [index for index, derivation in enumerate(found) if derivation is None]:
                answers = self._decode([problems[index] for index in pending], lowered)
                for index, answer in zip(pending, answers, strict=True):
                    found[index] = answer
        return found

    def _decode(self, problems: Sequence[Problem], threshold: float) -> list[Derivation | None]:
        rows = self._base.lexicon.look_up([problem.words for problem in problems])
        forest, spans = self._likely_forest(problems, rows, threshold)
        for level in self._pruning:
            edge_posteriors, leaf_posteriors = level.posteriors(forest, spans, problems, rows)
            least = threshold * (_FINER_FACTOR if len(self._deciding) == 1 else 1)
            edges, leaves = edge_posteriors > least, leaf_posteriors > least
            forest, old_nodes = subforest(forest, edges, leaves)
            spans = spans.take(old_nodes, axis=0)
        first, *others = self._deciding
        posteriors = [first.posteriors(forest, spans, problems, rows)]
        posteriors += [level.posteriors(forest, spans, problems, None) for level in others]
        return self._derivations(problems, forest, spans, posteriors)

    def _likely_forest(
        self, problems: Sequence[Problem], rows: Indices, threshold: float
    ) -> tuple[Forest, Indices]:
        lengths = np.array([len(problem.words) for problem in problems])
        chart = self._charts.filled(problems, word_weights(self._base, problems, rows))
        room = self._memory // 2 // self._edge_size
        return likely_forest(self._rules, chart, lengths, threshold, room)

    def _derivations(
        self,
        problems: Sequence[Problem],
        forest: Forest,
        spans: Indices,
        posteriors: Sequence[tuple[Floats, Floats]],
    ) -> list[Derivation | None]:
        """`posteriors` has those of the edges and of the leaves, under each grammar."""
        chosen, scores = _best_edges(forest, *map(_log_product, zip(*posteriors, strict=True)))
        chains = forest.edges[chosen & (forest.edges[:, LEFT] == 0)]
        found = np.column_stack(
            [spans[chains[:, PARENT]], chains[:, RULE] - len(self._base.binary)]
        )
        found = found[np.argsort(found[:, 0])]
        firsts = first_states(np.array([len(problem.words) for problem in problems]))
        pieces = np.split(found, np.searchsorted(found[:, 0], firsts[1:-1]))
        return [
            Derivation(piece - [first, first, 0], score) if len(piece) else None
            for piece, first, score in zip(pieces, firsts, scores.tolist(), strict=False)
        ]


def _log_product(posteriors: Sequence[Floats]) -> Doubles:
    logs = np.log(np.fmax(posteriors, _FLOOR)).sum(axis=0, dtype=float)
    return np.where(np.max(posteriors, axis=0) > 0, logs, -np.inf)


def _best_edges(
    forest: Forest, edge_scores: Doubles, leaf_scores: Doubles
) -> tuple[Flags, Doubles]:
    """Flags the edges of the best derivation under each root, and returns each root's score.

    A derivation's score is the sum of the scores of its edges and leaves.
    """
    scores, choices = np.full(forest.nodes, -np.inf), np.full(forest.nodes, -1)
    scores[0], scores[forest.leaves[:, 0]] = 0, leaf_scores
    reached, chosen = np.zeros(forest.nodes, np.bool_), np.zeros(len(forest.edges), np.bool_)
    reached[forest.roots] = True
    _choose(forest.edges, edge_scores, scores, choices, reached, chosen)
    return chosen, scores[forest.roots]


@kernel
def _choose(
    edges: Indices,
    edge_scores: Doubles,
    scores: Doubles,
    choices: Indices,
    reached: Flags,
    chosen: Flags,
) -> None:
    for edge in range(len(edges) - 1, -1, -1):
        score = edge_scores[edge] + scores[edges[edge, LEFT]] + scores[edges[edge, RIGHT]]
        if score >= scores[edges[edge, PARENT]] and score > -np.inf:
            scores[edges[edge, PARENT]], choices[edges[edge, PARENT]] = score, edge
    for edge in range(len(edges)):
        if reached[edges[edge, PARENT]] and choices[edges[edge, PARENT]] == edge:
            chosen[edge] = reached[edges[edge, LEFT]] = reached[edges[edge, RIGHT]] = True
