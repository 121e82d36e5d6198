from itertools import product

import numpy as np
import pytest

from semparse_models.metrics import breakdown
from semparse_models.metrics.frames import FrameMetric
from semparse_models.metrics.significance import paired_bootstrap, sentence_counts
from semparse_models.structures import Arc, Argument, Frame, Graph, Ontology, Sentence


def sentence(name, *arguments, **fields):
    frame = Frame((0,), name, None, tuple(Argument(*own) for own in arguments), **fields)
    return Sentence.from_words("abcdefghijklmnop", frames=(frame,))


GOLD = sentence("F", ("A", 1, 2), ("B", 2, 4), ("C", 4, 7), ("D", 7, 9), ("E", 9, 14))
FOUND = ("A", 1, 2), ("X", 2, 4), ("C", 4, 6), ("Y", 8, 9), ("Z", 15, 16)
PAIRS = [(GOLD, sentence("F", *FOUND)), (GOLD, sentence("G", ("A", 1, 2), ("X", 2, 4)))]


def test_each_kind_of_error():
    assert breakdown.errors(PAIRS) == {
        "frame": 1,
        "role": 2,
        "role_in_right_frame": 1,
        "span": 1,
        "other": 1,
        "spurious": 1,
        "missing": 1 + 3,
    }
    assert not any(breakdown.errors([(GOLD, GOLD)]).values())


def test_precision_and_recall_by_length():
    assert [tuple(own.values()) for own in breakdown.by_length(PAIRS)] == [
        (1, 1, 2, 4, 1 / 4, 1 / 2),
        (2, 2, 4, 3, 0, 0),
        (3, 4, 2, 0, None, 0),
        (5, 6, 2, 0, None, 0),
    ]


def test_confusions():
    assert breakdown.confusions(PAIRS, "frames") == [{"gold": "F", "system": "G", "count": 1}]
    assert breakdown.confusions(PAIRS, "roles") == [{"gold": "B", "system": "X", "count": 1}]
    graphs = [
        Sentence.from_words("ab", graph=Graph(arcs, ()))
        for arcs in ((Arc(0, 1, "p"),), (Arc(0, 1, "q"), Arc(1, 0, "r")))
    ]
    assert breakdown.confusions([graphs] * 2, "arcs") == [{"gold": "p", "system": "q", "count": 2}]


def test_calibration_needs_confidences():
    assert breakdown.calibration(PAIRS) == {}
    rated = sentence("F", *FOUND[:2], confidence=0.7, argument_confidences=(0.92, 0.98))
    found = breakdown.calibration([(GOLD, rated)])
    assert found["frames"]["error"] == pytest.approx(0.3)
    assert found["arguments"]["bins"] == [{"count": 2, "confidence": 0.95, "accuracy": 0.5}]


def test_a_sentences_counts_are_the_official_scorers():
    counts = sentence_counts(FrameMetric(Ontology()), PAIRS)
    assert counts.tolist() == [[3.5, 3.5, 1.5], [3.5, 2, 0]]


def test_the_bootstrap_agrees_with_enumerating_every_draw():
    first = np.array([[4, 4, 4], [3, 5, 1], [6, 5, 5], [2, 2, 1], [5, 4, 3]], float)
    second = np.array([[4, 3, 2], [3, 3, 2], [6, 7, 4], [2, 1, 1], [5, 5, 3]], float)

    def difference(rows):
        (g, s, m), (_, t, n) = first[list(rows)].sum(axis=0), second[list(rows)].sum(axis=0)
        return 2 * m / (g + s) - 2 * n / (g + t)

    observed = difference(range(5))
    draws = np.array([difference(rows) for rows in product(range(5), repeat=5)])
    found = paired_bootstrap(first, second)
    assert found["difference"] == pytest.approx(observed)
    assert found["p"] == pytest.approx(np.mean(abs(draws - observed) >= observed), abs=0.015)
    assert [found["low"], found["high"]] == pytest.approx(
        np.quantile(draws, [0.025, 0.975]), abs=0.02
    )
    assert paired_bootstrap(first, first, 100)["p"] == 1
