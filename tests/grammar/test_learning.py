import math
from collections import Counter
from itertools import pairwise

import nltk
import numpy as np
import pytest

from semparse_models.formats.corpora.brackets import format_tree, parse_tree
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.learning import inside_outside
from semparse_models.grammar.learning.estimation import Smoothing
from semparse_models.grammar.learning.split_merge import Schedule, SplitMerge
from semparse_models.grammar.learning.treebank import Treebank
from semparse_models.grammar.normal_form import MarkovOrder, binarised
from semparse_models.grammar.parser import GrammarParser, Search
from semparse_models.grammar.signatures import signatures
from tests.grammar import reference
from tests.support import SAMPLE

TREES = [parse_tree(line) for line in (SAMPLE / "trees/train.mrg").read_text().splitlines()]
PROBLEMS = [Problem(tree.stripped().leaves) for tree in TREES]


def learned(trees, cycles, schedule=None, markov=None):
    learner = SplitMerge(Treebank(trees, markov or MarkovOrder()), schedule or Schedule())
    grammar, likelihood = learner.first()
    for _ in range(cycles):
        grammar, likelihood = learner.cycle(grammar, np.random.default_rng(0))
    return grammar, likelihood


def test_binarising_keeps_the_history_asked_for():
    tree = parse_tree("(S (NP (DT a) (JJ b) (NN c) (NNS d)) (VP (VB e)))")
    assert [node.symbol for node in binarised(tree, MarkovOrder(1, 1))] == [
        *["DT", "JJ", "NN", "NNS", "@NP^S>NN", "@NP^S>NNS", "NP^S", "VB", "VP^S", "S^TOP", "TOP"]
    ]


@pytest.mark.parametrize("markov", [MarkovOrder(), MarkovOrder(2, 0), MarkovOrder(1, 9)])
def test_a_tree_comes_back_from_its_own_grammar(markov):
    text = "(TOP (S (NP (DT a) (JJ b) (NN c) (NNS d)) (VP (VB e) (SBAR (SQ (PRT (RP f)))))) (. g))"
    grammar, _ = learned([parse_tree(text)], 0, markov=markov)
    assert format_tree(GrammarParser([grammar]).parse([Problem("abcdefg")])[0].tree) == text


def test_the_treebank_grammar_has_nltks_likelihood():
    """With all its siblings in each added symbol, binarising changes no tree's probability."""
    rules = [
        r
        for t in TREES
        for r in nltk.Tree.fromstring(f"(TOP {format_tree(t.stripped())})").productions()
    ]
    theirs = {
        (r.lhs(), r.rhs()): r.prob()
        for r in nltk.induce_pcfg(nltk.Nonterminal("TOP"), rules).productions()
    }
    expected = sum(math.log(theirs[rule.lhs(), rule.rhs()]) for rule in rules)
    assert learned(TREES, 0, markov=MarkovOrder(0, 99))[1] == pytest.approx(expected)


def test_counts_on_gold_trees_agree_with_enumeration():
    trees = [parse_tree("(A (c x) (B (d y)))"), parse_tree("(A (A (c y) (B (d y))) (c x))")]
    treebank, random = Treebank(trees, MarkovOrder()), np.random.default_rng(0)
    groups = np.repeat(np.arange(5), sizes := np.array([1, 2, 3, 2, 1]))
    grammar = treebank.counts.map_rules(
        lambda rules: rules.split(sizes, groups), np.zeros((1, 9), int)
    )
    grammar = grammar.reweighted([random.random(len(own.weights)) for own in grammar.tables])
    likelihood, counts = 0, Counter()
    for tree in trees:
        every = reference.derivations(list(grammar.productions()), tree.leaves)
        every = [own for own in every if reference.tree_of(own, tree.leaves).stripped() == tree]
        likelihood += math.log(total := sum(own.weight for own in every))
        for weight, uses in every:
            for rule, _, _ in uses:
                counts[rule[:2]] += weight / total
    found, tables = treebank.expected(grammar)
    assert found == pytest.approx(likelihood, abs=1e-5)
    ours = {rule[:2]: rule.weight for rule in grammar.reweighted(tables).productions()}
    assert ours == pytest.approx(dict(counts), rel=1e-4)


