"""A weighted grammar whose rules have one or two children."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from semparse_models.errors import InputError
from semparse_models.grammar.lexicon import Lexicon
from semparse_models.grammar.rules import NONE, Rules, first_states, symbols_of_states
from semparse_models.structures.parts import Doubles, Flags, Indices

#: A symbol's name, and the number of one of its substates.
State = tuple[str, int]
#: Derivations are followed this deep when counting how often each state occurs.
_DEPTH = 60


class Production(NamedTuple):
    """`children` are states, or else a word or a signature."""

    parent: State
    children: tuple[State, ...] | str
    weight: float


def label_of(symbol: str) -> str | None:
    """The symbol's label in a tree: `NP` for `NP^S`, and `None` for binarisation's `@NP`."""
    if symbol.startswith("@") and len(symbol) > 1:
        return None
    return symbol[:1] + symbol[1:].partition("^")[0]


@dataclass(frozen=True, eq=False)
class Grammar:
    """The start symbol is first and has one state. Then come the other parents, and then tags.

    `ancestors` is (cycles, states): each state's ancestor substate before each cycle of
    splitting. With no cycle, every symbol has one state.
    """

    symbols: Sequence[str]
    binary: Rules
    unary: Rules
    lexicon: Lexicon
    ancestors: Indices

    @classmethod
    def from_productions(
        cls,
        start: str,
        productions: Sequence[Production],
        signatures: Sequence[Production] = (),
    ) -> "Grammar":
        """`signatures` are the productions of unknown words."""
        rules = [rule for rule in productions if not isinstance(rule.children, str)]
        words = [rule for rule in productions if isinstance(rule.children, str)]
        states = {(start, 0), *(rule.parent for rule in (*productions, *signatures))}
        states.update(child for rule in rules for child in _children(rule))
        counts = {name: substate + 1 for name, substate in sorted(states)}
        parents = {rule.parent[0] for rule in rules}
        symbols = sorted(counts, key=lambda name: (name != start, name not in parents))
        sizes = np.array([counts[name] for name in symbols])
        ordered = [(name, substate) for name in symbols for substate in range(counts[name])]
        numbers = {state: number for number, state in enumerate(ordered)}
        if sizes[0] > 1:
            raise InputError(f"the start symbol {start} may have no substate but 0")
        ancestors = np.zeros((int(sizes.max() > 1), len(ordered)), np.int64)
        binary, unary = (_rules(sizes, numbers, rules, arity) for arity in (2, 1))
        return cls(symbols, binary, unary, _lexicon(sizes, numbers, words, signatures), ancestors)

    def with_ancestors(self, ancestors: Mapping[State, Sequence[int]]) -> "Grammar":
        """The grammar with this history of splits. A symbol with one state need not be given."""
        cycles = max([self.cycles, *map(len, ancestors.values())])
        table = np.zeros((cycles, len(self.states)), np.int64)
        for number, size in enumerate(np.repeat(self.sizes, self.sizes)):
            symbol, substate = state = self.states[number]
            if size > 1:
                lineage = ancestors.get(state, ())
                if len(lineage) != cycles or lineage[0] or max(lineage) >= size:
                    raise InputError(
                        f"the splits of {symbol} do not lead to its substate {substate}"
                    )
                table[:, number] = lineage
        return replace(self, ancestors=table)

    @property
    def sizes(self) -> Indices:
        return self.binary.sizes

    @property
    def tables(self) -> tuple[Rules, Rules, Rules]:
        return self.binary, self.unary, self.lexicon.rules

    @property
    def cycles(self) -> int:
        return len(self.ancestors)

    @cached_property
    def labels(self) -> list[str | None]:
        return [label_of(symbol) for symbol in self.symbols]

    @cached_property
    def states(self) -> list[State]:
        sizes = zip(self.symbols, self.sizes.tolist(), strict=True)
        return [(symbol, substate) for symbol, size in sizes for substate in range(size)]

    @cached_property
    def phrases(self) -> int:
        """The number of phrasal states, which can span several words. They precede the tags."""
        last = max(rules.symbols[:, 0].max(initial=0) for rules in (self.binary, self.unary))
        return int(first_states(self.sizes)[last + 1])

    @cached_property
    def tag_states(self) -> dict[str, Flags]:
        """Maps each part-of-speech tag to a mask of its states."""
        tags = np.unique(self.lexicon.rules.symbols[:, 0])
        labels = np.full(len(self.symbols), "", object)
        labels[tags] = [self.labels[tag] for tag in tags]
        return {tag: np.repeat(labels == tag, self.sizes) for tag in set(labels) if tag}

    def productions(self) -> Iterable[Production]:
        """The productions whose weight is not zero. A signature is given as if it were a word."""
        for rules in (self.binary, self.unary):
            entries = np.flatnonzero(rules.weights)
            weights = rules.weights[entries].tolist()
            for states, weight in zip(rules.states.T[entries].tolist(), weights, strict=True):
                parent, *children = (self.states[state] for state in states if state != NONE)
                yield Production(parent, tuple(children), weight)
        spellings = [*self.lexicon.words, *self.lexicon.signatures]
        weights = self.lexicon.rules.weights.tolist()
        for row, state, weight in zip(*self.lexicon.places, weights, strict=True):
            if weight:
                yield Production(self.states[state], spellings[row], weight)

    @cached_property
    def frequencies(self) -> Doubles:
        """Each state's expected count in a tree. A tiny constant keeps each above zero."""
        binary, unary, count = self.binary.live(), self.unary.live(), len(self.states)
        parents, *children = np.hstack([binary.states, unary.states])
        weights = np.concatenate([binary.weights, unary.weights])
        weights /= np.bincount(parents, weights, count).clip(1)[parents]
        keys = (np.array(children, np.int64) * count + parents).ravel()
        is_step = keys >= 0
        pairs, owners = np.unique(keys[is_step], return_inverse=True)
        steps = np.bincount(owners, np.tile(weights, 2)[is_step])
        below, above = np.divmod(pairs, count)
        start = total = np.eye(1, count)[0]
        for _ in range(_DEPTH):
            total = start + np.bincount(below, steps * total[above], count)
        return total + 1e-12

    def reweighted(self, weights: Sequence[Doubles]) -> "Grammar":
        """`weights` has an array for each of `tables`."""
        binary, unary, words = map(Rules.reweighted, self.tables, weights)
        return replace(self, binary=binary, unary=unary, lexicon=replace(self.lexicon, rules=words))

    def with_signatures(self, source: Lexicon) -> "Grammar":
        """Adds the signatures of a lexicon over the same states. The grammar must have none yet."""
        lexicon, is_signature = self.lexicon, source.rows >= len(source.words)
        rules = Rules(
            self.sizes,
            source.rules.symbols[is_signature],
            source.rules.weights[is_signature[source.rules.owners]],
        )
        rows = np.concatenate(
            [lexicon.rows, source.rows[is_signature] - len(source.words) + len(lexicon.words)]
        )
        return replace(
            self, lexicon=Lexicon(lexicon.words, source.signatures, rows, lexicon.rules + rules)
        )

    def map_rules(self, change: Callable[[Rules], Rules], ancestors: Indices) -> "Grammar":
        lexicon = replace(self.lexicon, rules=change(self.lexicon.rules))
        return Grammar(self.symbols, change(self.binary), change(self.unary), lexicon, ancestors)

    def merged(self, substates: Indices, frequencies: Doubles) -> "Grammar":
        """Merges states: `substates` gives each state's new substate within its symbol."""
        firsts = first_states(self.sizes)[:-1]
        sizes = np.maximum.reduceat(substates, firsts) + 1
        groups = first_states(sizes)[symbols_of_states(self.sizes)] + substates
        shares = frequencies / np.bincount(groups, frequencies)[groups]
        ancestors = np.zeros((self.cycles, sizes.sum()), np.int64)
        ancestors[:, groups] = self.ancestors
        return self.map_rules(lambda rules: rules.merged(sizes, groups, shares), ancestors)

    def projected(self, cycles: int) -> "Grammar":
        """Projects the grammar onto the coarser states that it had after `cycles` cycles."""
        if cycles >= self.cycles:
            return self
        coarse = self.merged(self.ancestors[cycles], self.frequencies)
        return replace(coarse, ancestors=coarse.ancestors[:cycles])


