import io
import math

import nltk
import numpy as np
import pytest

from semparse_models.errors import InputError
from semparse_models.formats.grammars import berkeley, nltk_grammar
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.parser import GrammarParser
from semparse_models.grammar.storage import load_grammars, save_grammars
from tests.grammar.test_engine import ENGLISH, VITERBI, parsed, parser_of
from tests.grammar.test_learning import PROBLEMS, TREES, learned
from tests.support import save

RULES = """ROOT_0 -> ROOT_0 1.0
ROOT_0 -> S_0 1.0
ROOT_0 -> VP_1 0.5
ROOT_0 -> VB_0 0.125
S_0 -> S_0 1.0
S_0 -> VP_1 0.5
S_0 -> VB_0 1.25E-1
S_0 -> VP_0 VP_1 0.5
VP_0 -> VB_0 1.0
VP_1 -> VB_0 0.25
"""
LEXICON = "VB go [0.5]\nVB -LRB- [0.25]\nVB UNK-LC [0.25]\n"


def as_nltk(grammar):
    stream = io.StringIO()
    nltk_grammar.write(grammar, stream)
    return stream.getvalue()


def berkeley_grammar(folder, **files):
    for suffix, text in ({"grammar": RULES, "lexicon": LEXICON} | files).items():
        save(folder / f"g.{suffix}", text)
    return berkeley.read(folder / "g")


def scores(grammar):
    return [found.score for found in GrammarParser([grammar]).viterbi(PROBLEMS)]


@pytest.fixture(scope="module")
def latent():
    return learned(TREES, 3)[0]


def test_berkeleys_closed_chains_get_their_middles_back_and_count_once(tmp_path):
    parser = GrammarParser([berkeley_grammar(tmp_path)])
    assert parsed(parser, "(") == ("(TOP (S (VP (VB -LRB-))))", True)
    assert parser.expectations.log_weights([Problem(["run"])]) == pytest.approx([math.log(1 / 32)])


def test_a_latent_grammar_survives_berkeleys_files_and_our_own(latent, tmp_path):
    berkeley.write(latent, tmp_path / "g")
    read = berkeley.read(tmp_path / "g.grammar")
    save_grammars([read], tmp_path / "stored")
    (stored,) = load_grammars(tmp_path / "stored")
    assert scores(stored) == pytest.approx(scores(latent))
    assert np.array_equal(stored.ancestors, latent.ancestors)


def test_nltk_reads_what_we_write(latent, tmp_path):
    theirs = nltk.PCFG.fromstring(as_nltk(latent))
    (best,) = nltk.ViterbiParser(theirs, max_time=None).parse(PROBLEMS[0].words[:])
    ours = parser_of(as_nltk(latent), tmp_path, VITERBI)
    assert ours.viterbi(PROBLEMS[:1])[0].score == pytest.approx(math.log(best.prob()), rel=1e-5)
    assert ours.parse(PROBLEMS[:1])[0].tree.stripped() == TREES[0].stripped()


def test_long_rules_and_words_among_symbols_come_back(tmp_path):
    text = ENGLISH.replace("| VP [0.05]", """| "let's" 'all' VP Aux 'now' [0.05]""")
    parser = parser_of(text, tmp_path)
    expected = "(TOP (S (X let's) (X all) (VP (Verb book)) (Aux does) (X now)))"
    assert parsed(parser, "let's all book does now") == (expected, True)
    rules = [
        {(rule.lhs(), rule.rhs()): rule.prob() for rule in nltk.PCFG.fromstring(own).productions()}
        for own in (as_nltk(parser.grammars[0]), text)
    ]
    assert rules[0] == pytest.approx(rules[1])


def test_a_cfg_gets_even_weights_and_may_have_cycles(tmp_path):
    text = "# A comment\nA -> S | 'a' # Another\n%start S\nS -> A \\\n | S S\n"
    assert parser_of(text, tmp_path).expectations.log_weights([Problem("a")]) == pytest.approx(
        [math.log(0.25 / (1 - 0.25))]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S -> 'a'\nS 'b'", ":2: a rule is like"),
        (
            "S -> 'a' [0.5]\n\nS -> 'b' [-0.5]",
            ":3: a weight is a finite number that is not negative",
        ),
        ("S -> 'a' [nan]", ":1: a weight is"),
        ("S -> 'a' [x]", ":1: 'x' is not a number"),
        ("S -> 'a' [1] 'b'", ":1: \"'b'\" is out of place"),
        ("S -> 'a", ':1: "\'" is out of place'),
        ("S -> 'a' |", ":1: a rule with nothing on its right"),
        ("S -> 'a' [1]\nS -> 'b'", ":2: give a weight to every rule"),
        ("S -> 'a'\nS -> dog", ":2: dog has no rule"),
        ("S -> 'a'\n%start T", ":2: the start symbol T has no rule"),
        ("# Nothing\n", ":1: there is no rule, and so no start symbol"),
        ("S -> S [1] | 'a' [1]", "rules of S lead to a cycle"),
    ],
)
def test_faults_in_nltks_notation(tmp_path, text, message):
    with pytest.raises(InputError, match=r"grammar\.txt") as caught:
        parser_of(text, tmp_path)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"grammar": RULES + "S_0 VP_0 1"}, "g.grammar:11: a rule is like"),
        ({"grammar": RULES + "S_0 -> VP 1"}, "g.grammar:11: 'VP' is not a symbol"),
        ({"grammar": RULES + "S_0 -> VP_0 -1"}, "g.grammar:11: a weight is"),
        ({"grammar": RULES + "S_0 -> VP_1 1"}, "g.grammar:11: this rule is given twice"),
        ({"grammar": RULES + "S_0 -> VP_99999 1"}, "g.grammar:11: VP_99999 is over the limit"),
        ({"grammar": RULES.replace("ROOT", "X")}, "g.grammar:1: no rule has the start symbol"),
        ({"lexicon": LEXICON + "VB run 0.5"}, "g.lexicon:4: an entry is like"),
        ({"lexicon": LEXICON + "VB run [-1]"}, "g.lexicon:4: a weight is"),
        ({"splits": "VP\t(0 0 1"}, "g.splits:1: a line is like"),
        ({"splits": "VP\t(0 0)"}, "g.splits: the splits of VP do not lead to its substate 1"),
    ],
)
def test_faults_in_berkeleys_files(tmp_path, files, message):
    with pytest.raises(InputError) as caught:
        berkeley_grammar(tmp_path, **files)
    assert message in str(caught.value)
