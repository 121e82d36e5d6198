"""Markup and stray apostrophes change neither the tokens that a model reads nor their offsets."""

import html
import random

import pytest

from semparse_models.structures import Document
from semparse_models.text.segmentation import as_one_sentence, split_sentences
from semparse_models.text.visible import visible
from semparse_models.text.words import normalize
from tests.support import written as written_as

PLAIN = "AT&T didn't sell the café."


def read(text):
    return [list(map(normalize, sentence.words)) for sentence in split_sentences(text)]


@pytest.mark.parametrize(
    "written",
    [
        "AT&amp;T didn&#39;t sell the caf&eacute;.",
        "AT&amp;amp;T didn&amp;#x27;t sell the&nbsp;café.",
        "AT&T didn&rsquo;t sell the café.",
        '<p class="x">AT&T <B>did</B>n\'t <a href="y.html?a=1&b=2">sell the</a> café.</p>',
        "AT&T didn't s<i>el</i>l<br/>the café.",
        "AT&T didn't **sell** _the café_.",
        "AT&T\u200b didn't se\u00adll the café.",
        *(f"AT&T didn{mark}t sell the café." for mark in ["´", "`", "ʼ", "‘", "\x92", "â€™"]),
        *(
            f"AT&T didn{mark}t sell the café."
            for mark in [" '", "' ", " ’ ", "\\'", "''", '"', ";"]
        ),
    ],
)
def test_a_text_is_read_as_its_plain_twin(written):
    assert read(written) == read(PLAIN) == [["AT&T", "did", "n't", "sell", "the", "café", "."]]
    assert as_one_sentence(written) == split_sentences(written)


@pytest.mark.parametrize(
    "text",
    ["a<b and c>d", "Acme <ACM> rose", "x_1 * y_2 * z", "a&b; ?x=1&copy=2", "ik woon in 't dorp"],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert visible(text) == text


def test_an_escaped_tag_is_text():
    assert visible("Type &lt;b&gt; here") == "Type <b> here"


def test_a_block_ends_a_sentence():
    assert read("<h1>Sale off</h1><p>Kim left<br><br>Lee stayed</p>") == [
        ["Sale", "off"],
        ["Kim", "left"],
        ["Lee", "stayed"],
    ]
    assert split_sentences("<p> </p>") == as_one_sentence("<br>") == []


def test_offsets_stay_in_the_written_text():
    plain = "Zoë didn't say “A & B” <loudly>. It's 5 € more."
    draw = random.Random(0)
    for _ in range(200):
        forms = ([html.escape(letter), f"&#{ord(letter)};"] for letter in plain)
        written = "".join(
            draw.choice(["", "", "<i>", "</i>"]) + draw.choice(each) for each in forms
        )
        assert read(written) == read(plain)
        for sentence in split_sentences(written):
            for word, start in zip(sentence.words, sentence.starts, strict=True):
                assert written.startswith(word, sentence.offset + start)


def test_conllu_has_a_text_that_its_tokens_spell():
    (sentence,) = split_sentences("Kim did <b>not</b>, alas.")
    assert "# text = Kim did not , alas.\n" in written_as([Document.of(sentence)], "conllu")
