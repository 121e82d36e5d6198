"""Dependency trees with one root, against enumeration."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from semparse_models.errors import NotFiniteError
from semparse_models.inference import interpreting, spanning_trees
from semparse_models.inference.packing import blank, pack_scores
from semparse_models.inference.spanning_trees import best_heads, head_marginals


def is_tree(heads):
    """Following the heads leads every token to one token, which is its own head."""
    ancestors = np.arange(len(heads))
    for _ in heads:
        ancestors = np.array(heads)[ancestors]
    return len(set(ancestors)) == 1


@cache
def all_trees(length):
    return np.array(list(filter(is_tree, product(range(length), repeat=length))))


def totals(scores, trees):
    return scores.astype(float)[np.arange(len(scores)), trees].sum(axis=-1)


def problems(scale):
    """Some have many ties, and in some every token would rather be the root."""
    draw = np.random.default_rng(0)
    for length, root_bonus, is_rounded, _ in product(range(1, 6), (0, 3), (False, True), range(8)):
        scores = draw.normal(size=(length, length)) + root_bonus * np.eye(length)
        yield (scale * (scores.round() if is_rounded else scores)).astype(np.float32)


def test_the_best_tree_is_the_best_of_all():
    batch = list(problems(1))
    for scores, heads in zip(batch, best_heads(batch), strict=True):
        assert is_tree(heads)
        assert totals(scores, heads) == pytest.approx(totals(scores, all_trees(len(scores))).max())


def test_interpreted_and_compiled_decoders_agree():
    batch = list(problems(1))
    answers = blank([len(scores) for scores in batch])
    decode = interpreting.as_python(spanning_trees._decode_batch)
    decode(np.arange(len(batch)), pack_scores(batch), answers)
    assert answers.values.tolist() == np.concatenate(best_heads(batch)).tolist()


@pytest.mark.parametrize("scale", [1, 1000])
def test_marginals_sum_over_all_trees_however_wide_the_margins(scale):
    for scores in problems(scale):
        trees = all_trees(len(scores))
        log_partition = logsumexp(totals(scores, trees))
        probabilities = np.exp(totals(scores, trees) - log_partition)
        expected = np.tensordot(probabilities, np.eye(len(scores))[trees], axes=1)
        total, marginals = head_marginals(scores)
        assert total == pytest.approx(log_partition)
        assert marginals == pytest.approx(expected, abs=1e-8)


def test_an_unweighted_sentence_has_cayleys_number_of_trees():
    total, marginals = head_marginals(np.zeros((40, 40), np.float32))
    assert total == pytest.approx(39 * np.log(40))
    assert marginals == pytest.approx(np.full((40, 40), 1 / 40))


def test_a_long_sentences_best_tree_takes_all_the_probability_of_sharpened_scores():
    scores = np.random.default_rng(1).normal(size=(80, 80)).astype(np.float32)
    (heads,) = best_heads([scores])
    assert heads.tolist() == head_marginals(scores * 1e5)[1].argmax(axis=1).tolist()


@pytest.mark.parametrize("score", [np.nan, -np.inf])
def test_a_score_that_is_not_finite_is_refused(score):
    with pytest.raises(NotFiniteError):
        best_heads([np.full((2, 2), score, np.float32)])
