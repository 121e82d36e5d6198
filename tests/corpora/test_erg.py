"""The conversion of MRS to DM graphs, on analyses written for these tests."""

import gzip
import re
from itertools import chain

import pytest
from delphin import tsdb

from semparse_experiments.corpora.erg.profiles import convert_item
from semparse_experiments.corpora.erg.tokens import UnusableItemError, read_tokens
from semparse_experiments.corpora.recipes import dm
from semparse_models.formats.corpora import sdp
from semparse_models.formats.source import Report, Source
from tests.corpora.support import write_files


def item(text, predications, constraints="", expression=None):
    """The parser's input, a derivation and an MRS.

    In `text`, `|` separates tokens that touch. A predication has its span as `<FIRST:LAST>` tokens,
    and the top is the handle `h1`. `expression` is the first and last token of one lexical entry.
    """
    words = re.split("[ |]", text)
    starts = [len(text[: m.start()].replace("|", "")) for m in re.finditer("[^ |]+", text)]
    spans = [(start, start + len(word)) for start, word in zip(starts, words, strict=True)]
    lattice = " ".join(
        f'({i}, {i}, {i + 1}, <{a}:{b}>, 1, "{word}", 0, "null", "NN" 0.9 "VB" 0.1)'
        for i, (word, (a, b)) in enumerate(zip(words, spans, strict=True))
    )
    tokens = [rf'1 "token [ +FROM #1=\"{a}\" +TO \"{b}\" ]"' for a, b in spans]
    if expression:
        entry = slice(expression[0], expression[1] + 1)
        tokens[entry] = [" ".join(tokens[entry])]
    derivation = " ".join(f'(1 entry 0 0 1 ("word" {token}))' for token in tokens)
    relations = re.sub(
        r"<(\d):(\d)>",
        lambda m: f"<{spans[int(m[1])][0]}:{spans[int(m[2])][1]}>",
        " ".join(f"[ {predication} ]" for predication in predications),
    )
    mrs = f"[ TOP: h0 INDEX: e2 RELS: < {relations} > HCONS: < h0 qeq h1 {constraints} > ]"
    return lattice, f"(root {derivation})", mrs


def arcs(*arguments, **options):
    sentence = convert_item(*item(*arguments, **options), synopses={})
    words, graph = sentence.words, sentence.graph
    named = {f"{words[head]} {label} {words[dependent]}" for head, dependent, label in graph.arcs}
    return named | {f"top {words[top]}" for top in graph.tops}


def barking(verb):
    return [
        "udef_q<0:0> LBL: h4 ARG0: x3 [ x PERS: 3 NUM: pl ] RSTR: h5",
        "_dog_n_1<0:0> LBL: h6 ARG0: x3",
        f"_{verb}_v_1<1:2> LBL: h1 ARG0: e2 [ e SF: prop TENSE: pres ] ARG1: x3",
    ]


def test_words_take_their_lemmas_and_senses_from_their_predicates():
    synopses = {"_bark_v_1": [{"ARG0": "e"}, {"ARG0": "e", "ARG1": "i"}]}
    sentence = convert_item(*item("Dogs bark|.", barking("bark"), "h5 qeq h6"), synopses)
    assert sentence.lemmas == ("dog", "bark", None)
    assert sentence.senses == ("n:x", "v:e-i", None)
    assert sentence.tags == ("NN", "NN", ".")
    assert (sentence.graph.arcs, sentence.graph.tops) == (((1, 0, "ARG1"),), (1,))


def test_a_compound_and_a_conjunction_become_arcs():
    predications = [
        "_the_q<0:0> LBL: h4 ARG0: x3 RSTR: h5",
        "compound<1:2> LBL: h6 ARG0: e7 ARG1: x3 ARG2: x8",
        "_farm_n_1<1:1> LBL: h9 ARG0: x8",
        "_dog_n_1<2:2> LBL: h6 ARG0: x3",
        "_eat_v_1<3:3> LBL: h1 ARG0: e10 ARG1: x3",
        "_and_c<4:4> LBL: h1 ARG0: e2 ARG1: e10 ARG2: e11",
        "_sleep_v_1<5:5> LBL: h1 ARG0: e11 ARG1: x3",
    ]
    assert arcs("The farm dog eats and sleeps", predications, "h5 qeq h6") == {
        *("The BV dog", "farm compound dog", "eats ARG1 dog", "sleeps ARG1 dog"),
        *("eats _and_c sleeps", "top eats"),
    }


