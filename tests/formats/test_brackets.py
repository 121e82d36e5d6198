import re

import nltk
import pytest

from semparse_models.errors import InputError
from semparse_models.formats.corpora.brackets import format_tree, parse_tree
from semparse_models.structures import Tree
from tests.support import SAMPLE, read, save, sentences, written

TREE = "( (S (NP-SBJ-1 (NNP Kim)) (VP (VBD ran) (S (NP (-NONE- *-1))) (ADVP|PRT (RB off))) (. .)))"


def test_reads_what_nltk_reads():
    path = SAMPLE / "trees/train.mrg"
    theirs = [nltk.Tree.fromstring(line) for line in path.read_text().splitlines()]
    for ours, tree in zip(sentences(path, "brackets"), theirs, strict=True):
        assert list(zip(ours.tree.leaves, ours.tree.tags, strict=True)) == tree.pos()
        phrases = [(t.label(), t.leaves()) for t in tree.subtrees(lambda t: t.height() > 2)]
        leaves = list(ours.tree.leaves)
        assert [(label, leaves[i:j]) for label, i, j in ours.tree.brackets] == phrases


def test_layout_does_not_matter(tmp_path):
    one_line = sentences(save(tmp_path / "a.mrg", f"{TREE}\n{TREE}\n"), "brackets")
    spread = TREE.replace(" (", "\n\t(")
    assert sentences(save(tmp_path / "b.mrg", f"\n{spread} {spread}"), "brackets") == one_line
    assert [sentence.words for sentence in one_line] == [("Kim", "ran", "off", ".")] * 2


def test_parsers_learn_the_tree_without_traces_function_tags_or_root():
    tree = parse_tree(TREE).stripped()
    assert tree.chains() == {(0, 4): "S", (0, 1): "NP", (1, 3): "VP", (2, 3): "ADVP"}


def test_unary_chains_come_back_in_order():
    text = "(TOP (SBAR (S (VP (VB Go) (NP (NP (NN home)))))))"
    tree = parse_tree(text).stripped()
    assert format_tree(Tree.from_chains(tree.chains(), tree.tags, tree.leaves)) == text


def test_words_stay_words_in_a_tree():
    tree = Tree.from_chains({}, ("NN",) * 3, ("(", "f(x)", "a b"))
    assert format_tree(tree) == "(TOP (NN -LRB-) (NN f-LRB-x-RRB-) (NN a_b))"
    assert parse_tree(format_tree(tree)).leaves == ("(", "f(x)", "a_b")


def test_a_unicode_space_inside_a_leaf_survives_json_lines(tmp_path):
    text = "(ROOT (NP (CD 5\u2009000) (-LRB- -LRB-)))\n"
    lines = written(read(save(tmp_path / "a.mrg", text), "brackets"), "jsonl")
    assert written(read(save(tmp_path / "a.jsonl", lines), "jsonl"), "brackets") == text


def test_a_selector_picks_sections(tmp_path):
    for section in ("01", "02", "03", "22"):
        save(tmp_path / f"wsj/{section}/wsj_{section}01.mrg", f"(NP (CD {section}))")
    assert [s.text for s in sentences(f"{tmp_path}#02-03,22", "brackets")] == ["02", "03", "22"]
    assert len(sentences(tmp_path, "brackets")) == 4
    with pytest.raises(InputError, match="no folder for section 21"):
        read(f"{tmp_path}#02-21", "brackets")


def test_depth_up_to_the_limit():
    def nested(levels):
        return "(X " * levels + "a" + ")" * levels

    assert format_tree(parse_tree(nested(1000))) == nested(1000)
    with pytest.raises(InputError, match="limit of 1,000 levels"):
        parse_tree(nested(1001))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("(S (NN a)", "never closed"),
        ("(S (NN a)))", "closes nothing"),
        ("(S (NN a b))", "expected \\) after the word 'a'"),
        ("(S (NN a) b)", "outside any tag"),
        ("(S (NP) (NN a))", "holds no word"),
        ("plain text", "outside any tag"),
    ],
)
@pytest.mark.parametrize("good", [TREE, "(NP (NN b))"])
def test_a_broken_tree_is_named_and_costs_only_itself(tmp_path, caplog, good, text, problem):
    found = sentences(save(tmp_path / "a.mrg", f"{good}\n{text}\n{good}\n{good}\n"), "brackets")
    assert [sentence.tree for sentence in found] == [parse_tree(good)] * 3
    assert len(caplog.messages) == 1 and re.search(f"a.mrg:2: .*{problem}", caplog.text)


@pytest.mark.parametrize("ending", ["", "))", ")))"])
def test_no_piece_of_a_broken_tree_on_several_lines_is_read(tmp_path, caplog, ending):
    spread = TREE.replace(" (", "\n  (")
    broken = spread.replace("Kim)", f"Kim{ending}")
    found = sentences(save(tmp_path / "a.mrg", f"{spread}\n{broken}\n{spread}"), "brackets")
    assert [sentence.tree for sentence in found] == [parse_tree(TREE)] * 2
    assert len(caplog.messages) == 1
