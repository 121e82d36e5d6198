"""Each case's figures are counted from the official scorers' rules."""

import pytest

from semparse_models.formats.corpora.brackets import parse_tree, sentence_under
from semparse_models.metrics.brackets import BracketMetric
from semparse_models.metrics.frames import FrameMetric
from semparse_models.metrics.graphs import GraphMetric
from semparse_models.structures import Arc, Argument, Frame, Graph, Ontology, Sentence

ROLES = {"Theme": "Core", "Path": "Core", "Time": "Peripheral", "Area": "Core-Unexpressed"}
ONTOLOGY = Ontology({"Motion": ROLES, "Travel": ROLES}, {"go.v": ["Motion", "Travel"]})
THEME, TIME = ("Theme", 0, 1), ("Time", 4, 5)


def results(scorer, gold, system):
    scorer.add(gold, system)
    return scorer.results()


def frame(*arguments, name="Motion", target=1, unit="go.v"):
    return Frame((target,), name, unit, tuple(Argument(*argument) for argument in arguments))


def with_frames(*frames):
    return Sentence.from_words("abcde", frames=frames)


def with_tree(text):
    return sentence_under(parse_tree(text))


@pytest.mark.parametrize(
    ("gold", "system", "precision", "recall"),
    [
        (frame(THEME, TIME), frame(THEME), 1, 2 / 2.5),
        (frame(THEME), frame(("Area", 0, 1)), 1 / 1.5, 1 / 2),
        (frame(("Theme", 2, 4)), frame(("Theme", 2, 3)), 1 / 2, 1 / 2),
        (frame(THEME), frame(THEME, name="Travel"), 0, 0),
        (frame(THEME), frame(THEME, target=2), 0, 0),
        (frame(THEME, ("Theme", 3, 4)), frame(THEME), 1 / 2, 1 / 2),
        (frame(("Path", 2, 3), ("Path", 3, 4)), frame(("Path", 2, 3)), 1, 2 / 3),
    ],
    ids=["peripheral", "unexpressed", "span", "frame", "target", "pieces", "path"],
)
def test_frames(gold, system, precision, recall):
    figures = results(FrameMetric(ONTOLOGY), with_frames(gold), with_frames(system))
    assert (figures["precision"], figures["recall"]) == pytest.approx((precision, recall))


def test_frame_accuracy_on_all_and_on_ambiguous_units():
    plain = frame(target=3, unit="move.v")
    gold, system = with_frames(frame(), plain), with_frames(frame(name="Travel"), plain)
    figures = results(FrameMetric(ONTOLOGY), gold, system)
    assert (figures["accuracy"], figures["ambiguous_accuracy"]) == (0.5, 0)


def test_graphs_count_tops_as_arcs():
    gold = Graph((Arc(1, 0, "ARG1"), Arc(1, 2, "ARG2")), (1,))
    system = Graph((Arc(1, 0, "ARG1"), Arc(1, 2, "ARG3"), Arc(0, 2, "ARG2")), (1,))
    figures = results(GraphMetric(), *(Sentence.from_words("abc", graph=g) for g in (gold, system)))
    assert (figures["precision"], figures["recall"]) == (2 / 4, 2 / 3)
    assert (figures["unlabelled_recall"], figures["without_tops_recall"]) == (1, 1 / 2)


def test_brackets_ignore_roots_traces_function_tags_and_punctuation():
    gold = with_tree("( (S (NP-SBJ=2 (-NONE- *)) (VP-X (VB Go) (PRT (RP on))) (. !)))")
    system = with_tree("(ROOT (S (VP (VB Go) (ADVP (RB on) (. !)))))")
    figures = results(BracketMetric(), gold, system)
    assert (figures["f1"], figures["tag_accuracy"]) == (1, 1 / 2)


def test_brackets_are_a_multiset():
    gold, system = with_tree("(NP (NP (NN a)))"), with_tree("(NP (NP (NP (NN a))))")
    figures = results(BracketMetric(), gold, system)
    assert (figures["precision"], figures["recall"]) == (2 / 3, 1)


def test_a_word_tagged_as_punctuation_drops_the_sentence_unless_gold_tags_decide():
    gold, system = with_tree("(NP (NN a) (POS '))"), with_tree("(NP (NN a) ('' '))")
    assert results(BracketMetric(), gold, system)["sentences_with_different_words"] == 1
    assert results(BracketMetric(gold_tags=True), gold, system)["f1"] == 1


def test_any_frame_credits_a_role_under_a_wrong_frame():
    gold, system = with_frames(frame(THEME, TIME)), with_frames(frame(THEME, name="Travel"))
    found = results(FrameMetric(ONTOLOGY, any_frame=True), gold, system)
    assert (found["precision"], found["recall"]) == (1 / 2, 1 / 2.5)


def test_any_frame_weighs_a_role_as_the_gold_frame_does():
    ontology = Ontology({"Motion": {"Theme": "Core"}, "Travel": {"Theme": "Peripheral"}}, {})
    gold, system = with_frames(frame(THEME)), with_frames(frame(THEME, name="Travel"))
    found = results(FrameMetric(ontology, any_frame=True), gold, system)
    assert (found["precision"], found["recall"]) == (1 / 2, 1 / 2)


@pytest.mark.parametrize(("each_piece", "figures"), [(False, (1 / 2, 1 / 2)), (True, (1, 2 / 3))])
def test_each_piece_credits_half_of_a_discontinuous_role(each_piece, figures):
    gold, system = with_frames(frame(THEME, ("Theme", 3, 4))), with_frames(frame(THEME))
    found = results(FrameMetric(ONTOLOGY, each_piece=each_piece), gold, system)
    assert (found["precision"], found["recall"]) == figures
