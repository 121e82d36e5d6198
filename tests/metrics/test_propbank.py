"""The PropBank and factuality metrics, against counts worked out apart from them."""

import argparse
import json
import random
import re
import statistics
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest

from semparse_cli import score
from semparse_models.errors import InputError
from semparse_models.metrics.propbank import FactualityMetric, PropBankMetric
from semparse_models.metrics.tally import merged
from semparse_models.structures import Argument, Document, Frame, Sentence
from tests.support import SAMPLE, corpus, read, save, sentences, written

GOLD = SAMPLE / "propbank/dev.gold_conll"
GOLD_RATINGS = SAMPLE / "propbank/dev.factuality.jsonl"


def proposition(predicate, name, *arguments):
    return Frame((predicate,), name, None, tuple(Argument(*argument) for argument in arguments))


def sentence(*propositions):
    return Sentence.from_words("abcdefghij", propositions=propositions)


def rated(ratings):
    return sentence(*(Frame((token,), factuality=rating) for token, rating in ratings.items()))


def filled(metric, pairs):
    for gold, system in pairs:
        metric.add(gold, system)
    return metric


WHOLE = [("ARG1", 0, 2), ("C-ARG1", 4, 5)]


@pytest.mark.parametrize(
    ("gold", "system", "counts"),
    [
        (WHOLE, WHOLE[::-1], (1, 1, 1)),
        (WHOLE, WHOLE[:1], (1, 1, 0)),
        (WHOLE, [("ARG1", 0, 2), ("ARG1", 4, 5)], (1, 2, 0)),
        (WHOLE, [("ARG1", 0, 5)], (1, 1, 0)),
        ([("ARG1", 4, 5)], [("C-ARG1", 4, 5)], (1, 1, 1)),
        ([("ARG1", 0, 1), ("ARG1", 2, 3), ("C-ARG1", 4, 5)], [("ARG1", 0, 1)], (2, 1, 1)),
        ([("ARG0", 0, 1), ("R-ARG0", 1, 2)], [("ARG0", 0, 1), ("ARG0", 1, 2)], (2, 2, 1)),
        ([("ARG0", 0, 1)], [("ARG0", 0, 1), ("V", 8, 9), ("C-V", 9, 10)], (1, 1, 1)),
    ],
)
def test_an_argument_and_its_continuations_are_one_item(gold, system, counts):
    pair = sentence(proposition(8, "a.01", *gold)), sentence(proposition(8, "a.01", *system))
    assert astuple(filled(PropBankMetric(), [pair]).headline) == counts


def test_predicates_that_are_missed_added_or_given_another_roleset():
    agent, patient = ("ARG0", 0, 1), ("ARG1", 8, 9)
    gold = sentence(
        proposition(1, "a.01", agent, patient),
        proposition(2, "b.01", agent),
        proposition(3, "c.01", agent, patient),
        proposition(4, "be.03"),
    )
    with_particle = Frame((1, 7), "a_up.02", None, (Argument(*agent), Argument(*patient)))
    system = sentence(with_particle, proposition(2, "b.01"), proposition(5, "d.01", agent))
    metric = merged([filled(PropBankMetric(), [(gold, system)]) for _ in range(2)])
    assert metric.results() == pytest.approx(
        {
            "precision": 2 / 3,
            "recall": 2 / 5,
            "f1": 1 / 2,
            "perfect_propositions": 1 / 4,
            "predicate_precision": 2 / 3,
            "predicate_recall": 2 / 4,
            "predicate_f1": 4 / 7,
            "roleset_accuracy": 1 / 2,
            "propositions": 8,
            "sentences": 2,
        }
    )


def test_only_sentences_with_role_annotation_are_scored():
    system = sentence(proposition(1, "a.01", ("ARG0", 0, 1)))
    unannotated, without_predicates = Sentence.from_words("abcdefghij"), sentence()
    metric = filled(PropBankMetric(), [(unannotated, system), (rated({1: 3.0}), system)])
    assert astuple(metric.headline) == (0, 0, 0)
    metric.add(without_predicates, system)
    assert astuple(metric.headline) == (0, 1, 0)


def test_a_predicate_that_a_partial_sentence_leaves_out_is_neither_right_nor_wrong():
    listed = proposition(1, "a.01", ("ARG0", 0, 1))
    system = sentence(listed, proposition(5, "b.01", ("ARG1", 6, 7)))
    golds = [gold.marked_partial("propbank") for gold in (sentence(listed), sentence())]
    results = filled(PropBankMetric(), [(gold, system) for gold in golds]).results()
    assert (results["f1"], results["predicate_f1"], results["sentences"]) == (1, 1, 1)


