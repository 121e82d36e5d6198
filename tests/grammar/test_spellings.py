"""Brackets and quotation marks, as treebanks and as people spell them."""

import pytest

from semparse_models.formats.grammars import nltk_grammar
from semparse_models.grammar.cky.batches import Problem
from semparse_models.grammar.learning.inside_outside import with_words_of
from semparse_models.structures.spellings import Spellings
from semparse_models.text.segmentation import as_one_sentence
from semparse_models.text.words import normalize
from tests.support import save

PENN = ["``", "f-LRB-x-RRB-", "-LRB-", "-LCB-", "`", "a", "'", "n't", "''"]
CURLY = ["“", "f(x)", "(", "{", "‘", "a", "’", "n’t", "”"]
STRAIGHT = ['"', "f(x)", "(", "{", "`", "a", "'", "n't", '"']
SENTENCES = [PENN, CURLY, STRAIGHT]


@pytest.mark.parametrize("commonest", SENTENCES)
@pytest.mark.parametrize("words", SENTENCES)
def test_each_spelling_becomes_the_commonest(words, commonest):
    assert Spellings(commonest).respell(words) == commonest
    assert Spellings([*commonest, *PENN, *CURLY, *STRAIGHT]).respell(words) == commonest


def test_a_straight_mark_opens_or_closes_by_its_place():
    assert Spellings([]).respell(["“", "a", '"', '"', "b", '"', "c", '"']) == [
        *("``", "a", "''"),
        *("``", "b", "''"),
        *("c", "''"),
    ]


def test_an_encoder_sees_one_spelling():
    assert len({tuple(map(normalize, words)) for words in SENTENCES}) == 1


def test_a_grammar_uses_its_likeliest_spelling_even_after_it_learns_more_words(tmp_path):
    rules = [f'W -> "{word}" [0.1]' for word in CURLY] + ['W -> "``" [0.05] | "-LRB-" [0.05]']
    path = save(tmp_path / "a.pcfg", "\n".join(["S -> W S [0.5] | W [0.5]", *rules]))
    grammar = nltk_grammar.read(path)
    learner = with_words_of(grammar, [Problem(words) for words in SENTENCES])
    assert learner.lexicon.words == grammar.lexicon.words
    for lexicon in grammar.lexicon, learner.lexicon:
        for words in SENTENCES:
            assert [lexicon.words[row] for row in lexicon.look_up([words])[:, 0]] == CURLY


@pytest.mark.parametrize(
    "text",
    [
        "Zoë didn&#39;t find “it”",
        "Zo&euml; didn´t <b>f</b>ind &ldquo;it&rdquo;",
        "Zoe\u0308 didn&#8217;t ﬁnd &quot;i\u200bt&quot;",
    ],
)
def test_a_grammar_knows_the_words_that_a_reader_sees(tmp_path, text):
    known = ["Zoë", "did", "n't", "find", "``", "it", "''"]
    rules = "S -> " + " ".join(f'"{word}"' for word in known)
    lexicon = nltk_grammar.read(save(tmp_path / "a.pcfg", rules)).lexicon
    (sentence,) = as_one_sentence(text)
    for words in sentence.words, [*known[:3], "fi-\nnd", *known[4:]]:
        assert [lexicon.words[row] for row in lexicon.look_up([words])[:, 0]] == known