def test_unsmoothed_em_on_trees_never_lowers_the_likelihood():
    learner = SplitMerge(
        Treebank(TREES, MarkovOrder()), Schedule(40, 20, 1, smoothing=Smoothing(0, 0, 0))
    )
    grammar, first = learner.first()
    for _ in range(2):
        steps = []
        grammar, last = learner.cycle(grammar, np.random.default_rng(0), steps.append)
        assert all(b > a - 1e-3 for run in (steps[:40], steps[40:]) for a, b in pairwise(run))
    assert last > first + 50


def test_a_cycle_keeps_the_splits_that_matter():
    pairs = [("he", "him"), ("she", "her"), ("he", "her"), ("she", "him")] * 10
    trees = [parse_tree(f"(S (P {a}) (VP (V saw) (P {b})))") for a, b in pairs]
    grammar, likelihood = learned(
        trees, 1, Schedule(merge_share=0.75, smoothing=Smoothing(0, 0, 0))
    )
    assert dict(zip(grammar.symbols, grammar.sizes, strict=True)) == {
        "TOP": 1,
        "S": 1,
        "VP": 1,
        "P": 2,
        "V": 1,
    }
    assert likelihood == pytest.approx(40 * math.log(1 / 4), abs=0.01)


def test_a_latent_grammar_is_proper_and_projects_onto_the_treebanks():
    grammar, _ = learned(TREES, 2, Schedule(smoothing=Smoothing(0, 0, 0)))
    totals = Counter()
    for rule in (
        own for own in grammar.productions() if own.children not in grammar.lexicon.signatures
    ):
        totals[rule.parent] += rule.weight
    assert totals == pytest.approx(dict.fromkeys(grammar.states, 1))
    assert grammar.projected(0).binary.weights == pytest.approx(
        learned(TREES, 0)[0].binary.weights, abs=1e-4
    )


def test_unknown_words_are_tagged_by_their_spelling():
    words = [
        ("VBD", "walked talked jumped asked"),
        ("RB", "sadly badly madly gladly"),
        ("CD", "1 22 3 45"),
    ]
    trees = [parse_tree(f"(S ({tag} {word}))") for tag, own in words for word in own.split()]
    parser = GrammarParser([learned(trees, 0)[0]], Search("viterbi"))
    found = parser.parse([Problem([word]) for word in ("blorked", "zippily", "1999")])
    assert [tree.tags[0] for tree, _ in found] == ["VBD", "RB", "CD"]


@pytest.mark.parametrize(
    ("word", "is_first", "expected"),
    [
        ("Cats", True, "UNK-INITC-KNOWNLC-s"),
        ("Cats", False, "UNK-CAPS-s"),
        ("mRNA", False, "UNK-LC"),
        ("5-HT", False, "UNK-CAPS-NUM-DASH"),
        ("happily", False, "UNK-LC-ly"),
        ("status", False, "UNK-LC"),
        ("", True, "UNK"),
    ],
)
def test_signatures(word, is_first, expected):
    assert [own for own in signatures(word, is_first, {"cats"}) if "~" not in own][-1] == expected


@pytest.mark.parametrize("is_random", [False, True])
def test_em_on_plain_sentences_never_lowers_the_likelihood(is_random):
    random = np.random.default_rng(0)
    given = (
        inside_outside.random_grammar(PROBLEMS, 3, 4, random)
        if is_random
        else learned(TREES[:9], 1)[0]
    )
    grammar = start = inside_outside.with_words_of(given, PROBLEMS)
    likelihoods = []
    for _ in range(8):
        counts = GrammarParser([grammar]).expectations.counts(PROBLEMS)
        likelihoods.append(counts.log_weights[counts.log_weights > -np.inf].sum())
        grammar = inside_outside.reestimated(grammar, counts, start, 0)
    assert all(after > before for before, after in pairwise(likelihoods))
