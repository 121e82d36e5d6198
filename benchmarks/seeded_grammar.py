"""Random grammars, the same on every run."""

from typing import Any

import numpy as np

from semparse_models.grammar.grammar import Grammar
from semparse_models.grammar.lexicon import Lexicon
from semparse_models.grammar.rules import NONE, Rules, first_states
from semparse_models.structures.parts import Indices

#: Twice the six-cycle Berkeley grammar's rules above e⁻²⁰, and their distinct pairs of children,
#: by whether the left and the right child are tags.
SHAPE = {
    (False, False): (427_160, 17_226),
    (False, True): (368_814, 13_836),
    (True, False): (446_580, 17_380),
    (True, True): (538_844, 19_468),
}
UNARY_RULES, WORDS = 116_550, 2000
#: There are this many phrases beside the root, and as many tags, each with this many substates.
SYMBOLS, SUBSTATES = 25, 22


def _states(
    random: np.random.Generator, rules: int, pairs: int, tags: tuple[bool, bool]
) -> Indices:
    """As in a latent grammar, a pair of symbols has all its substates' pairs, and few parents."""
    kept = random.permutation(SYMBOLS**2)[: -(-pairs // SUBSTATES**2)]
    parents = np.array([random.permutation(SYMBOLS)[:3] for _ in kept])
    chosen = random.permutation(pairs * 3 * SUBSTATES)[:rules]
    block, left, right, parent, substate = np.unravel_index(
        chosen, (len(kept), SUBSTATES, SUBSTATES, 3, SUBSTATES)
    )
    symbols = (
        parents[block, parent],
        kept[block] // SYMBOLS + SYMBOLS * tags[0],
        kept[block] % SYMBOLS + SYMBOLS * tags[1],
    )
    return 1 + np.array(symbols) * SUBSTATES + [substate, left, right]


def large_grammar(scale: float = 1.0) -> Grammar:
    """It has the shape of the Berkeley Parser's six-cycle grammar. `scale` thins its rules out."""
    random = np.random.default_rng(0)
    binary = [
        _states(random, int(rules * scale), int(pairs * scale), tags)
        for tags, (rules, pairs) in SHAPE.items()
    ]
    return _grammar(random, SYMBOLS, SUBSTATES, np.hstack(binary), int(UNARY_RULES * scale))


def small_grammar() -> Grammar:
    """Unlike a large one that is thinned to as few rules, it gives most sentences a tree."""
    random, symbols, substates = np.random.default_rng(0), 5, 3
    phrases = symbols * substates
    is_rule = random.random((phrases, 2 * phrases, 2 * phrases)) < 0.05
    return _grammar(random, symbols, substates, 1 + np.array(is_rule.nonzero()), 2 * phrases)


def _grammar(
    random: np.random.Generator, symbols: int, substates: int, binary: Indices, unary_rules: int
) -> Grammar:
    """It has that many phrases beside the root, and as many tags. `binary` is (3, rules)."""
    sizes = np.array([1] + [substates] * 2 * symbols)
    phrases, states = first_states(sizes)[[1 + symbols, -1]]

    def weighted(entries: Any) -> Rules:
        return Rules.from_entries(sizes, entries, np.exp(random.uniform(-20, -5, entries.shape[1])))

    # Unary rules lead from phrases to tags, and from the root to every phrase.
    keys = random.permutation((phrases - 1) * (states - phrases))[:unary_rules]
    parents = np.append(1 + keys // (states - phrases), np.zeros(phrases - 1, np.int64))
    children = np.append(phrases + keys % (states - phrases), np.arange(1, phrases))
    unary = weighted(np.stack([parents, np.full_like(parents, NONE), children]))
    rows, tags = np.nonzero(np.repeat(random.random((WORDS, symbols)) < 0.5, substates, axis=1))
    words = [f"w{number}" for number in range(WORDS)]
    lexicon = Lexicon.from_entries(
        words, [], sizes, (rows, phrases + tags), random.random(len(rows)) / WORDS
    )
    names = ["TOP", *(f"{kind}{number}" for kind in "NT" for number in range(symbols))]
    return Grammar(names, weighted(binary), unary, lexicon, np.zeros((1, states), np.int64))
