"""The marginal loss, the ℓ1 penalty and pruning, on the scores of small random models."""

import numpy as np
import pytest
import torch
from scipy.special import logsumexp

from semparse_models.decoders.dp import DynamicProgramDecoder
from semparse_models.losses.marginal import MarginalLoss
from semparse_models.modules.arcs import ArcScorer, Heads
from semparse_models.modules.target import Target
from semparse_models.structures.parts import (
    NO_ARC,
    ArcSolution,
    FrameSolution,
    TreeSolution,
    all_spans,
    tokens_inside,
)
from semparse_models.tasks.frames.joint_scores import CrossScorer, JointScores
from semparse_models.tasks.roles.scorer import FrameScorer
from semparse_models.tasks.roles.scores import Candidates
from semparse_models.tasks.trees.scores import TreeScorer
from tests.inference import enumeration
from tests.inference.problems import frame_score
from tests.models.test_scores import DIM, hamming, randomised

GOLD = [(0, [(0, 1)]), (1, [(1, 2), (4, 3)])]
PARSES = [FrameSolution(frame, np.array(pairs)) for frame, pairs in GOLD]
KEPT = [None, np.array([False, False, True])]


@pytest.fixture
def scorers():
    torch.manual_seed(0)
    frames, arcs = (
        FrameScorer(DIM, 5, 4, (3, 3, 3), True),
        ArcScorer(DIM, 5, np.zeros(2, bool), True),
    )
    return [randomised(scorer) for scorer in (frames, arcs, CrossScorer(5, 4))]


@pytest.fixture
def tokens(scorers):
    return (0.3 * torch.randn(5, DIM)).requires_grad_()


def joint(scorers, tokens, kept=None, threshold=0.0):
    arrays = [np.array(a) for a in ([1, 2], [0, 2], [0, 1, 1, 2], [0, 0, 1, 1])]
    problems = [
        Candidates(Target(0, 2, 1, 1), *arrays, all_spans(2)),
        Candidates(Target(2, 3, 0, 1), *arrays, all_spans(3, 2), kept),
    ]
    return JointScores(*scorers, tokens, problems, True, threshold)


def assert_gradient(function, tokens):
    """Along the gradient, the slope by finite differences is the gradient's length."""
    (gradient,) = torch.autograd.grad(function(tokens), tokens)
    for direction in (gradient, gradient + gradient.std() * torch.randn_like(gradient)):
        step = 2e-3 * direction / direction.norm()
        change = (function(tokens + step) - function(tokens - step)).item() / 2
        assert change == pytest.approx((gradient * step).sum().item(), rel=0.02)


@pytest.mark.parametrize("kept", KEPT)
def test_the_marginal_loss_sums_out_the_arcs(scorers, tokens, kept):
    def loss(vectors):
        return MarginalLoss().frames(joint(scorers, vectors, kept), PARSES, None).value

    expected = 0
    for parts, (frame, arguments) in zip(joint(scorers, tokens, kept).parts, GOLD, strict=True):
        rivals = [
            frame_score(parts, f, a, labels) + hamming([f, *a], [frame, *arguments])
            for f, a, labels in enumeration.frame_solutions(parts)
        ]
        gold = [frame_score(parts, frame, arguments, y) for y in enumeration.labellings(parts.arcs)]
        expected += logsumexp(rivals) - logsumexp(gold)
    assert loss(tokens).item() == pytest.approx(expected, rel=1e-4)
    assert_gradient(loss, tokens)


@pytest.mark.parametrize("kept", [None, np.array([[0, 0, 1], [1, 0, 1], [0, 0, 0]], bool)])
def test_the_marginal_loss_on_graphs(scorers, tokens, kept):
    gold = [ArcSolution(np.array([[NO_ARC] * 3, [0, NO_ARC, 1], [NO_ARC] * 3]))]

    def loss(vectors):
        scores = scorers[1](vectors, [Heads(2, 3, np.arange(3), kept)], dense=True)
        return MarginalLoss(local_weight=1).arcs(scores, gold, None).value

    assert_gradient(loss, tokens)


@pytest.mark.parametrize("kept", [None, np.isin(np.arange(10), [0, 1, 3, 6, 8])])
def test_the_marginal_loss_on_trees(tokens, kept):
    scorer, gold = randomised(TreeScorer(DIM, 5, 2, 2, True)), np.array([(1, 0), (3, 1)])

    def loss(vectors):
        scores = scorer(vectors, np.array([1]), np.array([4]), True, kept)
        return MarginalLoss(local_weight=1).trees(scores, [TreeSolution(gold)], None).value

    assert_gradient(loss, tokens)


def test_the_penalty_is_the_norm_of_the_cross_task_scores(scorers, tokens):
    scores = joint(scorers, tokens, KEPT[1])
    norm = sum(np.abs(parts.cross_scores).sum() for parts in scores.parts)
    assert scores.cross_norm().item() == pytest.approx(norm, rel=1e-5)
    assert_gradient(lambda vectors: joint(scorers, vectors, KEPT[1]).cross_norm(), tokens)


def test_the_penalty_spares_the_parts_that_are_dropped(scorers, tokens):
    sizes = np.abs(np.concatenate([parts.cross_scores for parts in joint(scorers, tokens).parts]))
    threshold = float(np.median(sizes))
    scores = joint(scorers, tokens, threshold=threshold)
    assert scores.cross_norm().item() == pytest.approx(sizes[sizes > threshold].sum(), rel=1e-5)

    nothing_kept = joint(scorers, tokens.requires_grad_(), threshold=2 * float(sizes.max()))
    (gradient,) = torch.autograd.grad(nothing_kept.cross_norm(), tokens)
    assert not gradient.any()


def test_a_solution_scores_what_the_decoder_saw_when_parts_are_dropped(scorers, tokens):
    sizes = np.abs(np.concatenate([parts.cross_scores for parts in joint(scorers, tokens).parts]))
    scores = joint(scorers, tokens, threshold=float(np.quantile(sizes, 0.9)))
    solutions = DynamicProgramDecoder().frames(scores.parts)
    expected = [solution.score for solution in solutions]
    assert scores.total(solutions).tolist() == pytest.approx(expected, abs=1e-3)


def test_cross_task_parts_near_zero_are_dropped_and_counted(scorers, tokens):
    before = np.concatenate([parts.cross_scores for parts in joint(scorers, tokens).parts])
    scores = joint(scorers, tokens, threshold=float(np.median(np.abs(before))))
    after = np.concatenate([parts.cross_scores for parts in scores.parts])
    assert scores.cross_counts.tolist() == [before.size // 2, before.size]
    assert (after == np.where(np.abs(before) > np.median(np.abs(before)), before, 0)).all()


def test_a_pruned_arc_is_never_scored_and_the_others_score_the_same(scorers, tokens):
    whole, scored = joint(scorers, tokens).parts[1], []
    scorers[1].label.register_forward_hook(lambda _, __, output: scored.append(len(output)))
    pruned = joint(scorers, tokens, KEPT[1]).parts[1]
    assert scored == [2 + 1]
    arcs = np.where(KEPT[1], whole.arcs.arc_scores, -np.inf)
    np.testing.assert_allclose(pruned.arcs.arc_scores, arcs, atol=1e-5)
    live = KEPT[1][tokens_inside(whole.spans)[1], None]
    np.testing.assert_allclose(pruned.cross_scores, whole.cross_scores * live, atol=1e-4)
