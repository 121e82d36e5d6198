"""Max-rule decoding (Petrov and Klein, 2007), from coarse to fine.

The grammar with no substates fills a dense chart. Its likely edges form a forest, which finer
projections prune in turn. The answer is the tree whose edges have the highest product of
posteriors, with substates summed out; with several grammars, the highest product over them all.
"""

from collections.abc import Callable, Sequence
from functools import partial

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
from semparse_models.grammar.rules import first_states
from semparse_models.lanes import kernel
from semparse_models.structures.parts import Doubles, Flags, Floats, Indices

#: If pruning leaves no tree, the threshold is multiplied by this for a retry, up to two times.
_WIDENING = 1e-3
#: A grammar with substates prunes at this many times the threshold, as its posteriors are nearer
#: to the final ones. A product does not, since there the first grammar prunes for all the others.
_FINER_FACTOR = 50
#: In a product, one grammar's posterior counts as at least this.
FLOOR = 1e-30


def retrying_with_wider_search(
    decode: Callable[[list[Problem], float], list[Derivation | None]],
    problems: Sequence[Problem],
    threshold: float,
) -> list[Derivation | None]:
    """Decodes the problems. If pruning leaves one with no tree, retries it at lower thresholds."""
    found: list[Derivation | None] = [None] * len(problems)
    for lowered in dict.fromkeys(threshold * _WIDENING**turn for turn in range(3)):
        if pending := [index for index, derivation in enumerate(found) if derivation is None]:
            answers = decode([problems[index] for index in pending], lowered)
            for index, answer in zip(pending, answers, strict=True):
                found[index] = answer
    return found


class _Level:
    def __init__(self, grammar: Grammar, paths: Sequence[Path]) -> None:
        rules = grammar.binary + closure(grammar, paths, best=False).rules
        self.grammar, self._posteriors = grammar, Posteriors(rules)

    def posteriors(
        self, forest: Forest, problems: Sequence[Problem], rows: Indices | None
    ) -> tuple[Floats, Floats]:
        """The posteriors of the forest's edges and of its leaves, under this level's grammar."""
        words = word_weights(self.grammar, problems, rows)
        _, tokens, symbols = forest.leaves.T
        places = tokens * words.shape[1] + first_states(self.grammar.sizes)[symbols]
        return self._posteriors(forest, words.ravel(), places)


class MaxRule:
    """The max-rule decoder. The grammars must all have the same rules.

    An edge is pruned if its posterior under the coarsest grammar is below `threshold`.
    """

    def __init__(
        self,
        grammars: Sequence[Grammar],
        paths: Sequence[Path],
        threshold: float,
        memory: int = MEMORY,
    ) -> None:
        first = grammars[0]
        self._base, self._threshold, self._memory = first.projected(0), threshold, memory
        chains = closure(self._base, paths, best=False)
        self._charts = Charts(Sums(), self._base, chains, np.float32)
        self._rules = banded_rules(self._base, chains)
        between = range(2, first.cycles - 1, 2)
        self._pruning = [_Level(first.projected(cycles), paths) for cycles in between]
        self._deciding = [_Level(grammar, paths) for grammar in grammars]
        self._edge_size = 128 + 16 * max(int(grammar.sizes.max()) for grammar in grammars)

    def __call__(self, problems: Sequence[Problem]) -> list[Derivation | None]:
        """A sentence gets `None` if even the widest search finds no tree."""
        work = partial(retrying_with_wider_search, self._decode, threshold=self._threshold)
        return in_groups(work, problems, self._charts.size, self._memory // 2)

    def _decode(self, problems: Sequence[Problem], threshold: float) -> list[Derivation | None]:
        lengths = np.array([len(problem.words) for problem in problems])
        rows = self._base.lexicon.look_up([problem.words for problem in problems])
        chart = self._charts.filled(problems, word_weights(self._base, problems, rows))
        binary, room = len(self._base.binary), self._memory // 2 // self._edge_size
        forest, spans = likely_forest(self._rules, chart, lengths, threshold, room)
        for level in self._pruning:
            edge_posteriors, leaf_posteriors = level.posteriors(forest, problems, rows)
            least = threshold * (_FINER_FACTOR if len(self._deciding) == 1 else 1)
            edges, leaves = edge_posteriors > least, leaf_posteriors > least
            forest, old_nodes = subforest(forest, edges, leaves)
            spans = spans.take(old_nodes, axis=0)
        first, *others = self._deciding
        posteriors = [first.posteriors(forest, problems, rows)]
        posteriors += [level.posteriors(forest, problems, None) for level in others]
        chosen, scores = _best_edges(forest, *map(_log_product, zip(*posteriors, strict=True)))

        chains, firsts = forest.edges[chosen & (forest.edges[:, LEFT] == 0)], first_states(lengths)
        found = np.column_stack([spans[chains[:, PARENT]], chains[:, RULE] - binary])
        found = found[np.argsort(found[:, 0])]
        pieces = np.split(found, np.searchsorted(found[:, 0], firsts[1:-1]))
        return [
            Derivation(piece - [first, first, 0], score) if len(piece) else None
            for piece, first, score in zip(pieces, firsts, scores.tolist(), strict=False)
        ]


def _log_product(posteriors: Sequence[Floats]) -> Doubles:
    logs = np.log(np.fmax(posteriors, FLOOR)).sum(axis=0, dtype=float)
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
