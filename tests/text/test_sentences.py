"""Where sentences and tokens end, in text that was scraped, listed or copied from a page."""

import json
import re
import textwrap
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from benchmarks import sentences as benchmark
from predictors.files import feeds
from semparse_models.errors import InputError
from semparse_models.formats.documents import prose
from semparse_models.formats.source import Source
from semparse_models.structures import Document, Graph, Sentence
from semparse_models.structures.records import MAX_TEXT_LENGTH
from semparse_models.text.lexicon import Lexicon
from semparse_models.text.segmentation import split_sentences
from semparse_models.training import boundaries
from tests.support import SAMPLE, corpus, save, sentences, written

PROSE = [
    "The ferry company sold two of its oldest boats to a Danish yard in March.",
    "Mr. Ito, who has run the Northern Line since 1998, said that the U.S. Navy had wanted them.",
    "Nobody at the harbour believed him.",
]


def texts(text, language="en"):
    return [sentence.text for sentence in split_sentences(text, language)]


def words(text):
    return [word for sentence in split_sentences(text) for word in sentence.words]


def test_a_headline_in_capitals_is_one_sentence():
    expected = [
        "NORTHERN LINE (NL) TO SELL BOATS",
        "Northern Line Ltd said\nthat it needs the money.",
    ]
    assert texts("\n".join(expected)) == expected


@pytest.mark.parametrize(
    "opening",
    [
        "Norwegian Fisheries Minister Ida\nVoss",
        "Tallis Marine Holdings\nLtd",
        "Tallis Marine\nS.A.",
        "A group led by Bergen shipowner\nTom Osk",
    ],
)
def test_a_wire_story_goes_on_after_its_short_first_line(opening):
    story = (
        f"{opening} said the fleet would stay in port until the dispute over\nquotas was settled."
    )
    assert texts(f"FLEET TO STAY IN PORT\n{story}") == ["FLEET TO STAY IN PORT", story]


def test_a_byline_under_a_headline_is_a_sentence():
    story = "The fleet will stay in port until the dispute over fishing\nquotas is settled."
    expected = ["FLEET TO STAY IN PORT", "By Ida Voss", story]
    assert texts("\n".join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["We docked at noon.", "Was it late?", "It was!", "Nobody minded."],
        ["Prices rose 4%.", "Sales fell in 2021.", "I left."],
        ["He said “Stop.”", "Then he left."],
        ['He said "Stop."', "Then he left."],
        ["Our site is example.com.", "It runs on Node.js and ASP.NET today."],
    ],
)
def test_a_stop_needs_no_space_after_it(expected):
    assert texts("".join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["The dam broke.[1]", "The town flooded.[2][3]", "It was rebuilt.[4–6]", "It stands."],
        ["The dam broke.¹", "The town flooded.²³", "It stands."],
        ["The town flooded.12", "It stands.[citation needed]", "People live there.[a]"],
        ["She moved to the U.K.", "Her brother works for the U.S. Army."],
        ["Reagents.", "Xylene, formamide and salt were bought."],
        ["They sued Acme Corp.", "The case was dropped."],
        ["Acme Corp. hired Prof. A. B. Lee on Jan. 5.", "She left."],
        ["See Fig. 3 and vol. 2 of Ruiz et al. (2004) for details.", "They agree."],
        ["He liked old films, e.g. The Third Man."],
        ["Was it cheap?", "No.", "It cost approx. $40."],
        ["She gave one reason: The roof leaked."],
        ["Do this:", "1. Open the lid.", "2. Pour the water."],
        ["You need", "• two eggs", "• some flour"],
        ["my parcel never came #fail https://example.com/track?id=1"],
    ],
)
def test_sentences_on_one_line(expected):
    assert texts(" ".join(expected)) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "expected",
    [
        ["We need", "- two eggs", "- some flour"],
        ["Do this:", "1. Open the lid", "2. Pour the water", "10. Close it."],
        ["(a) the tenant pays the rent", "(b) the owner mends the roof"],
        ["Ferry Firm Sells Boats", "From our reporter", PROSE[0]],
        ["Police arrest three men", "Bank raises its rates again", "Storm closes schools"],
        ["the app crashes on start", "i love this phone", "shipping was slow"],
        ["milk", "eggs", "flour", "butter"],
        PROSE,
    ],
)
def test_one_item_a_line(expected, line_end):
    assert texts(line_end.join(expected)) == expected


