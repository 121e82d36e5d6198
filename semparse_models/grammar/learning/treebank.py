"""Gold trees as forests, in which only the substates are left to infer."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from semparse_models.errors import InputError
from semparse_models.grammar.cky.forest import Forest, Tensors, tensors_of
from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.learning.forest_sums import (
    Values,
    count_leaves,
    inside_outside,
    log_weights,
)
from semparse_models.grammar.lexicon import Lexicon
from semparse_models.grammar.normal_form import MarkovOrder, binarised
from semparse_models.grammar.rules import NONE, Rules, first_states
from semparse_models.structures import Tree
from semparse_models.structures.parts import Doubles, Floats, Indices
from semparse_models.structures.tree import ROOT
from semparse_models.threads import parallel_map

#: The number of shards is fixed, so that floating-point sums do not depend on the number of cores.
_SHARDS = 8


class _Shard(NamedTuple):
    forest: Forest  # A leaf's token is the number of its word's rule.
    symbols: Indices  # (nodes,)


def _nodes(trees: Sequence[Tree], markov: MarkovOrder) -> tuple[list[str], Indices, Indices]:
    """Returns the symbols, a (nodes, 3) table of symbol and children, and the trees' offsets."""
    numbers: dict[str, int] = {ROOT: 0}
    rows, sizes = [], []
    for tree in trees:
        nodes = binarised(tree, markov)
        rows += [(numbers.setdefault(name, len(numbers)), *children) for name, *children in nodes]
        sizes.append(len(nodes))
    table, firsts = np.array(rows), first_states(np.array(sizes))
    table[:, 1:] += (table[:, 1:] != NONE) * np.repeat(firsts[:-1], sizes)[:, None]
    parents = set(table[table[:, 2] != NONE, 0].tolist())
    names = sorted(numbers, key=lambda name: (name != ROOT, numbers[name] not in parents, name))
    table[:, 0] = np.argsort([numbers[name] for name in names])[table[:, 0]]
    return names, table, firsts


def _ranks(*columns: Indices) -> Indices:
    """Each row's index among the sorted distinct rows."""
    keys = np.ravel_multi_index(
        [column - NONE for column in columns], [column.max(initial=0) + 2 for column in columns]
    )
    return np.unique(keys, return_inverse=True)[1]


