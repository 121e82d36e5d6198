from itertools import combinations, product

import numpy as np
import pytest

from semparse_models.decoders.cky import CkyDecoder
from semparse_models.inference.constituent_marginals import tree_marginals
from semparse_models.structures.parts import TreeParts, all_spans
from tests.inference import enumeration
from tests.inference.problems import scores
from tests.inference.test_marginals import assert_marginals

decode_trees = CkyDecoder().trees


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


@pytest.mark.parametrize(
    ("length", "labels", "spread"), [(1, 2, 3), (3, 2, 3), (4, 1, 3), (4, 1, 60)]
)
def test_marginals(length, labels, spread):
    spans = all_spans(length)
    parts = TreeParts(length, spread * scores(np.random.default_rng(3), len(spans), labels))
    parts.span_scores[2:3] = -np.inf
    structures = []
    for choice in product([None, *range(labels)], repeat=len(spans)):
        chosen = [pair for pair in enumerate(choice) if pair[1] is not None]
        if not any(
            enumeration.cross(spans[a], spans[b]) for (a, _), (b, _) in combinations(chosen, 2)
        ):
            total = sum(float(parts.span_scores[pair]) for pair in chosen)
            structures.append((total, [("span", pair) for pair in chosen]))
    (found,) = tree_marginals([parts])
    assert_marginals(found, {"span": found.parts.span_scores}, structures)


def test_unweighted_trees_are_counted_by_the_schroeder_numbers():
    """Each word and the whole may be labelled or not, on top of the bracketings in between."""
    (found,) = tree_marginals([TreeParts(8, np.zeros((36, 1), np.float32))])
    assert np.exp(found.log_partition) == pytest.approx(4279 * 2**9)