@pytest.mark.parametrize("width", range(30, 101, 5))
def test_wrapping_prose_changes_no_sentence(width):
    found = texts(textwrap.fill(" ".join(PROSE), width))
    assert [text.replace("\n", " ") for text in found] == PROSE


def test_a_dash_that_wrapping_puts_first_is_no_bullet():
    text = "The company sold two of its oldest boats\n- both built in Leith - to a Danish yard."
    assert texts(text) == [text]


@pytest.mark.parametrize(
    ("language", "separator", "expected"),
    [
        ("de", " ", ["Er kam am 3. Mai.", "Sie kauft z.B. Brot.[2]", "Dann geht sie."]),
        ("de", " ", ["Er hat das alte\nBoot verkauft.", "Sie hat es\nnicht gewusst."]),
        ("de", "\n", ["Milch kaufen", "Eier holen"]),
        ("de", "\n", ["sehr gut", "kam zu spät", "nie wieder"]),
        ("fr", "", ["Il pleut.", "Elle part."]),
        ("zh", "", ["他买了书。", "真的吗？", "是。"]),
    ],
)
def test_other_languages(language, separator, expected):
    assert texts(separator.join(expected), language) == expected


@pytest.mark.parametrize("hyphen", ["-\n", "-\r\n", "- \n  ", "\u00ad\n"])
def test_a_word_that_is_hyphenated_over_two_lines_is_one_word(hyphen):
    (sentence,) = split_sentences(f"They aban{hyphen}doned it.")
    assert sentence.words == ("They", f"aban{hyphen}doned", "it", ".")
    assert Lexicon(["abandon.v"]).targets(sentence) == [(1,)]


@pytest.mark.parametrize("format_name", ["tokens", "sdp", "brackets", "propbank"])
def test_a_format_with_no_text_gets_the_whole_word(tmp_path, format_name):
    (parsed,) = sentences(save(tmp_path / "a.mrg", "(TOP (S (PRP They) (VBD left)))"), "brackets")
    broken = "They", "aban-\ndoned"
    sentence = Sentence.from_words(
        broken,
        tags=parsed.tags,
        tree=replace(parsed.tree, leaves=broken),
        graph=Graph((), ()),
        propositions=(),
    )
    path = save(tmp_path / "written", written([Document.of(sentence)], format_name))
    assert sentences(path, format_name)[0].words == ("They", "abandoned")


def test_a_compound_keeps_its_own_hyphen():
    assert words("a tax-\nexempt fund") == words("a tax-exempt fund")


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize("apostrophe", "'’")
def test_text_that_was_tokenized_before_keeps_its_clitics(case, apostrophe):
    text = "i 'm sure we 've said it 's fine , they 're in , he 'd go and you 'll see"
    text = case(text).replace("'", apostrophe)
    assert words(text) == text.split()


@pytest.mark.parametrize(
    ("opening", "closing"), [("``", "''"), "“”", '""', "‘’", "`'", "«»", "()", "[]", "{}"]
)
@pytest.mark.parametrize("space", ["", " ", "\u00a0", "\u202f"])
def test_a_mark_stays_with_the_sentence_that_it_opens_or_closes(opening, closing, space):
    expected = [
        space.join([opening, "He left early", ".", closing]),
        space.join(["She stayed at home", "."]),
        space.join([opening, "They never met", ".", closing]),
    ]
    assert texts(" ".join(expected)) == expected
    assert words(expected[0]) == [opening, "He", "left", "early", ".", closing]


def test_a_quoted_letter_is_no_clitic():
    assert words("Press 'm' twice") == ["Press", "'", "m", "'", "twice"]


def test_hashtags_and_addresses_are_whole_tokens():
    text = "@kim_lee: #SoLate2day,#again! See https://a.example/b.Html#top or Kim.Lee@example.com"
    expected = ["@kim_lee", ":", "#SoLate2day", ",", "#again", "!", "See"]
    assert words(text) == [*expected, "https://a.example/b.Html#top", "or", "Kim.Lee@example.com"]


#: White space, soft hyphens and marks of emphasis belong to no token.
_UNSEEN = re.compile(r"[\s\u00ad*]")


