from itertools import combinations

import numpy as np
import pytest

from semparse_models.inference.cky import decode_trees
from semparse_models.structures.parts import TreeParts, all_spans
from tests.inference import enumeration
from tests.inference.problems import scores


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("mean", [-1, 1])
def test_agrees_with_enumeration(mean, ties):
    random = np.random.default_rng(1)
    problems = [
        TreeParts(length, scores(random, len(all_spans(length)), 3, mean=mean, ties=ties))
        for length in [5, 1, 4, 2, 3] * 3
    ]
    for parts, solution in zip(problems, decode_trees(problems), strict=True):
        spans = all_spans(parts.length)[solution.constituents[:, 0]].tolist()
        assert not any(enumeration.cross(a, b) or a == b for a, b in combinations(spans, 2))
        assert solution.score == pytest.approx(enumeration.best_tree(parts), abs=1e-5)
        rescored = parts.span_scores[tuple(solution.constituents.T)].sum()
        assert rescored == pytest.approx(solution.score, abs=1e-5)


def test_a_full_binary_tree_has_two_nodes_a_word_less_one():
    (solution,) = decode_trees([TreeParts(500, np.ones((500 * 501 // 2, 1), np.float32))])
    assert solution.score == len(solution.constituents) == 999


def test_ties_go_to_no_label():
    (solution,) = decode_trees([TreeParts(3, np.zeros((6, 2), np.float32))])
    assert solution.constituents.shape == (0, 2)
