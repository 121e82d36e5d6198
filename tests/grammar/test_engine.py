import math
from collections import Counter, defaultdict
from itertools import groupby

import nltk
import numpy as np
import pytest

from semparse_models.decoders.cky import CkyDecoder
from semparse_models.formats.corpora.brackets import format_tree
from semparse_models.formats.grammars import nltk_grammar
from semparse_models.grammar.chains import closure
from semparse_models.grammar.cky import batches
from semparse_models.grammar.cky.bands import banded_rules
from semparse_models.grammar.cky.batches import Problem, word_weights
from semparse_models.grammar.cky.charts import Charts
from semparse_models.grammar.cky.forest import RULE
from semparse_models.grammar.cky.posteriors import Posteriors
from semparse_models.grammar.cky.pruning import likely_forest
from semparse_models.grammar.cky.semirings import Sums
from semparse_models.grammar.grammar import Production
from semparse_models.grammar.parser import GrammarParser, Search
from semparse_models.grammar.rules import first_states
from semparse_models.structures import Tree
from semparse_models.structures.parts import TreeParts, all_spans, span_index
from tests.grammar import reference
from tests.grammar.reference import START, grammar_of, random_productions
from tests.support import save

ENGLISH = """
S -> NP VP [0.8] | Aux NP VP [0.15] | VP [0.05]
NP -> Pronoun [0.35] | Name [0.3] | Det Nominal [0.2] | Nominal [0.15]
Nominal -> Noun [0.75] | Nominal Noun [0.2] | Nominal PP [0.05]
VP -> Verb [0.35] | Verb NP [0.2] | Verb NP PP [0.1] | Verb PP [0.15] | Verb NP NP [0.05]
VP -> VP PP [0.15]
PP -> Preposition NP [1.0]
Det -> 'that' [0.1] | 'a' [0.3] | 'the' [0.6]
Noun -> 'book' [0.1] | 'flight' [0.4] | 'meal' [0.3] | 'dinner' [0.2]
Verb -> 'book' [0.3] | 'include' [0.3] | 'prefer' [0.4]
Pronoun -> 'I' [0.6] | 'she' [0.4]
Name -> 'Houston' [1.0]
Aux -> 'does' [1.0]
Preposition -> 'from' [0.3] | 'on' [0.4] | 'through' [0.3]
"""
SENTENCES = [
    "book",
    "book the dinner flight",
    "does she prefer a meal on the flight from Houston",
    "I book a dinner flight through Houston",
]
VITERBI = Search("viterbi")


def parser_of(text, folder, search=None):
    return GrammarParser([nltk_grammar.read(save(folder / "grammar.txt", text))], search)


def parsed(parser, text, tags=None):
    ((tree, is_whole),) = parser.parse([Problem(text.split(), tags)])
    return format_tree(tree), is_whole


def test_agrees_with_nltk(tmp_path):
    parser, theirs = parser_of(ENGLISH, tmp_path, VITERBI), nltk.PCFG.fromstring(ENGLISH)
    for text in SENTENCES:
        problems = [Problem(text.split())]
        (best,) = nltk.ViterbiParser(theirs).parse(text.split())
        assert parsed(parser, text) == (f"(TOP {best.pformat(margin=999)})", True)
        assert parser.viterbi(problems)[0].score == pytest.approx(math.log(best.prob()))
        total = sum(tree.prob() for tree in nltk.InsideChartParser(theirs).parse(text.split()))
        assert parser.expectations.log_weights(problems) == pytest.approx([math.log(total)])


