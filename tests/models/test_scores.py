"""Scorers and the hinge, against enumeration over the very arrays that decoders get."""

from itertools import product

import numpy as np
import pytest
import torch

from semparse_models.decoders.cky import CkyDecoder
from semparse_models.decoders.dp import DynamicProgramDecoder
from semparse_models.losses.latent_hinge import LatentHinge
from semparse_models.modules.arcs import ArcScorer, Heads
from semparse_models.modules.target import Target
from semparse_models.structures.parts import (
    NO_ARC,
    ArcSolution,
    FrameSolution,
    TreeSolution,
    all_spans,
)
from semparse_models.tasks.frames.joint_scores import CrossScorer, JointScores
from semparse_models.tasks.roles.scorer import FrameScorer
from semparse_models.tasks.roles.scores import Candidates
from semparse_models.tasks.trees.scores import TreeScorer
from tests.inference import enumeration
from tests.inference.problems import frame_score, row_score

DIM = 6
DECODER = DynamicProgramDecoder()


def randomised(module):
    for parameter in module.parameters():
        torch.nn.init.normal_(parameter, std=0.7)
    return module


def hamming(found, gold):
    return 0.4 * len(set(found) - set(gold)) + 0.6 * len(set(gold) - set(found))


@pytest.fixture(params=range(4))
def interactions(request):
    torch.manual_seed(request.param)
    return request.param % 2 == 1


@pytest.fixture
def arc_scorer(interactions):
    return randomised(ArcScorer(DIM, 5, np.array([True, False]), interactions))


def test_the_latent_hinge_is_equation_13(arc_scorer, interactions):
    scorers = [
        randomised(FrameScorer(DIM, 5, 4, (3, 3, 3), interactions)),
        arc_scorer,
        randomised(CrossScorer(5, 4)),
    ]
    arrays = [np.array(a) for a in ([1, 2], [0, 2], [0, 1, 1, 2], [0, 0, 1, 1])]
    targets = [Target(0, 2, 1, 1), Target(2, 3, 0, 1), Target(2, 3, 2, 2)]
    problems = [Candidates(target, *arrays, all_spans(target.length, 2)) for target in targets]
    scores = JointScores(*scorers, torch.randn(5, DIM), problems, dense=False)
    gold = [(0, [(0, 1)]), (1, [(1, 2), (4, 3)]), (1, [])]

    expected = 0
    for parts, (frame, arguments) in zip(scores.parts, gold, strict=True):
        expected += max(
            frame_score(parts, f, a, labels) + hamming([f, *a], [frame, *arguments])
            for f, a, labels in enumeration.frame_solutions(parts)
        )
        latent = enumeration.labellings(parts.arcs)
        expected -= max(frame_score(parts, frame, arguments, labels) for labels in latent)
    parses = [FrameSolution(frame, np.array(pairs, int).reshape(-1, 2)) for frame, pairs in gold]
    loss = LatentHinge().frames(scores, parses, DECODER).value
    assert loss.item() == pytest.approx(expected, rel=1e-4)


def test_the_hinge_on_graphs(arc_scorer):
    scores = arc_scorer(torch.randn(5, DIM), [Heads(2, 3, np.arange(3))], dense=False)
    gold, (parts,) = np.array([[NO_ARC] * 3, [0, NO_ARC, 1], [1, NO_ARC, NO_ARC]]), scores.parts

    def arcs(labels):
        return [arc for arc in enumerate(labels) if arc[1] != NO_ARC]

    expected = sum(
        max(
            row_score(parts, row, labels) + hamming(arcs(labels), arcs(wanted))
            for labels in enumeration.labellings(parts)
        )
        - row_score(parts, row, wanted)
        for row, wanted in enumerate(gold)
    )
    loss = LatentHinge().arcs(scores, [ArcSolution(gold)], DECODER).value
    assert loss.item() == pytest.approx(expected, rel=1e-4)


def test_the_hinge_and_the_local_term_on_trees(interactions):
    scorer = randomised(TreeScorer(DIM, 5, 2, 2, interactions))
    scores = scorer(torch.randn(5, DIM), np.array([1]), np.array([3]), dense=True)
    values, gold = scores.parts[0].span_scores, [(1, 0), (3, 1)]
    choices = product([None, 0, 1], repeat=6)
    # Of the spans of three words, only (0, 2) and (1, 3) cross.
    trees = [[c for c in enumerate(y) if c[1] is not None] for y in choices if None in (y[1], y[4])]

    def total(tree):
        return sum(values[constituent] for constituent in tree)

    hinge = max(total(tree) + hamming(tree, gold) for tree in trees) - total(gold)
    local = np.log1p(np.exp(values).sum(axis=1)).sum() - total(gold)
    loss = LatentHinge(local_weight=2).trees(scores, [TreeSolution(np.array(gold))], CkyDecoder())
    assert loss.value.item() == pytest.approx(hinge + 2 * local, rel=1e-4)