class Treebank:
    """`counts` is a grammar with no substates, whose weights are how often each rule occurs."""

    def __init__(self, trees: Sequence[Tree], markov: MarkovOrder) -> None:
        stripped = (tree.stripped() for tree in trees)
        trees = [tree for tree in stripped if tree.leaves]
        if not trees:
            raise InputError("no tree has a word")
        names, table, self._firsts = _nodes(trees, markov)
        self._symbols, self._children = table[:, 0], table[:, 1:]
        states = np.vstack([self._symbols, np.append(self._symbols, NONE)[self._children.T]])
        is_binary, is_tag = states[1] != NONE, states[2] == NONE
        is_unary, ones = ~is_binary & ~is_tag, np.ones(len(names), np.int64)
        binary, unary = (
            Rules.from_entries(ones, states[:, is_chosen], np.ones(is_chosen.sum()))
            for is_chosen in (is_binary, is_unary)
        )
        words = sorted({word for tree in trees for word in tree.leaves})
        row_of = {word: row for row, word in enumerate(words)}
        rows = np.array([row_of[word] for tree in trees for word in tree.leaves])
        lexicon = Lexicon.from_entries(
            words, [], ones, (rows, states[0, is_tag]), np.ones(len(rows))
        )
        self.counts = Grammar(names, binary, unary, lexicon, np.zeros((0, len(names)), np.int64))
        #: The words that only ever start a sentence.
        self.initial = row_of.keys() - {word for tree in trees for word in tree.leaves[1:]}

        self._rules = np.empty(len(table), np.int64)
        self._rules[is_binary] = _ranks(*states[:, is_binary])
        self._rules[is_unary] = _ranks(*states[:, is_unary]) + len(binary)
        self._rules[is_tag] = _ranks(rows, states[0, is_tag])

    @cached_property
    def _shards(self) -> list[_Shard]:
        # A node's height is counted from its words. Nodes of one height and rule share weights.
        heights = [0] * (len(self._symbols) + 1)
        lefts, rights = self._children.T.tolist()
        for node, (left, right) in enumerate(zip(lefts, rights, strict=True)):
            heights[node] = 1 + max(heights[left], heights[right])
        trees = np.array_split(np.arange(len(self._firsts) - 1), _SHARDS)
        return [self._shard(indices, np.array(heights)) for indices in trees if len(indices)]

    def _shard(self, trees: Indices, heights: Indices) -> _Shard:
        first, stop = self._firsts[trees[0]], self._firsts[trees[-1] + 1]
        order = first + np.lexsort([self._rules[first:stop], -heights[first:stop]])
        numbers = np.zeros(len(heights), np.int64)
        numbers[order] = np.arange(1, len(order) + 1)
        inner, tags = order[heights[order] > 1], order[heights[order] == 1]
        edges = np.column_stack(
            [numbers[inner], numbers[self._children[inner]], self._rules[inner], heights[inner]]
        )
        leaves = np.column_stack([numbers[tags], self._rules[tags], self._symbols[tags]])
        roots = numbers[self._firsts[trees + 1] - 1]
        forest = Forest(len(order) + 1, edges.astype(np.int32), leaves, roots)
        return _Shard(forest, np.append(0, self._symbols[order]))

    def _values(
        self, shard: _Shard, grammar: Grammar, tensors: Tensors, counts: Floats | None = None
    ) -> Values:
        words = grammar.lexicon.rules
        places = words.offsets[shard.forest.leaves[:, 1]]
        return inside_outside(shard.forest, tensors, words.weights, places, counts)

    def expected(self, grammar: Grammar) -> tuple[float, list[Doubles]]:
        """The trees' log likelihood, and the expected counts for each of the grammar's `tables`.

        The grammar must have the same rules as `self.counts`.
        """
        rules, words = grammar.binary + grammar.unary, grammar.lexicon.rules
        tensors = tensors_of(rules)

        def of_shard(shard: _Shard) -> tuple[float, Floats, Doubles]:
            counts, of_words = np.zeros_like(tensors.weights), np.zeros(len(words.weights))
            values = self._values(shard, grammar, tensors, counts)
            count_leaves(shard.forest, values, words.offsets, of_words)
            return log_weights(shard.forest, values).sum(), counts, of_words

        likelihood, counts = 0.0, np.zeros_like(tensors.weights)
        of_words = np.zeros(len(words.weights))
        shard_results = parallel_map(of_shard, self._shards)
        for shard_likelihood, shard_counts, shard_word_counts in shard_results:
            likelihood += shard_likelihood
            counts += shard_counts
            of_words += shard_word_counts
        of_rules: Doubles = rules.weights * counts[: len(rules.weights)]
        binary = len(grammar.binary.weights)
        return float(likelihood), [of_rules[:binary], of_rules[binary:], of_words]

    def merge_losses(self, grammar: Grammar, frequencies: Doubles) -> Doubles:
        """(symbols, pairs): roughly the log likelihood lost if substates 2i and 2i + 1 merge.

        This is the estimate of Petrov et al. (2006), which merges at one node at a time.
        """
        rules, width = grammar.binary + grammar.unary, int(grammar.sizes.max())
        tensors = tensors_of(rules)
        table = np.zeros((len(grammar.sizes), width), np.float32)
        table[np.arange(width) < grammar.sizes[:, None]] = frequencies
        shares = table[:, ::2] / (table[:, ::2] + table[:, 1::2]).clip(1e-30)

        def of_shard(shard: _Shard) -> Doubles:
            values, share = self._values(shard, grammar, tensors), shares[shard.symbols]
            gap = values.inside[:, ::2] - values.inside[:, 1::2]
            gain = gap * (share * values.outside[:, 1::2] - (1 - share) * values.outside[:, ::2])
            losses = -np.log1p(gain.clip(-1 + 1e-7))
            return np.transpose(
                [np.bincount(shard.symbols, loss, len(shares)) for loss in losses.T]
            )

        return np.sum(list(parallel_map(of_shard, self._shards)), axis=0)