def test_unweighted_bracketings_are_counted_by_the_catalan_numbers():
    grammar = grammar_of([Production(START, (START, START), 1), Production(START, "x", 1)])
    lengths = [1, 2, 3, 10, 33, 40, 500]
    found = GrammarParser([grammar]).expectations.log_weights([Problem("x" * n) for n in lengths])
    catalan = [math.log(math.comb(2 * n - 2, n - 1) // n) for n in lengths]
    assert found == pytest.approx(catalan, rel=1e-12, abs=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_unary_cycles_and_mixed_lengths_agree_with_the_textbook(seed):
    random = np.random.default_rng(seed)
    productions = random_productions(random, cycles=True)
    problems = [Problem(list(random.choice(["x", "y"], n))) for n in (7, 1, 6, 7, 2, 5, 7, 7, 6)]
    parser = GrammarParser([grammar_of(productions)])
    best = [reference.cky(productions, words, max) for words, _, _ in problems]
    assert [found.score for found in parser.viterbi(problems)] == pytest.approx(best, rel=1e-5)
    sums = [reference.cky(productions, words, sum) for words, _, _ in problems]
    assert parser.expectations.log_weights(problems) == pytest.approx(sums)


@pytest.mark.parametrize("scale", [1, 1e-150])  # The second is summed in logs.
@pytest.mark.parametrize("seed", range(2))
def test_marginals_and_counts_agree_with_enumeration(seed, scale):
    productions = random_productions(np.random.default_rng(seed), (2, 1, 2, 1), density=0.3)
    scaled = [p._replace(weight=p.weight * scale) if p.children == "y" else p for p in productions]
    grammar, sentences = grammar_of(scaled), ["xyx", "y", "yx"]
    sums, counts = GrammarParser([grammar]).expectations, Counter()
    for words, found in zip(sentences, sums.marginals(list(map(Problem, sentences))), strict=True):
        every = reference.derivations(productions, words)
        total, spans = sum(own.weight for own in every), np.zeros(found.symbols.shape)
        for weight, uses in every:
            for rule, start, end in uses:
                spans[span_index(start, end), grammar.symbols.index(rule.parent[0])] += (
                    weight / total
                )
                counts[rule[:2]] += weight / total
        assert found.log_weight == pytest.approx(
            math.log(total) + words.count("y") * math.log(scale)
        )
        assert found.symbols == pytest.approx(spans)

    _, binary, unary, words = sums.counts(list(map(Problem, sentences)))
    words = words[grammar.lexicon.places]
    counted = grammar.reweighted([binary, unary, words]).productions()
    assert {rule[:2]: rule.weight for rule in counted} == pytest.approx(dict(counts))


def edges(derivation):
    """With no substates: each binary rule at its split, each span's chain by its ends, each tag."""
    found = []
    for span, uses in groupby(derivation.uses, lambda use: use[1:]):
        rules = [rule for rule, _, _ in uses]
        found.append((span, rules[0].parent[0], rules[-1].parent[0]))
        if isinstance(rules[-1].children, str):
            found.append((span, rules[-1].parent[0]))
        else:
            later = [use[1:] for use in derivation.uses if use[1] == span[0] and use[2] < span[1]]
            found.append((span, later[0], rules[-1].parent[0], *(c for c, _ in rules[-1].children)))
    return tuple(found)


@pytest.mark.parametrize("members", [1, 2])
@pytest.mark.parametrize("sizes", [(2, 1, 2, 1), (1, 1, 18, 1)])
def test_max_rule_agrees_with_enumeration(sizes, members):
    random, words = np.random.default_rng(5), "xyx"[: 2 if max(sizes) > 2 else 3]
    shapes = random_productions(random, sizes, density=0.3)
    scores, grammars = defaultdict(float), []
    for _ in range(members):
        productions = [p._replace(weight=p.weight * random.uniform(0.1, 1)) for p in shapes]
        grammars.append(grammar_of(productions))
        every, posteriors = reference.derivations(productions, words), Counter()
        total = sum(own.weight for own in every)
        for own in every:
            posteriors.update(dict.fromkeys(edges(own), own.weight / total))
        for tree in set(map(edges, every)):
            scores[tree] += sum(math.log(posteriors[edge]) for edge in tree)
    best = max(scores, key=scores.get)
    parser = GrammarParser(grammars, Search(threshold=0))
    (found,) = parser.max_rule([Problem(words)])
    chains = {
        ((i, j), *(grammars[0].symbols[parser.paths[k][end]] for end in (0, -1)))
        for i, j, k in found.spans
    }
    assert chains == {edge for edge in best if len(edge) == 3}
    assert found.score == pytest.approx(scores[best], abs=1e-3)


def test_viterbi_gives_the_best_tree():
    random = np.random.default_rng(2)
    for words in ["x", "yx", "xyx", "yyxx"] * 2:
        productions = random_productions(random, (1, 1, 1, 1))
        best = max(reference.derivations(productions, words))
        ((tree, _),) = GrammarParser([grammar_of(productions)], VITERBI).parse([Problem(words)])
        assert tree == reference.tree_of(best, words)


def test_span_scores_multiply_with_the_grammar():
    random, labels = np.random.default_rng(4), ["A", "B", "A B"]
    for words in ["x", "yy", "yxy"] * 3:
        productions = [
            p
            for p in random_productions(random, (2, 1, 1, 1), density=0.6)
            if p[:2] != (("B", 0), "x")
        ]
        spans = random.normal(0, 3, (len(all_spans(len(words))), 3)).astype(np.float32)

        def score(derivation, words=words, spans=spans):
            chains = Tree.stripped(reference.tree_of(derivation, words)).chains().items()
            own = sum(spans[span_index(*span), labels.index(chain)] for span, chain in chains)
            return own + math.log(derivation.weight)

        decoder = CkyDecoder()
        decoder.multiply_by(grammar_of(productions), labels)
        (found,) = decoder.trees([TreeParts(len(words), spans, words)])
        best = max(reference.derivations(productions, words), key=score)
        assert found.score == pytest.approx(score(best), abs=1e-4)
        chains = reference.tree_of(best, words).stripped().chains().items()
        assert set(map(tuple, found.constituents)) == {
            (span_index(*s), labels.index(c)) for s, c in chains
        }
    assert decoder.trees([TreeParts(2, np.ones((3, 3), np.float32), "zz")])[0].is_fallback


def test_no_underflow_when_the_likelier_half_loses(tmp_path):
    """Over the a's, B falls behind A by far more than a double can span. Then it wins."""
    grammar = """TOP -> A [0.5] | B [0.5]
        A -> A P [0.5] | P [0.5]\nP -> 'a' [1] | 'b' [1e-20]
        B -> B Q [0.5] | Q [0.5]\nQ -> 'a' [1e-20] | 'b' [1]"""
    parser, words = parser_of(grammar, tmp_path), "a" * 30 + "b" * 40
    expected = 71 * math.log(0.5) + 30 * math.log(1e-20)
    assert parser.expectations.log_weights([Problem(words)]) == pytest.approx([expected])
    assert parsed(parser_of(grammar, tmp_path, VITERBI), " ".join(words))[0].startswith(
        "(TOP (B (B"
    )
    assert parsed(parser, " ".join(words))[1]


def test_a_search_that_prunes_everything_widens(tmp_path):
    narrow, wide = (parser_of(ENGLISH, tmp_path, Search(threshold=t)) for t in (0.999, 0))
    assert narrow.max_rule([Problem(SENTENCES[2].split())])[0] is not None
    assert parsed(narrow, SENTENCES[2]) == parsed(wide, SENTENCES[2])


@pytest.mark.parametrize("search", [Search(), VITERBI])
def test_given_tags_and_sentences_with_no_tree(tmp_path, search):
    parser = parser_of(ENGLISH, tmp_path, search)
    assert parsed(parser, "book book", ("Noun", "Verb"))[0].startswith("(TOP (S (NP (Nominal (Noun")
    assert parsed(parser, "book book", ("Verb", None))[0].startswith("(TOP (S (VP (Verb book) (NP")
    assert parsed(parser, "I fly", (None, "Verb"))[1]
    assert parsed(parser, "the flight zzz the") == (
        "(TOP (NP (Det the) (Nominal (Noun flight))) (X zzz) (Det the))",
        False,
    )
    assert parsed(parser, "zzz") == ("(TOP (X zzz))", False)
    (found,) = parser.expectations.marginals([Problem(["the", "the"])])
    assert found.log_weight == -math.inf and not found.symbols.any()


def test_a_bound_on_width_gives_phrases_of_any_text(tmp_path):
    parser = parser_of(ENGLISH, tmp_path, Search(max_width=3))
    assert parsed(parser, "book the flight") == parsed(
        parser_of(ENGLISH, tmp_path), "book the flight"
    )
    ((tree, is_whole),) = parser.parse([Problem(["on", "the", "flight"] * 3000)])
    assert not is_whole and len(tree.leaves) == 9000
    assert [b[1:] for b in tree.brackets if b.label == "PP"] == [
        (i, i + 3) for i in range(0, 9000, 3)
    ]


def test_batches_keep_to_the_budget_and_change_nothing():
    random = np.random.default_rng(0)
    problems = [Problem(list(random.choice(["x", "y"], n))) for n in random.integers(1, 40, 60)]
    planned = list(batches.groups(problems, lambda length: length**2, 3000))
    assert sorted(index for group in planned for index in group) == list(range(60))
    assert all(len(group) * len(problems[group[0]].words) ** 2 <= 3000 for group in planned)
    grammars = [grammar_of(random_productions(random))]
    for search in (Search(threshold=1e-3), VITERBI):
        parser = GrammarParser(grammars, search)
        assert parser.parse(problems) == [parser.parse([own])[0] for own in problems]
    cramped = GrammarParser(grammars, Search(threshold=0, memory_mb=1)).parse(problems)
    assert [tree.leaves for tree, _ in cramped] == [tuple(own.words) for own in problems]


@pytest.mark.parametrize("threshold", [0, 1e-3])
def test_symbols_in_several_bands_give_the_same_trees(tmp_path, threshold):
    """Unused phrases and tags sort among the used ones, and spread those over several bands."""
    unused = "".join(
        f"\n{name}x -> {name}y {name}y [1]\n{name}y -> 'z' [1]"
        for name in (f"{letter}a{number}" for letter in "ANPV" for number in range(40))
    )
    plain, spread = (
        parser_of(text, tmp_path, Search(threshold=threshold))
        for text in (ENGLISH, ENGLISH + unused)
    )
    problems = [Problem(sentence.split()) for sentence in SENTENCES]
    assert spread.parse(problems) == plain.parse(problems)
    scores = ([found.score for found in each.max_rule(problems)] for each in (plain, spread))
    assert next(scores) == pytest.approx(next(scores), abs=1e-4)


@pytest.mark.parametrize("sizes", [(2, 3, 4, 1), (5, 16, 3, 1), (2, 17, 33, 1)])
def test_a_forest_has_the_posteriors_of_the_dense_chart(sizes):
    """The sentence is so long that its probability would underflow single precision."""
    random = np.random.default_rng(1)
    productions = random_productions(random, sizes, density=0.5)
    grammar = grammar_of([each._replace(weight=each.weight / 1000) for each in productions])
    parser, problems = GrammarParser([grammar]), [Problem(list(random.choice(["x", "y"], 25)))]
    base, length = grammar.projected(0), 25
    chains = closure(base, parser.paths, best=False)
    chart = Charts(Sums(), base, chains, np.float32).filled(problems, word_weights(base, problems))
    forest, _ = likely_forest(banded_rules(base, chains), chart, np.array([length]), 0, 10**6)

    words, (_, tokens, symbols) = word_weights(grammar, problems), forest.leaves.T
    places = tokens * words.shape[1] + first_states(grammar.sizes)[symbols]
    rules = grammar.binary + closure(grammar, parser.paths, best=False).rules
    of_edges, of_leaves = Posteriors(rules)(forest, words.ravel(), places)

    exact = parser.expectations.counts(problems)
    assert exact.log_weights[0] < -110
    of_rules = np.bincount(forest.edges[:, RULE], of_edges)[: len(grammar.binary)]
    assert of_rules == pytest.approx(np.bincount(grammar.binary.owners, exact.binary), abs=1e-3)
    assert np.bincount(tokens, of_leaves) == pytest.approx(np.ones(length), abs=1e-3)