def test_a_contraction_is_shared_out_and_an_opening_conjunction_is_the_top():
    predications = [
        "_but_c<0:0> LBL: h1 ARG0: e2 ARG2: e12",
        "pron<1:1> LBL: h4 ARG0: x3",
        "neg<2:3> LBL: h1 ARG0: e12 ARG1: h5",
        "_can_v_modal<2:3> LBL: h6 ARG0: e7 ARG1: h8",
        "_go_v_1<4:4> LBL: h9 ARG0: e10 ARG1: x3",
    ]
    assert arcs("But we ca|n’t go", predications, "h5 qeq h6 h8 qeq h9", expression=(2, 3)) == {
        *("top But", "But ARG2 n’t", "n’t neg ca", "ca ARG1 go", "go ARG1 we"),
    }


def test_an_expression_hangs_from_its_last_word_and_a_comparative_has_its_own_label():
    predications = [
        "_less_x_comp<0:0> LBL: h1 ARG0: e4 ARG1: e2",
        "_ad+hoc_a_1<1:2> LBL: h1 ARG0: e2",
    ]
    expected = {"less comp_less hoc", "hoc mwe ad", "top hoc"}
    assert arcs("less ad hoc", predications, expression=(1, 2)) == expected


def test_a_number_counts_its_noun_from_its_last_word():
    predications = [
        "unknown<0:2> LBL: h1 ARG0: e2 ARG: x3",
        'card<0:0> LBL: h5 CARG: "2" ARG0: i6',
        'card<1:1> LBL: h7 CARG: "100" ARG0: i8',
        "times<1:1> LBL: h4 ARG0: e9 ARG1: x3 ARG2: h5 ARG3: h7",
        "_dog_n_1<2:2> LBL: h4 ARG0: x3",
    ]
    expected = {"two times hundred", "hundred ARG1 dogs", "top dogs"}
    assert arcs("two hundred dogs", predications) == expected


@pytest.mark.parametrize(
    ("text", "predications", "reason"),
    [
        ("Rain", ["_rain_v_1<0:0> LBL: h1 ARG0: e2"], "no arcs"),
        ("Rain", ["_rain_v_1<0:0> ARG0 e2"], "ill-formed"),
        ("See <code/>", [], "cut out"),
        (
            "up down",
            ["_up_p<0:0> LBL: h1 ARG0: e2 ARG1: e3", "_down_p<1:1> LBL: h4 ARG0: e3 ARG1: e2"],
            "a cycle",
        ),
    ],
)
def test_items_that_are_left_out(text, predications, reason):
    with pytest.raises(UnusableItemError, match=reason):
        arcs(text, predications)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("out|-|of|-|date and|/|or", "out-of-date and/or"),
        ("1914|–|18 then|–|now", "1914-18 then – now"),
        ("wait - no|-|,", "wait - no - ,"),
        ("⌊/Emma/⌋ ⌊/", "Emma"),
    ],
)
def test_tokens_are_cut_as_in_the_penn_treebank(text, words):
    assert [token.word for token in read_tokens(item(text, [])[0])] == words.split()


SCHEMA = """\
parse:
  parse-id :integer :key
  i-id :integer :key
  p-input :string

result:
  parse-id :integer :key
  derivation :string
  mrs :string
"""


@pytest.mark.parametrize(
    ("corpus", "splits", "expected"),
    [
        (dm.DM, dm.OPEN_SPLITS, {"dev": [("29000001", "bark")], "train": [("29000002", "run")]}),
        (
            dm.WSJ,
            dm.WSJ_SPLITS,
            {"dev": [("70", "bark")], "train": [("70", "bark"), ("71", "run")]},
        ),
    ],
    ids=["dm", "wsj"],
)
def test_only_the_open_corpus_is_renumbered_and_loses_repeats(tmp_path, corpus, splits, expected):
    verbs = {splits["dev"][0]: ["bark"], splits["train"][0]: ["bark", "run"]}
    files = {"etc/erg.smi": "", "etc/abstract.smi": ""}
    files["etc/surface.smi"] = "predicates:\n  _dog_n_1 : ARG0 i { IND + }, [ ARG1 p ].\n"
    for profile in chain(*splits.values()):
        items = [item(f"Dogs {v}|.", barking(v), "h5 qeq h6") for v in verbs.get(profile, [])]
        tables = {
            "parse": [(n, 70 + n, parts[0]) for n, parts in enumerate(items)],
            "result": [(n, *parts[1:]) for n, parts in enumerate(items)],
        }
        files[f"tsdb/gold/{profile}/relations"] = SCHEMA
        for name, rows in tables.items():
            text = "".join(tsdb.join(row) + "\n" for row in rows)
            files[f"tsdb/gold/{profile}/{name}.gz"] = gzip.compress(text.encode())
    assert set(files) == set(corpus.sources[0].files)
    corpus.make(tmp_path, write_files(tmp_path / "erg", files))
    for split, graphs in expected.items():
        documents = list(sdp.read(Source(tmp_path / f"{split}.sdp"), Report()))
        assert [(each.id, each.sentences[0].words[1]) for each in documents] == graphs
        assert documents[0].sentences[0].senses[0] == "n:i-p"