def _children(production: Production) -> tuple[State, ...]:
    return () if isinstance(production.children, str) else production.children


def _rules(
    sizes: Indices, numbers: Mapping[State, int], productions: Sequence[Production], arity: int
) -> Rules:
    chosen = [rule for rule in productions if len(rule.children) == arity]
    states = np.full((3, len(chosen)), NONE)
    states[0] = [numbers[rule.parent] for rule in chosen]
    for child in range(-arity, 0):
        states[child] = [numbers[_children(rule)[child]] for rule in chosen]
    return Rules.from_entries(sizes, states, np.array([rule.weight for rule in chosen], float))


def _lexicon(
    sizes: Indices,
    numbers: Mapping[State, int],
    words: Sequence[Production],
    signatures: Sequence[Production],
) -> Lexicon:
    keys = [
        (is_signature, str(production.children))
        for is_signature, kind in enumerate([words, signatures])
        for production in kind
    ]
    rows = {key: row for row, key in enumerate(sorted(set(keys)))}
    of_keys = np.array([rows[key] for key in keys], np.int64)
    states = np.array(
        [numbers[production.parent] for production in (*words, *signatures)], np.int64
    )
    weights = np.array([production.weight for production in (*words, *signatures)], float)
    names, known = [name for _, name in rows], sum(not is_signature for is_signature, _ in rows)
    return Lexicon.from_entries(names[:known], names[known:], sizes, (of_keys, states), weights)