def test_the_official_scorer_gives_the_same():
    folder = Path(corpus("SCORER_RESULTS"), "propbank")
    gold, system = (sentences(folder / f"{n}.gold_conll", "propbank") for n in ("gold", "system"))
    metric = filled(PropBankMetric(), zip(gold, system, strict=True))
    printed = (folder / "expected.txt").read_text()
    (overall,) = re.findall(r"^ *Overall +(\d+) +(\d+) +(\d+) ", printed, re.MULTILINE)
    right, excess, missed = map(int, overall)
    assert astuple(metric.headline) == (right + missed, right + excess, right)
    results = metric.results()
    perfect = f"{100 * results['perfect_propositions']:.2f}"
    totals = [str(results["sentences"]), str(results["propositions"]), perfect]
    assert re.findall(r": +(\S+)", printed) == totals


def test_factuality_agrees_with_the_standard_library_across_workers():
    draw = random.Random(0)
    gold = [draw.uniform(-3, 1) for _ in range(60)]  # Their sum is negative.
    system = [np.float32(rating / 2 + draw.uniform(-1, 1)) for rating in gold]
    pairs = [(rated({2: a}), rated({2: b})) for a, b in zip(gold, system, strict=True)]
    workers = [filled(FactualityMetric(), part) for part in ([], pairs[:25], pairs[25:])]
    assert merged(workers).results() == pytest.approx(
        {
            "factuality_correlation": statistics.correlation(gold, list(map(float, system))),
            "factuality_mean_error": np.abs(np.subtract(gold, system)).mean(),
            "factuality_coverage": 1,
            "factuality_events": 60,
        }
    )


def test_factuality_is_compared_on_the_first_tokens_that_both_sides_rate():
    system = sentence(
        Frame((1, 3), factuality=2.0),
        Frame((2,), factuality=0.0),
        Frame((4,)),
        Frame((6,), factuality=1.0),
    )
    gold = rated({1: -3.0, 2: 1.0, 3: 3.0, 4: 3.0})
    results = filled(FactualityMetric(), [(gold, system)]).results()
    assert list(results.values()) == pytest.approx([-1, 3, 0.5, 4])


def test_ratings_that_never_vary_have_no_correlation():
    pairs = [(rated({0: gold}), rated({0: 2.7})) for gold in (-3.0, 0.1, 3.0)]
    assert filled(FactualityMetric(), pairs).results()["factuality_correlation"] == 0
    assert not any(FactualityMetric().results().values())


@pytest.fixture
def run_score(capsys):
    def run(*arguments):
        parser = argparse.ArgumentParser()
        score.add_arguments(parser)
        score.run(parser.parse_args(map(str, arguments)))
        return capsys.readouterr().out

    return run


def test_the_command_scores_columns_against_json_lines(tmp_path, run_score):
    # Of the sample's 24 arguments, one is a time and one is a negation.
    changed = GOLD.read_text().replace("ARGM-TMP", "ARGM-LOC").replace("(ARGM-NEG*)", "*")
    columns = save(tmp_path / "system.txt", changed)
    lines = save(tmp_path / "system.jsonl", written(read(columns, "propbank"), "jsonl"))
    results = json.loads(run_score("propbank", GOLD, lines, "--json"))
    assert (results["precision"], results["recall"]) == (22 / 23, 22 / 24)
    assert "factuality_correlation" not in results
    assert re.search(r"^recall +91\.67$", run_score("propbank", GOLD, columns), re.MULTILINE)


def test_the_command_scores_factuality(tmp_path, run_score):
    # Three of the sample's ten ratings are -3, and each is now wrong by 2.
    changed = GOLD_RATINGS.read_text().replace("-3.0", "-1.0")
    printed = run_score("propbank", GOLD_RATINGS, save(tmp_path / "a.factuality.jsonl", changed))
    assert re.search(r"^factuality mean error +0\.600$", printed, re.MULTILINE)
    assert "precision" not in printed


def test_the_trees_in_the_columns_can_be_scored(tmp_path, run_score):
    trees = save(tmp_path / "a.mrg", written(read(GOLD, "propbank"), "brackets"))
    assert json.loads(run_score("brackets", GOLD, trees, "--json"))["f1"] == 1


def test_the_command_refuses_files_that_cannot_be_compared(tmp_path, run_score):
    with pytest.raises(InputError, match="this has 40 sentences"):
        run_score("propbank", GOLD, SAMPLE / "propbank/train.gold_conll")
    bare = save(tmp_path / "a.jsonl", written([Document.of(sentence(Frame((0,))))], "jsonl"))
    with pytest.raises(InputError, match=r"a\.jsonl: the propositions here have no roleset"):
        run_score("propbank", bare, bare)