@pytest.mark.parametrize("language", ["en", "de"])
def test_any_text_keeps_its_characters_and_offsets(language):
    pieces = [*'.!?"”)(:#*•-¹。¨\u00ad\u0301\ud800', "[1]", "1.", "The", "ran", "U.S.", "12"]
    pieces += [" ", " ", "\n", "\n", "\r\n", "-\n", "\u2028", "www.", "é", "[a b]"]
    random = Random(0)
    for _ in range(1000):
        text = "".join(random.choices(pieces, k=random.randint(0, 14)))
        kept = ""
        for sentence in split_sentences(text, language):
            for token, word in enumerate(sentence.words):
                start, end = sentence.characters(token, token + 1)
                assert text[sentence.offset + start : sentence.offset + end] == word
                kept += word
        assert _UNSEEN.sub("", kept) == _UNSEEN.sub("", text)


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(prose, "MAX_TEXT_LENGTH", 2000)
    monkeypatch.setattr(prose, "_SEARCHED_LENGTH", 600)


@pytest.mark.parametrize("layout", ["list", "wrapped", "one line"])
def test_a_paragraph_over_the_limit_is_cut_between_sentences(tmp_path, low_limit, layout):
    expected = [f"Kim sold {n} boats" for n in range(400)] if layout == "list" else PROSE * 40
    text = ("\n" if layout == "list" else " ").join(expected)
    text = "First\n\n" + (textwrap.fill(text) if layout == "wrapped" else text) + "\n\nLast"
    path = save(tmp_path / "a.txt", text)
    found = [sentence.text.replace("\n", " ") for sentence in sentences(path, "text")]
    assert found == ["First", *expected, "Last"]
    inputs = list(feeds.of_file(Source(path), "text"))
    assert len(inputs) > 5
    for line, entry in inputs:
        assert entry["text"].split("\n")[0] in text.split("\n")[line - 1]


def test_a_long_list_keeps_every_line_within_the_real_limit():
    lines = [f"Kim sold {number} boats" for number in range(60_000)]
    (_, first), (second_line, second) = prose.passages(enumerate(lines, start=1))
    assert len(first) <= MAX_TEXT_LENGTH and f"{first}\n{second}" == "\n".join(lines)
    assert second.startswith(lines[second_line - 1] + "\n")


def test_an_unreadable_line_spoils_only_its_own_paragraph():
    lines = ["One", "", "Two", error := InputError("not text"), "Three", "", "Four"]
    assert list(prose.passages(enumerate(lines, start=1))) == [(1, "One"), (4, error), (7, "Four")]


def test_the_model_is_learned_from_its_examples(tmp_path, monkeypatch):
    """Here a semicolon ends a sentence, and a stop does not."""
    paragraph = {"sentences": [f"Kim sold {number}. Lee Left;" for number in range(8)]}
    paragraph["sentences"] += [f"Sam ate apple {number}" for number in range(8)]
    path = save(tmp_path / "prose.jsonl", f"{json.dumps(paragraph)}\n" * 3)
    tagged = sentences(SAMPLE / "propbank/train.gold_conll", "propbank")
    model = boundaries.learn(boundaries.read_paragraphs(path), tagged)
    monkeypatch.setattr("semparse_models.text.boundaries.english_model", lambda: model)
    expected = ["Kim sold 50. Lee Left;", "Kim sold 60. Lee Left;"]
    assert texts(" ".join(expected)) == expected


def test_the_benchmark_counts_only_boundaries_inside_a_paragraph():
    passages = [boundaries.on_one_line(["a", "b", "c", "d", "e"])]
    assert benchmark.scores(lambda _: [0, 2, 3], passages) == "4 | 50.0 | 25.0 | 33.3"


def test_boundaries_in_real_web_text():
    paragraphs = boundaries.read_paragraphs(Path(corpus("PROSE_DEV")))
    figures = benchmark.scores(benchmark.ours, list(map(boundaries.on_one_line, paragraphs)))
    assert float(figures.split(" | ")[-1]) >= 91


def test_french_guillemets_stay_with_their_sentence():
    expected = ["«\u00a0Il est parti.\u00a0»", "Elle est restée.", "« Tant pis ! »"]
    sentences = split_sentences(" ".join(expected), language="fr")
    assert [sentence.text for sentence in sentences] == expected
